"""Splitting and joining tab-, comma- and semicolon-separated text in which a quote may also be a letter.

ASJP writes glottalisation as `"`, and typists leave quotes unclosed, so a quote counts as CSV quoting only
where it is well formed and swallows no rows. Between tabs, programs quote either all text or only the cells
that need it, so the quotes of a lone "flame" are the typist's.
"""

import csv
import re
from collections.abc import Iterator, Sequence

DELIMITERS = "\t,;"
# A cell in quotes that no program would need. Excel quotes any cell with a comma, even between tabs.
_NEEDLESSLY_QUOTED = re.compile(r'"[^"\t\n,;]+"')
# What stays bare when a program such as R quotes all text.
_UNQUOTED_BY_PROGRAMS = re.compile(r"[-+\d.,eE]*|NA|TRUE|FALSE")


def split_rows(
    lines: list[str], delimiter: str, start: int = 0, width: int = 2
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number, from 1, and the cells of each row that is not blank, from index `start` on.

    A quoted cell may span lines. `width`, the number of cells in a full row, helps to tell that from a quote
    that was never closed.
    """
    while start < len(lines):
        line = lines[start]
        has_quoted_cell = line.startswith('"') or f'{delimiter}"' in line
        quoted_row = _split_quoted(lines, start, delimiter, width) if has_quoted_cell else None
        cells, n_lines = quoted_row or (line.split(delimiter), 1)
        if any(map(str.strip, cells)):
            yield start + 1, cells
        start += n_lines


def _split_quoted(lines: list[str], start: int, delimiter: str, width: int) -> tuple[list[str], int] | None:
    """Read the row at index `start` as CSV, and return its cells and the number of lines that it takes.

    Returns None if its quotes are not CSV quoting.
    """
    reader = csv.reader((lines[i] + "\n" for i in range(start, len(lines))), delimiter=delimiter, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    # A cell of several lines has swallowed other rows if it holds a tab, or a whole row's worth of commas.
    too_many = 1 if delimiter == "\t" else width - 1
    if any("\n" in cell and cell.count(delimiter) >= too_many for cell in cells):
        return None
    raw_cells = lines[start].split(delimiter)
    if delimiter == "\t" and len(raw_cells) == len(cells) and not _quotes_all_text(raw_cells):
        pairs = zip(raw_cells, cells, strict=True)
        cells = [raw if _NEEDLESSLY_QUOTED.fullmatch(raw) else unquoted for raw, unquoted in pairs]
    return cells, reader.line_num


def _quotes_all_text(raw_cells: list[str]) -> bool:
    return all(cell.startswith('"') or _UNQUOTED_BY_PROGRAMS.fullmatch(cell) for cell in raw_cells)


def join_rows(columns: Sequence[Sequence[str]], delimiter: str) -> Iterator[str]:
    """Yield a line of text for each row of the columns.

    Between tabs, a cell is quoted only where it must be, since LingPy undoes no quoting.
    """
    needs_quotes = re.compile('^"|[\t\n]' if delimiter == "\t" else f'["\n{delimiter}]')

    def quote_cells(column: Sequence[str]) -> Sequence[str]:
        text = "".join(column)
        if not any(character in text for character in ('"', "\n", delimiter)):
            return column
        quoted = {
            cell: '"' + cell.replace('"', '""') + '"'
            for cell in set(column)
            if needs_quotes.search(cell) and not (delimiter == "\t" and _NEEDLESSLY_QUOTED.fullmatch(cell))
        }
        return [quoted.get(cell, cell) for cell in column]

    return (delimiter.join(row) + "\n" for row in zip(*map(quote_cells, columns), strict=True))
