"""Splitting paragraphs into sentences and words, by the conventions that each text shows."""
