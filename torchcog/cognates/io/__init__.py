"""Reading word lists and writing cognate sets.

`datasets` has the functions that users call, and `formats` the table of file formats. A reader makes a grid
of cells, finds its layout, and hands a table with a row per word to `layouts.long`, which makes the
`WordList`.
"""
