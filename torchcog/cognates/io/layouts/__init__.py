"""From rows of cells to a word list, for each way of laying one out."""
