"""Dependency trees: treebanks, the network and the model."""
