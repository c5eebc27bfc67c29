"""Part-of-speech tags from raw text: corpora, word clusters, their grounding, and scores."""
