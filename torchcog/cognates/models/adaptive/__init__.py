"""The parts of `adaptive`: what a list says about each pair of its words, and how that is weighed."""
