"""Spreadsheet files."""

import datetime
import zipfile
from io import BytesIO
from itertools import product
from pathlib import Path

from torchcog.cognates.formats.grid import SheetGrid
from torchcog.cognates.wordlist import Table
from torchcog.core.errors import UserError
from torchcog.core.text import check_file, check_unpacked_size

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 1_048_576, 16_384, 32_767  # Excel's


def read_sheets(path: Path) -> list[SheetGrid]:
    """The visible sheets. A formula gives its stored value, and a merged cell fills all that it covers."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    check_file(path)
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
        with CalamineWorkbook.from_path(path) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            grids, tells_merges = [], path.suffix.lower() != ".ods"
            for name in names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
                cells = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                _fill_merged(cells, sheet.merged_cell_ranges if tells_merges else [])
                grids.append(SheetGrid(f"{path}, sheet {name}" if names[1:] else str(path), name, cells))
    except (CalamineError, zipfile.BadZipFile, OSError) as error:
        raise UserError(f"{path}: cannot be read ({error}); save it again as .xlsx, or as text") from error
    return grids


def _as_text(cell: object) -> str:
    """Spreadsheets keep every number as a float, and every date with a time."""
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _fill_merged(cells: list[list[str]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell that is merged from the first column across a row is a heading, and stays one cell."""
    for (top, left), (bottom, right) in ranges:
        if (left or left == right) and cells:
            rows, columns = range(len(cells))[top : bottom + 1], range(len(cells[0]))[left : right + 1]
            for row, column in product(rows, columns):
                cells[row][column] = cells[top][left]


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
