"""A module for each command. Its docstring begins its help, and its `COMMAND` says what it takes."""
