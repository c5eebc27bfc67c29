"""LexStat, and the sound correspondences that it learns."""
