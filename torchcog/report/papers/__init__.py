"""The tables and figures of the two papers, for any runs and data.

Each module has `REPORTS`, the choices of `report=`. A report takes the finished jobs and the path at which to
save a figure if it has one, and returns a table and a note to show with it.
"""
