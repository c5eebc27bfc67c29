"""Cognate sets in a table's columns: reading them, and adding a result."""
