"""Running text, USFM, Toolbox, tokenised text, CoNLL-U and columns, in and out."""
