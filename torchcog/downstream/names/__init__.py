"""Named entities: their labels, the network and the model."""
