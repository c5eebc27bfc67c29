"""The tables and figures of the two papers, for any runs and data."""
