"""What the tags are for: a name tagger and a parser, with the embeddings that they need."""
