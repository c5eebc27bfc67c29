"""Models that say how far apart two words are, and so which of them are cognate."""
