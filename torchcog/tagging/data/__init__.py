"""Texts, their tags and their word clusters, as they are held in memory."""
