"""From a model's distances to cognate sets and their confidences."""
