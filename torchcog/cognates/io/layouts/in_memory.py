"""Reading a table that is in memory: a data frame, a dict of columns, or a list of records or of rows.

Its values become the text that a file would hold. As in a file, the titles are row 1.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.files.grid import SheetGrid
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.reading import read_grids
from torchcog.core.frames import MISSING_VALUES, has_items, records_as_columns, titled_columns

_SEGMENT_TITLES = ("tokens", "segments", "alignment")


def are_rows(items: Sequence[Any]) -> bool:
    """Whether the items are the records or rows of one table, rather than a word list each."""

    def is_row(item: Any) -> bool:
        values = item.values() if isinstance(item, Mapping) else item
        is_container = isinstance(item, Mapping | list | tuple | np.ndarray)
        return is_container and (not len(item) or not all(map(has_items, values)))

    return all(map(is_row, items))


def read_rows(rows: Sequence[Any], reading: Reading, source: str) -> WordList | WordPairs:
    """Read records, which are dicts from titles to values, or plain rows: a header and words, or pairs."""
    if any(isinstance(row, Mapping) for row in rows):
        return read_frame(records_as_columns(rows, source), reading, source)
    cells = [[_cell_text(value) for value in row] for row in rows]
    return _read_cells(cells, map("\t".join, cells), reading, source)


def read_frame(frame: Any, reading: Reading, source: str) -> WordList | WordPairs:
    """Read a data frame or a dict of columns. An index that does more than number the rows is read too."""
    # LingPy's dict has the titles under 0, and each word's cells under its id.
    has_header = isinstance(frame, Mapping) and isinstance(frame.get(0), list)
    if has_header and all(type(key) is int for key in frame):
        return read_rows([[key or "ID", *frame[key]] for key in sorted(frame)], reading, source)
    columns = [(_cell_text(title), values) for title, values in titled_columns(frame, source)]
    titles = [title for title, _ in columns]
    rows = list(map(list, zip(*(_column_text(title, values) for title, values in columns), strict=True)))
    # Pairs have no header, so there the first line is blank.
    data = _read_cells([titles, *rows], map("\t".join, [[], *rows]), reading, source)
    if isinstance(data, WordPairs) or None in map(data.table.find, filter(None, titles)):
        return data  # the frame has no row per word
    positions = np.array(data.origin.rows) - 2
    return data.with_origin(frame_index=frame.index[positions] if hasattr(frame, "index") else positions)


def _read_cells(
    rows: list[list[str]], lines: Iterable[str], reading: Reading, source: str
) -> WordList | WordPairs:
    """Read rows of text as a word list or, failing that, their `lines` as pairs."""
    reading.check_no_sheet(source)
    filled_rows = {number: cells for number, cells in enumerate(rows, 1) if any(map(str.strip, cells))}
    return read_grids([SheetGrid(source, "", filled_rows)], lines, reading)


def _column_text(title: str, values: list[Any]) -> list[str]:
    """The cells of a column. Its lists hold segments or ids, or else, if most items are words, synonyms."""
    items = [item for value in values if type(value) is not str and has_items(value) for item in value]
    n_words = sum(isinstance(item, str) and len(item) > 1 for item in items)
    holds_synonyms = 2 * n_words > len(items) and not title_key(title).endswith(_SEGMENT_TITLES)
    separator = ", " if holds_synonyms else " "
    return [_cell_text(value, separator) for value in values]


def _cell_text(value: Any, separator: str = " ") -> str:
    """A value as a file would hold it. The items of a list are joined by `separator`."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float | np.floating) and value.is_integer():  # pandas makes floats of ids with gaps
        return str(int(value))
    if has_items(value) and not isinstance(value, Mapping):
        return separator.join(filter(None, map(_cell_text, value)))
    text = str(value)
    return "" if text in MISSING_VALUES else text
