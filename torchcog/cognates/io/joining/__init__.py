"""Several word lists as one."""
