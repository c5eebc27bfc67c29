"""CLDF Wordlists. pycldf knows the schema; cells are read and written as text, so a bad one stops nothing."""
