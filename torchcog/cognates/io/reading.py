"""The readers of text, workbooks and CLDF. They find the layout of the cells, and call its reader."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.cldf.reading import read_cldf
from torchcog.cognates.io.files.grid import Grid, text_grids
from torchcog.cognates.io.files.workbook import read_sheets
from torchcog.cognates.io.layouts import asjp
from torchcog.cognates.io.layouts.frame_layout import FRAME_TITLES, SET_TITLE, as_result_table
from torchcog.cognates.io.layouts.long import read_table
from torchcog.cognates.io.layouts.pair_file import pair_delimiter, read_pair_file
from torchcog.cognates.io.layouts.wide import find_wide_header, read_wide_sheet
from torchcog.cognates.io.options import LANGUAGES_AS_COLUMNS, LANGUAGES_AS_ROWS, Reading
from torchcog.cognates.io.tables.header import Header, find_header, read_below_header
from torchcog.cognates.io.tables.titles import check_named_columns, missing_columns, quote_titles
from torchcog.core.errors import UserError
from torchcog.core.text import read_lines


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Pause the garbage collector. Rows form no cycles, and its searches would double the time taken."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read_text(path: Path, reading: Reading, source: str) -> WordList | WordPairs:
    """Read a text file that holds a table, ASJP's native lists or pairs. Messages call it `source`."""
    reading.check_no_sheet(source)
    lines = read_lines(path, reading.encoding)
    grids = text_grids(lines, source)
    if asjp.is_native_asjp(lines) and missing_columns(find_header(grids, reading).columns(reading)):
        _check_asjp_settings(source, reading)
        return asjp.read_native_asjp(lines, source)
    return read_grids(grids, lines, reading)


def read_grids(grids: Sequence[Grid], lines: Iterable[str], reading: Reading) -> WordList | WordPairs:
    """Read a word list from whichever of the `grids` holds one, or else read pairs from the `lines`.

    The grids are ways to split the same lines into cells.
    """
    reading = _for_titles(reading, _head_cells(grids))
    read = _layout_reader(grids, reading)
    if read is not None:
        return read().with_origin(named=list(reading.named))
    header = find_header(grids, reading)
    has_known_title = header.row == 1 and header.columns(reading).keys() & {"doculect", "concept"}
    lines = list(lines)
    delimiter = None if has_known_title else pair_delimiter(lines)
    if delimiter is None:
        raise _unknown_layout(header, reading)
    return read_pair_file(lines, delimiter, header.grid.source, reading.transcription)


def read_workbook(path: Path, reading: Reading, source: str) -> WordList | WordPairs:
    """Read the sheet that `reading` names, or else the only one that holds a word list."""
    sheets = read_sheets(path, source)
    names = quote_titles([sheet.name for sheet in sheets])
    if reading.sheet is not None:
        sheets = [sheet for sheet in sheets if name_key(sheet.name) == name_key(reading.sheet)]
    if not sheets:
        raise UserError(f"{source}: has no sheet {reading.sheet}; choose among {names}")
    reading = _for_titles(reading, _head_cells(sheets))
    with_words = [sheet for sheet in sheets if _layout_reader([sheet], reading)]
    if len(with_words) > 1:
        names = quote_titles([sheet.name for sheet in with_words])
        raise UserError(f"{source}: {names} all look like word lists; choose one with sheet=")
    return read_grids(with_words or sheets, [], reading)  # without any, it names the titles that are missing


def read_dataset(path: Path, reading: Reading, source: str) -> WordList:
    """Read a CLDF dataset from its folder or its metadata file."""
    reading.check_no_sheet(source)
    if reading.is_shared and (reading.named or reading.ignore):  # its titles are known only once it is read
        reading = _for_titles(reading, read_cldf(path, Reading(needs_sounds=False)).table.titles)
    return read_cldf(path, reading)


def _for_titles(reading: Reading, titles: Iterable[str]) -> Reading:
    """The settings for a list with these titles. Shared settings lose the titles that the list lacks."""
    if not reading.is_shared:
        return reading
    keys = set(map(name_key, titles))
    absent: dict[str, Any] = {key: None for key, name in reading.named.items() if name_key(name) not in keys}
    return replace(reading, ignore=[title for title in reading.ignore if name_key(title) in keys], **absent)


def _head_cells(grids: Sequence[Grid]) -> Iterator[str]:
    """Every cell that may be the title of a column."""
    return (cell for grid in grids for _, cells in grid.head() for cell in cells)


def _layout_reader(grids: Sequence[Grid], reading: Reading) -> Callable[[], WordList] | None:
    """A function that reads the word list in `grids`, or None if they have no known layout."""
    header = find_header(grids, reading)
    if header.is_wide_asjp():
        _check_asjp_settings(header.grid.source, reading)
        return partial(asjp.read_wide_asjp, header, reading)
    may_be_long = reading.layout in ("auto", "long") or reading.is_shared
    if may_be_long and not missing_columns(header.columns(reading)):
        check_named_columns(header.titles, reading, header.place)
        return partial(_read_long_table, header, reading)
    wide = None if reading.layout == "long" else find_wide_header(grids, reading)
    return partial(read_wide_sheet, *wide, reading) if wide else None


def _read_long_table(header: Header, reading: Reading) -> WordList:
    """Read the table below `header`, which has a row per word."""
    rows = read_below_header(header)
    is_frame_of_sets = set(FRAME_TITLES) <= set(rows.table.titles)
    if not is_frame_of_sets or SET_TITLE in reading.named.values():  # a title that the user names must stay
        return read_table(rows, reading)
    wordlist = read_table(rows._replace(table=as_result_table(rows.table)), reading)
    return wordlist.with_origin(former_sets_title=SET_TITLE)


def _check_asjp_settings(source: str, reading: Reading) -> None:
    """Refuse the settings that would read the ASJP database as IPA."""
    if reading.transcription == "ipa" or reading.profile is not None:
        setting = "transcription=ipa" if reading.profile is None else "profile="
        raise UserError(f"{source}: has the layout of the ASJP database; leave out {setting}")


def _unknown_layout(header: Header, reading: Reading) -> UserError:
    """The error for cells that are no word list. `header` is the row that comes nearest to being a header."""
    if not any(header.titles):
        return UserError(f"{header.grid.source}: holds no table; give a file that holds words")
    check_named_columns(header.titles, reading, header.place)
    needed = "; ".join(missing_columns(header.columns(reading)))
    return UserError(
        f"{header.place}: no column titled {needed} among {quote_titles(header.titles)}; "
        "name the columns with doculect=, concept= and form=, or for a word in each cell add "
        f"layout={LANGUAGES_AS_ROWS} or layout={LANGUAGES_AS_COLUMNS}"
    )
