"""The parts of `transfer`: what parts of speech look like in any language, learned from the parents."""
