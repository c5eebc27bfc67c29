"""From word clusters to tags, with what other languages show."""
