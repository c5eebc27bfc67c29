"""Reading the sheets of a workbook (Excel or OpenDocument) as rows of text."""

import datetime
import zipfile
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from torchcog.cognates.io.files.grid import SheetGrid
from torchcog.cognates.io.files.workbook_xml import CellRange, check_workbook_size, merged_cells_of_ods
from torchcog.core.errors import UserError
from torchcog.core.text import check_file


def read_sheets(path: Path, source: str) -> list[SheetGrid]:
    """Return the visible sheets of the workbook that messages call `source`.

    A formula gives its stored value, and a merged cell fills all it covers.
    """
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    check_file(path)
    try:
        if zipfile.is_zipfile(path):
            check_workbook_size(path)
        with CalamineWorkbook.from_path(path) as book:
            names = [info.name for info in book.sheets_metadata if info.visible == SheetVisibleEnum.Visible]
            ods_merges = merged_cells_of_ods(path) if path.suffix.lower() == ".ods" else {}
            grids = []
            for name in names:
                place = f"{source}, sheet {name}" if len(names) > 1 else source
                grids.append(SheetGrid(place, name, _read_rows(book, name, ods_merges.get(name))))
            return grids
    except (CalamineError, zipfile.BadZipFile, OSError, ParseError) as error:
        raise UserError(f"{path}: cannot be read ({error}); save it again as .xlsx, or as text") from error


def _read_rows(book: Any, name: str, merges: list[CellRange] | None) -> dict[int, list[str]]:
    """Return the rows of a sheet that are not blank, by their numbers from 1, padded to one length.

    `book` is an open `CalamineWorkbook`. `merges` are the sheet's merged cells, or None if the library can
    find them itself.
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


def _as_text(value: object) -> str:
    """Return a value as it is shown, although a workbook stores 7 as 7.0, and a date with a time."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    return str(getattr(value, "value", value))  # an error has a value such as #NAME?


def _fill_merged(rows: dict[int, list[str]], merges: list[CellRange]) -> None:
    """Copy the text of each merged cell into all the cells of `rows` that it covers.

    A cell that is merged sideways from the first column is a heading, and is not copied.
    """
    for (top, left), (bottom, right) in merges:
        top_row = rows.get(top + 1, [])
        is_heading = left == 0 and right > 0
        if not is_heading and left < len(top_row):
            for cells in filter(None, map(rows.get, range(top + 1, bottom + 2))):
                for column in range(left, min(right + 1, len(cells))):
                    cells[column] = top_row[left]
