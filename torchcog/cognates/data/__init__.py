"""Word lists, their sounds and their cognate sets, as they are held in memory."""
