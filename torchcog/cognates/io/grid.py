"""Rows of cells, before anything is known about their meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from torchcog.cognates.io.delimited import DELIMITERS, split_rows

MAX_ROWS_ABOVE_HEADER = 100
_BLOCK_START = re.compile(r"<(\w+)(?:\s[^<>]*)?>\s*")

Row = tuple[int, list[str]]  # its number from 1, and its cells


@dataclass(frozen=True)
class TextGrid:
    source: str
    lines: list[str]
    delimiter: str

    def head(self) -> Iterator[Row]:
        """The rows that may be the header. Each line stands alone, since a title may hold a stray quote."""
        for index in islice(self._outside_blocks(), MAX_ROWS_ABOVE_HEADER):
            yield from ((index + 1, cells) for _, cells in split_rows([self.lines[index]], self.delimiter))

    def rows(self, start: int, width: int) -> Iterator[Row]:
        """The rows that are not blank, from index `start`."""
        return split_rows(self.lines, self.delimiter, start, width)

    def _outside_blocks(self) -> Iterator[int]:
        """LingPy puts alignments and distances above the words, between tags such as <msa> and </msa>."""
        closing = ""
        for index, line in enumerate(self.lines):
            if closing:
                closing = "" if line.strip() == closing else closing
            elif block := _BLOCK_START.fullmatch(line):
                closing = f"</{block[1]}>"
            elif line.strip("# " + DELIMITERS) and not line.startswith("# MSA"):
                yield index


@dataclass(frozen=True)
class SheetGrid:
    source: str
    name: str
    cells: dict[int, list[str]]  # of the rows that are not blank, by their numbers
    delimiter = "\t"  # as in such text, a sentence is never split into cells

    def head(self) -> Iterator[Row]:
        return islice(self.rows(0, 0), MAX_ROWS_ABOVE_HEADER)

    def rows(self, start: int, width: int) -> Iterator[Row]:
        return ((number, cells) for number, cells in self.cells.items() if number > start)


Grid = TextGrid | SheetGrid


def text_grids(lines: list[str], source: str) -> list[Grid]:
    """The same text under each delimiter."""
    return [TextGrid(source, lines, delimiter) for delimiter in DELIMITERS]
