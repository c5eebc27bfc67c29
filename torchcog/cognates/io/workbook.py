"""Reading spreadsheet files."""

import datetime
import zipfile
from itertools import product
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from torchcog.cognates.io.grid import SheetGrid
from torchcog.cognates.io.workbook_xml import CellRange, check_workbook_size, merged_cells_of_ods
from torchcog.core.errors import UserError
from torchcog.core.text import check_file

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_sheets(path: Path) -> list[SheetGrid]:
    """The visible sheets. A formula gives its stored value, and a merged cell fills all that it covers."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    check_file(path)
    try:
        if zipfile.is_zipfile(path):
            check_workbook_size(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            ods_merges = merged_cells_of_ods(path) if path.suffix.lower() == ".ods" else {}
            grids = []
            for name in names:
                source = f"{path}, sheet {name}" if names[1:] else str(path)
                grids.append(SheetGrid(source, name, _rows(book, name, ods_merges.get(name))))
            return grids
    except (CalamineError, zipfile.BadZipFile, OSError, ParseError) as error:
        raise UserError(f"{path}: cannot be read ({error}); save it again as .xlsx, or as text") from error


def _rows(book: Any, name: str, merges: list[CellRange] | None) -> dict[int, list[str]]:
    """The rows of a sheet that are not blank, by their numbers from 1. All are as long as the longest.

    `merges` are its merged cells, if the library cannot find those.
    """
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges is None)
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
    _fill_merged(rows, sheet.merged_cell_ranges if merges is None else merges)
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


def _fill_merged(rows: dict[int, list[str]], ranges: list[CellRange]) -> None:
    """A cell that is merged from the first column across a row is a heading, and stays one cell."""
    for (top, left), (bottom, right) in ranges:
        first_row = rows.get(top + 1, [])
        if (left or left == right) and left < len(first_row):
            columns = range(len(first_row))[left : right + 1]
            for number, column in product(filter(rows.__contains__, range(top + 1, bottom + 2)), columns):
                rows[number][column] = first_row[left]
