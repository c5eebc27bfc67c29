"""Which reader a file gets."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io import asjp, workbook
from torchcog.cognates.io.cldf.reading import is_cldf, read_cldf
from torchcog.cognates.io.columns import (
    Header,
    check_named,
    find_columns,
    find_header,
    listed,
    missing,
    read_columns,
)
from torchcog.cognates.io.grid import Grid, text_grids
from torchcog.cognates.io.options import LANGUAGES_AS_COLUMNS, LANGUAGES_AS_ROWS, Reading
from torchcog.cognates.io.pair_file import pair_delimiter, read_pair_file
from torchcog.cognates.io.table import read_table
from torchcog.cognates.io.wide import find_wide_header, read_wide_sheet
from torchcog.core.errors import UserError
from torchcog.core.text import read_lines


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Rows form no cycles, and searching them for some would double the time that reading takes."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@without_garbage_collection()
def read_file(path: Path, reading: Reading) -> WordList | WordPairs:
    is_workbook = path.suffix.lower() in workbook.SUFFIXES
    if reading.sheet is not None and not is_workbook:
        raise UserError(f"{path}: has no sheets; leave out sheet=")
    found = (_read_workbook if is_workbook else read_cldf if is_cldf(path) else _read_text)(path, reading)
    if isinstance(found, WordPairs):
        return found
    files = [path, *found.origin.files, *([Path(reading.profile).expanduser()] if reading.profile else [])]
    return replace(found, origin=found.origin._replace(files=[file.absolute() for file in files]))


def _read_text(path: Path, reading: Reading) -> WordList | WordPairs:
    lines, source = read_lines(path, reading.encoding), str(path)
    grids = text_grids(lines, source)
    header = find_header(grids, reading)
    found = find_columns(header.titles, reading)
    if missing(found) and asjp.is_native(lines):
        _check_asjp(source, reading)
        return asjp.read_native(lines, source)
    if read := _reader_of(grids, reading):
        return read()
    has_known_title = header.row == 1 and found.keys() & {"doculect", "concept"}
    if not has_known_title and (delimiter := pair_delimiter(lines)):
        return read_pair_file(lines, delimiter, source, reading.transcription)
    raise _not_understood(header, reading)


def _read_workbook(path: Path, reading: Reading) -> WordList:
    sheets = workbook.read_sheets(path)
    wanted = [s for s in sheets if reading.sheet is None or name_key(s.name) == name_key(str(reading.sheet))]
    if not wanted:
        raise UserError(
            f"{path}: has no sheet {reading.sheet}; choose among {listed([s.name for s in sheets])}"
        )
    readers = {sheet.name: read for sheet in wanted if (read := _reader_of([sheet], reading))}
    if len(readers) > 1:
        raise UserError(f"{path}: {listed(list(readers))} all look like word lists; choose one with sheet=")
    if not readers:
        raise _not_understood(find_header(wanted, reading), reading)
    return readers.popitem()[1]()


def _reader_of(grids: Sequence[Grid], reading: Reading) -> Callable[[], WordList] | None:
    header = find_header(grids, reading)
    if header.is_wide_asjp():
        _check_asjp(header.grid.source, reading)
        return partial(asjp.read_wide, header, reading)
    if reading.layout in ("auto", "long") and not missing(find_columns(header.titles, reading)):
        check_named(header.titles, reading, header.place)
        return lambda: read_table(read_columns(header), reading)
    wide = None if reading.layout == "long" else find_wide_header(grids, reading)
    return partial(read_wide_sheet, *wide, reading) if wide else None


def _check_asjp(source: str, reading: Reading) -> None:
    if reading.transcription == "ipa" or reading.profile is not None:
        setting = "transcription=ipa" if reading.profile is None else "profile="
        raise UserError(f"{source}: has the layout of the ASJP database; leave out {setting}")


def _not_understood(header: Header, reading: Reading) -> UserError:
    if not any(header.titles):
        return UserError(f"{header.grid.source}: holds no table; give a file that holds words")
    check_named(header.titles, reading, header.place)
    needed = "; ".join(missing(find_columns(header.titles, reading)))
    return UserError(
        f"{header.place}: no column titled {needed} among {listed(header.titles)}; name the columns with "
        f"doculect=, concept= and form=, or for a word in each cell add layout={LANGUAGES_AS_ROWS} or "
        f"layout={LANGUAGES_AS_COLUMNS}"
    )
