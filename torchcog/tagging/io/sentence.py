"""What the formats share: the sentences that are read and written, and the ways to take a file's lines."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from itertools import islice, tee
from typing import NamedTuple

from torchcog.core.errors import UserError

Labels = Mapping[str, Sequence[str]]  # from a name such as UPOS to that label of each word in a sentence
NumberedText = tuple[int, str]  # the number of the line where a line or a paragraph starts, and its text
SAMPLE_LINES = 2000
SAMPLE_CHARACTERS = 200_000


class Sentence(NamedTuple):
    """A sentence's words, and whatever its format needs to write them again as they were typed.

    Attributes:
        line_number: The line of the file where it starts, counted from 1.
        words: Its words. There are none if it only keeps stray comments or blank lines.
        tags: The tag that came with each word, or nothing if the format has no tags.
        lines: In CoNLL-U and columns, its lines as typed, with comments and the blank line after it.
        rows: For each word, the index in `lines` of the line that holds it.
        cells: For each word, that line split into its columns.
        chunks: In running text, the words as typed, grouped by the stretch between two spaces that they fill.
        text: The sentence as typed, if anything other than white space separates its words.
    """

    line_number: int
    words: Sequence[str]
    tags: Sequence[str] = ()
    lines: Sequence[str] = ()
    rows: Sequence[int] = ()
    cells: Sequence[Sequence[str]] = ()
    chunks: Sequence[Sequence[str]] = ()
    text: str = ""


class LineError(Exception):
    """A reader's complaint, raised as `LineError(line_number, message)`. `Document` adds the file's name."""


def check_words(words: Sequence[str], location: str) -> Sequence[str]:
    """Return a sentence's words if every format can hold them. Else raise a `UserError` about `location`."""
    if isinstance(words, str | Mapping) or not isinstance(words, Sized) or not len(words):
        raise UserError(f"{location}: give a list of one or more words")
    if not all(isinstance(word, str) and word and not {"\t", "\n", "\r"} & set(word) for word in words):
        raise UserError(f"{location}: give words as strings, not empty and without tabs or line breaks")
    return words


def line_blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Cut the lines after each blank one. Yields the number of each block's first line, and its lines."""
    start = 1
    block = []
    for line in lines:
        block.append(line)
        if not line.strip():
            yield start, block
            start += len(block)
            block = []
    if block:
        yield start, block


def take_sample(lines: Iterable[str]) -> list[str]:
    """The sample of a text: its first lines, by which its format and its conventions are judged."""
    sample = []
    room = SAMPLE_CHARACTERS
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line[:room])
        room -= len(line)
        if room <= 0:
            break
    return sample


def peek_at_sample(lines: Iterable[NumberedText]) -> tuple[list[str], Iterator[NumberedText]]:
    """Return the sample of these numbered lines, and an iterator that still yields all of them."""
    for_sample, all_lines = tee(lines)
    return take_sample(line for _, line in for_sample), all_lines
