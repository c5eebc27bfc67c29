"""What is computed from cognate sets: alignments, scores and trees."""
