"""Tables of results, for a file and for the terminal."""

from pathlib import Path

from torchcog.cognates.formats.output import write_table
from torchcog.cognates.wordlist import Table

Rows = list[list[str]]  # the titles, then the cells


def write_rows(rows: Rows, path: Path) -> None:
    write_table(Table(rows[0], [column[1:] for column in zip(*rows, strict=True)]), path)


def aligned(rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
