"""What every reader yields."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Labels = Mapping[str, Sequence[str]]  # to write: by names such as UPOS, a cell for each word
NumberedText = tuple[int, str]  # a line or a paragraph, after the number of the line where it starts


class Sentence(NamedTuple):
    """It has no words if it only keeps stray comments or blank lines."""

    line_number: int  # where it starts
    words: Sequence[str]
    tags: Sequence[str] = ()
    lines: Sequence[str] = ()  # in CoNLL-U and columns: as typed, with comments and the blank line after
    rows: Sequence[int] = ()  # which of `lines` holds each word
    cells: Sequence[Sequence[str]] = ()  # each word's row, split
    chunks: Sequence[Sequence[str]] = ()  # in running text: the words between two spaces, as typed
    text: str = ""  # as typed, if anything but white space parts its words


class LineError(Exception):
    """Its arguments are a line's number, and the cause and cure."""
