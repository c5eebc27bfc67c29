"""Vectors of words and of their clusters, within a language and across languages."""
