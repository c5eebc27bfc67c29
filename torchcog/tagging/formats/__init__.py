"""Running text, tokenised text, CoNLL-U and columns, in and out."""
