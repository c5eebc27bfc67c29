"""Tables of results, for a file and for the terminal."""

from pathlib import Path

from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.output import write_delimited

Rows = list[list[str]]  # the titles, then the cells


def write_rows(rows: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_delimited(Table(rows[0], [column[1:] for column in zip(*rows, strict=True)]), file)


def aligned(rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def pivot(row_titles: list[str], rows: dict[tuple[str, ...], dict[str, float]]) -> Rows:
    titles = list(dict.fromkeys(title for cells in rows.values() for title in cells))
    titles.sort(key=lambda title: title in ("cipher_avg", "own", "mean"))
    return [
        row_titles + titles,
        *([*row, *(f"{cells[x]:.3f}" if x in cells else "" for x in titles)] for row, cells in rows.items()),
    ]
