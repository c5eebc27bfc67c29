"""Reading and writing word lists."""
