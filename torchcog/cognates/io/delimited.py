"""Tab-, comma- and semicolon-separated text in which a quote may also be a letter.

ASJP writes glottalisation as `"`, and typists leave quotes unclosed, so a quote counts as CSV quoting only
where it is well formed and swallows no rows. Between tabs, programs quote either all text or only the cells
that need it, so the quotes of a lone "flame" are the typist's.
"""

import csv
import re
from collections.abc import Iterator, Sequence

DELIMITERS = "\t,;"
# No program needs quotes around this; Excel puts them around any cell with a comma.
_NEEDLESSLY_QUOTED = re.compile(r'"[^"\t\n,;]+"')
_UNQUOTED_BY_PROGRAMS = re.compile(r"[-+\d.,eE]*|NA|TRUE|FALSE")


def split_rows(
    lines: list[str], delimiter: str, start: int = 0, width: int = 2
) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each non-blank row from index `start`. Full rows have `width` cells."""
    while start < len(lines):
        cells, n_lines = lines[start].split(delimiter), 1
        if lines[start].startswith('"') or f'{delimiter}"' in lines[start]:
            cells, n_lines = _split_quoted(lines, start, delimiter, width) or (cells, n_lines)
        if any(map(str.strip, cells)):
            yield start + 1, cells
        start += n_lines


def _split_quoted(lines: list[str], start: int, delimiter: str, width: int) -> tuple[list[str], int] | None:
    reader = csv.reader((lines[i] + "\n" for i in range(start, len(lines))), delimiter=delimiter, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    # Running text holds some commas, but no tab and hardly a row's worth of them.
    suspicious = 1 if delimiter == "\t" else width - 1
    swallowed = any("\n" in cell and cell.count(delimiter) >= suspicious for cell in cells)
    if swallowed:
        return None
    typed = lines[start].split(delimiter)
    if delimiter == "\t" and len(typed) == len(cells) and not _quotes_all_text(typed):
        cells = [
            as_typed if _NEEDLESSLY_QUOTED.fullmatch(as_typed) else x
            for x, as_typed in zip(cells, typed, strict=True)
        ]
    return cells, reader.line_num


def _quotes_all_text(typed_cells: list[str]) -> bool:
    return all(cell.startswith('"') or _UNQUOTED_BY_PROGRAMS.fullmatch(cell) for cell in typed_cells)


def join_rows(columns: Sequence[Sequence[str]], delimiter: str) -> Iterator[str]:
    """Lines of text. A tab-separated cell is quoted only where it must be, since LingPy undoes no quoting."""
    needs_quotes = re.compile('^"|[\t\n]' if delimiter == "\t" else f'["\n{delimiter}]')

    def protect(column: Sequence[str]) -> Sequence[str]:
        text = "".join(column)
        if not any(character in text for character in ('"', "\n", delimiter)):
            return column
        quoted = {
            cell: '"' + cell.replace('"', '""') + '"'
            for cell in set(column)
            if needs_quotes.search(cell) and not (delimiter == "\t" and _NEEDLESSLY_QUOTED.fullmatch(cell))
        }
        return [quoted.get(cell, cell) for cell in column]

    return (delimiter.join(row) + "\n" for row in zip(*map(protect, columns), strict=True))
