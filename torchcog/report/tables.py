"""Tables of results, for a file and for the terminal."""

from pathlib import Path
from typing import Any

from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.output import write_delimited

Rows = list[list[str]]  # a row of titles, and then the rows of cells
Cells = dict[tuple[str, ...], dict[str, Any]]  # by a row's opening cells, and then by a column's title
SUMMARY_TITLES = ("cipher_avg", "own", "mean")  # these columns go last


def write_rows(rows: Rows, path: Path) -> None:
    """Write the table as tab-separated text."""
    with path.open("w", encoding="utf-8", newline="") as file:
        write_delimited(Table(rows[0], [column[1:] for column in zip(*rows, strict=True)]), file)


def as_aligned_text(rows: Rows) -> str:
    """The table as lines of text, with its columns padded to line up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def pivot(key_titles: list[str], values: Cells, spec: str = ".3f") -> Rows:
    """Make a table of nested dictionaries, with an empty cell wherever a row lacks a column.

    Args:
        key_titles: The titles of the cells that open each row.
        values: From those cells of a row to its other values, by the titles of their columns.
        spec: The format of those values, as in an f-string.
    """
    titles = list(dict.fromkeys(title for row in values.values() for title in row))
    titles.sort(key=lambda title: title in SUMMARY_TITLES)
    rows = [key_titles + titles]
    for key, row in values.items():
        rows.append([*key, *(format(row[title], spec) if title in row else "" for title in titles)])
    return rows
