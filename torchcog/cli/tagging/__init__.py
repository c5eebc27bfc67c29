"""The commands on running text."""
