"""The formats in which a text is already split into sentences and words."""
