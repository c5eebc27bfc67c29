"""Finding in a workbook's XML what python-calamine does not report: its size, and merged cells in .ods."""

import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import iterparse

from torchcog.core.errors import UserError
from torchcog.core.text import check_unpacked_size

MAX_COLUMNS = 16_384  # Excel's limit
MAX_SHEET_CELLS = 50_000_000  # reading them takes 1.6 GB
_ROW_NUMBER = re.compile(rb'<row r="(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>(?!</c>)')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

CellRange = tuple[tuple[int, int], tuple[int, int]]  # the row and column, from 0, of its first and last cell


def check_workbook_size(path: Path) -> None:
    """Refuse a zipped workbook that would fill the memory.

    python-calamine allocates the whole rectangle up to a sheet's last cell, however empty that is.
    """
    with zipfile.ZipFile(path) as archive:
        check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/") or not name.endswith(".xml"):
                continue
            content = archive.read(name)
            last_row = max(map(int, _ROW_NUMBER.findall(content)), default=0)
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


def merged_cells_of_ods(path: Path) -> dict[str, list[CellRange]]:
    """Return the merged cells of an OpenDocument workbook, by the name of their sheet."""
    by_sheet = {}
    ranges: list[CellRange] = []
    row = 0
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag == _ODS + "table-row":
                column = 0
                for cell in element:
                    n_rows = int(cell.get(_ODS + "number-rows-spanned", 1))
                    n_columns = int(cell.get(_ODS + "number-columns-spanned", 1))
                    if n_rows * n_columns > 1:
                        ranges.append(((row, column), (row + n_rows - 1, column + n_columns - 1)))
                    column += int(cell.get(_ODS + "number-columns-repeated", 1))
                row += int(element.get(_ODS + "number-rows-repeated", 1))
                element.clear()
            elif element.tag == _ODS + "table":
                by_sheet[element.get(_ODS + "name", "")] = ranges
                ranges = []
                row = 0
    return by_sheet


def _column_number(letters: bytes) -> int:
    """Return the number of the column with these letters: A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
