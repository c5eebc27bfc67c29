"""The commands of the name tagger and the parser."""
