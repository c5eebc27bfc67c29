"""From cognate sets to character matrices, distances and trees."""
