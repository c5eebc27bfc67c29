"""The sample of a text: its first lines, by which its format and its conventions are judged."""

from collections.abc import Iterable, Iterator
from itertools import islice, tee

from torchcog.tagging.io.sentence import NumberedText

SAMPLE_LINES = 2000
SAMPLE_CHARACTERS = 200_000


def take_sample(lines: Iterable[str]) -> list[str]:
    """The first lines, cut off at `SAMPLE_LINES` lines or `SAMPLE_CHARACTERS` characters."""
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
