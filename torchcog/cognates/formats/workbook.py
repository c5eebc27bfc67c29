"""Spreadsheet files."""

import datetime
import re
import zipfile
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any

from torchcog.cognates.formats.grid import SheetGrid
from torchcog.cognates.wordlist import Table
from torchcog.core.errors import UserError
from torchcog.core.text import check_file, check_unpacked_size

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 1_048_576, 16_384, 32_767  # Excel's
MAX_SHEET_CELLS = 50_000_000  # reading them takes 1.6 GB
_ROW = re.compile(rb'<row r="(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>(?!</c>)')


def read_sheets(path: Path) -> list[SheetGrid]:
    """The visible sheets. A formula gives its stored value, and a merged cell fills all that it covers."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    check_file(path)
    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            tells_merges = path.suffix.lower() != ".ods"
            return [
                SheetGrid(
                    f"{path}, sheet {name}" if names[1:] else str(path), name, _rows(book, name, tells_merges)
                )
                for name in names
            ]
    except (CalamineError, zipfile.BadZipFile, OSError) as error:
        raise UserError(f"{path}: cannot be read ({error}); save it again as .xlsx, or as text") from error


def _check_size(path: Path) -> None:
    """The library fills the whole rectangle up to a sheet's last cell, however empty that is."""
    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/") or not name.endswith(".xml"):
                continue
            content = archive.read(name)
            last_row = max(map(int, _ROW.findall(content)), default=0)
            if last_row * MAX_COLUMNS <= MAX_SHEET_CELLS:
                continue
            filled = _FILLED_CELL.findall(content)
            n_rows = max((int(row) for _, row in filled), default=0)
            n_columns = max(map(_column_number, {column for column, _ in filled}), default=0)
            if n_rows * n_columns > MAX_SHEET_CELLS:
                raise UserError(
                    f"{path}: a sheet reaches row {n_rows:,} and column {n_columns:,}, which is over "
                    f"{MAX_SHEET_CELLS:,} cells; delete the stray cells far below or beside the words"
                )


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(book: Any, name: str, tells_merges: bool) -> dict[int, list[str]]:
    """The rows of a sheet that are not blank, by their numbers from 1. All are as long as the longest."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
    if sheet.start is None:
        return {}
    left_margin = [""] * sheet.start[1]
    rows = {}
    for number, values in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        if values.count("") < len(values):
            cells = left_margin + list(map(_as_text, values))
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                rows[number] = cells
    width = max(map(len, rows.values()), default=0)
    for cells in rows.values():
        cells += [""] * (width - len(cells))
    _fill_merged(rows, sheet.merged_cell_ranges if tells_merges else [])
    return rows


def _as_text(cell: Any) -> str:
    """Spreadsheets keep every number as a float, and every date with a time."""
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(getattr(cell, "value", cell))  # an error has a value such as #NAME?


def _fill_merged(rows: dict[int, list[str]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell that is merged from the first column across a row is a heading, and stays one cell."""
    for (top, left), (bottom, right) in ranges:
        first_row = rows.get(top + 1, [])
        if (left or left == right) and left < len(first_row):
            columns = range(len(first_row))[left : right + 1]
            for number, column in product(filter(rows.__contains__, range(top + 1, bottom + 2)), columns):
                rows[number][column] = first_row[left]


def workbook_bytes(table: Table, name: str) -> bytes:
    """An .xlsx file. Every cell is text, so that it makes no formula of -ka and no number of 007."""
    from xlsxwriter.exceptions import FileCreateError

    longest = max(len(cell) for column in table.columns for cell in column)
    if len(table.columns[0]) >= MAX_ROWS or len(table.titles) > MAX_COLUMNS or longest > MAX_CELL_LENGTH:
        raise UserError(f"{name}: the table or one of its cells is too large for Excel; write a .tsv file")
    try:
        _pack(table, content := BytesIO())
    except FileCreateError as error:  # its own temporary files
        raise error.args[0] from error
    return content.getvalue()


def _pack(table: Table, file: BytesIO) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # so that reruns give the same file
        sheet, text = book.add_worksheet("words"), book.add_format({"num_format": "@"})
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(table.titles) - 1, 16, text)
        for row, cells in enumerate([table.titles, *zip(*table.columns, strict=True)]):
            for column, cell in enumerate(cells):
                if cell:
                    sheet.write_string(row, column, cell, text)
