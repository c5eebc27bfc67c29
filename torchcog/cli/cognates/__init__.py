"""The commands on word lists."""
