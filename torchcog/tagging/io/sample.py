"""The first lines of a text, by which its format and its conventions are judged."""

from collections.abc import Iterable, Iterator
from itertools import islice, tee

from torchcog.tagging.io.sentence import NumberedText

SAMPLE_LINES = 2000
SAMPLE_CHARACTERS = 200_000


def sample_of(lines: Iterable[str]) -> list[str]:
    sample = []
    room = SAMPLE_CHARACTERS
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line[:room])
        if (room := room - len(line)) <= 0:
            break
    return sample


def peek(lines: Iterable[NumberedText]) -> tuple[list[str], Iterator[NumberedText]]:
    """A sample of the lines, and all of them again."""
    first, again = tee(lines)
    return sample_of(line for _, line in first), again
