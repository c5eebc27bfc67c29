"""Written forms to segments, and segments to the 41 sound classes of ASJP."""
