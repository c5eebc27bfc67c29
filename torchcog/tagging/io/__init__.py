"""Reading texts (start at datasets.py) and writing them (output.py), in the formats of formats.py."""
