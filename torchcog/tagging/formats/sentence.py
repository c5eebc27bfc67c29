"""What every reader yields."""

from collections.abc import Sequence
from typing import NamedTuple


class Sentence(NamedTuple):
    """It has no words if it only keeps stray comments or blank lines."""

    line_number: int  # where it starts
    words: Sequence[str]
    tags: Sequence[str] = ()
    lines: Sequence[str] = ()  # in CoNLL-U and columns: as typed, with comments and the blank line after
    rows: Sequence[int] = ()  # which of `lines` holds each word
    chunks: Sequence[Sequence[str]] = ()  # in running text: the words between two spaces


class LineError(Exception):
    """Its arguments are a line's number, and the cause and cure."""
