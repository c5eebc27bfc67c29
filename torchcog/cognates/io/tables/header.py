"""Finding a table's header row, and reading the rows below it."""

from collections.abc import Sequence
from typing import NamedTuple

from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.files.formulas import unguard_formulas
from torchcog.cognates.io.files.grid import Grid
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.tables.notices import report_spreadsheet_errors
from torchcog.cognates.io.tables.titles import find_columns, missing_columns
from torchcog.core.errors import UserError

COMMENT_MARKS = ("#", "@")
SETTING_MARKS = ("#@", "@")  # these start the comments in which LingPy and EDICTOR keep their settings


class SourceTable(NamedTuple):
    """A table, and where it comes from."""

    source: str  # the file's name in messages
    numbers: Sequence[int]  # each row's number in the file, from 1
    table: Table
    comments: Sequence[str] = ()  # the lines that start with one of the `SETTING_MARKS`


class Header(NamedTuple):
    """A row of a grid, taken as the titles of its columns."""

    grid: Grid
    row: int  # its number from 1, which is also the index of the next line
    titles: list[str]

    @property
    def place(self) -> str:
        """The file and the row, for a message."""
        return f"{self.grid.source}, row {self.row}"

    def find(self, *titles: str) -> int | None:
        """Return the column with the first of these titles that the header has, or None."""
        return Table(self.titles, []).find(*titles)

    def columns(self, reading: Reading) -> dict[str, int]:
        """Return the column of each meaning, such as "doculect", that the titles have."""
        return find_columns(self.titles, reading)

    def is_wide_asjp(self) -> bool:
        """Whether this is the header of the ASJP database's table with a row per doculect."""
        return self.find("names") is not None and self.find("wlsfam") is not None


def header_candidates(grids: Sequence[Grid]) -> list[Header]:
    """Return each of the top rows of each grid as a header."""
    return [Header(grid, row, cells) for grid in grids for row, cells in grid.head()]


def find_header(grids: Sequence[Grid], reading: Reading) -> Header:
    """Return the first row that has the titles of a word list, or else the one that lacks the fewest."""

    def rank(header: Header) -> tuple[int, bool, int, int]:
        n_missing = 0 if header.is_wide_asjp() else len(missing_columns(header.columns(reading)))
        is_comment = header.titles[0].startswith(COMMENT_MARKS)  # a comment may list the titles too
        return n_missing, is_comment, header.row, -len(header.titles)

    return min(header_candidates(grids), key=rank, default=Header(grids[0], 1, [""]))


def read_below_header(header: Header) -> SourceTable:
    """Return the table below the header.

    Short rows are filled with blanks. Comments, repeats of the header, and columns with neither a title nor
    content are left out.
    """
    grid, header_row, titles = header
    width = len(titles)
    numbers = []
    rows = []
    comments = [cells for row, cells in grid.head() if row < header_row]
    for number, cells in grid.rows(header_row, width):
        if cells[0].startswith(COMMENT_MARKS) and not _holds_a_word(cells, header):
            comments.append(cells)
        elif cells != titles:
            if any(map(str.strip, cells[width:])):
                raise UserError(
                    f"{grid.source}, row {number}: {len(cells)} cells under {width} titles; "
                    "quote the cell that holds the separator, or give every column a title"
                )
            numbers.append(number)
            rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
    if not rows:
        raise UserError(
            f"{grid.source}: no words below the header in row {header_row}; give a file that holds words"
        )
    columns = zip(titles, zip(*rows, strict=True), strict=True)
    table = Table.of((title, cells) for title, cells in columns if title.strip() or any(cells))
    if grid.delimiter != "\t":
        table = unguard_formulas(table)
    report_spreadsheet_errors(grid.source, numbers, table)
    lines = [grid.delimiter.join(cells).rstrip(grid.delimiter) for cells in comments]
    settings = [line for line in lines if line.startswith(SETTING_MARKS)]
    return SourceTable(grid.source, numbers, table, settings)


def _holds_a_word(cells: list[str], header: Header) -> bool:
    """Whether a row that starts like a comment is a word whose id or gloss starts with # or @.

    A comment leaves the other columns empty, unless its prose was split at commas or semicolons.
    """
    is_split_prose = header.grid.delimiter != "\t" and len(cells) != len(header.titles)
    return any(map(str.strip, cells[1:])) and not is_split_prose
