"""Reading and writing CLDF Wordlists.

A dataset is a folder of CSV tables, with a JSON file of metadata that holds their schema. A *component* is a
kind of table, such as the FormTable, and a *term* is the CLDF property of a column, such as "form". pycldf
handles only the schema. The cells are read and written as text, so that an invalid one stops nothing.
"""
