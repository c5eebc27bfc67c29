"""Rows of cells, before anything is known about their meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from torchcog.cognates.io.files.delimited import DELIMITERS, split_rows

MAX_ROWS_ABOVE_HEADER = 100
_BLOCK_START = re.compile(r"<(\w+)(?:\s[^<>]*)?>\s*")

Row = tuple[int, list[str]]  # its number from 1, and its cells


@dataclass(frozen=True)
class TextGrid:
    """The `lines` of a text, split into cells at one `delimiter`. Messages call it `source`."""

    source: str
    lines: list[str]
    delimiter: str

    def head(self) -> Iterator[Row]:
        """The rows that may be the header. Each line stands alone, since a title may hold a stray quote."""
        for index in islice(self._lines_outside_blocks(), MAX_ROWS_ABOVE_HEADER):
            yield from ((index + 1, cells) for _, cells in split_rows([self.lines[index]], self.delimiter))

    def rows(self, start: int, width: int) -> Iterator[Row]:
        """The rows that are not blank, after the first `start` lines. A full row has `width` cells."""
        return split_rows(self.lines, self.delimiter, start, width)

    def _lines_outside_blocks(self) -> Iterator[int]:
        """The indices of the lines that are neither blank nor in one of LingPy's blocks.

        LingPy puts alignments and distances above the words, between tags such as <msa> and </msa>.
        """
        closing_tag = None  # of the block that is open
        for index, line in enumerate(self.lines):
            if closing_tag is not None:
                if line.strip() == closing_tag:
                    closing_tag = None
            elif opening_tag := _BLOCK_START.fullmatch(line):
                closing_tag = f"</{opening_tag[1]}>"
            elif line.strip("# " + DELIMITERS) and not line.startswith("# MSA"):
                yield index


@dataclass(frozen=True)
class SheetGrid:
    """Cells that are already apart, as in a workbook's sheet. It has the methods of `TextGrid`."""

    source: str
    name: str
    cells: dict[int, list[str]]  # of the rows that are not blank, by their numbers
    delimiter = "\t"  # cells are treated like those between tabs, which never split a sentence

    def head(self) -> Iterator[Row]:
        return islice(self.rows(0, 0), MAX_ROWS_ABOVE_HEADER)

    def rows(self, start: int, width: int) -> Iterator[Row]:
        return ((number, cells) for number, cells in self.cells.items() if number > start)


Grid = TextGrid | SheetGrid


def text_grids(lines: list[str], source: str) -> list[Grid]:
    """A grid of the same text for each delimiter that it may have."""
    return [TextGrid(source, lines, delimiter) for delimiter in DELIMITERS]
