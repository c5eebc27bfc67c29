"""A table as an .xlsx file."""

import datetime
from io import BytesIO

from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.workbook_xml import MAX_COLUMNS
from torchcog.core.errors import UserError

MAX_ROWS = 1_048_576  # Excel's
MAX_CELL_LENGTH = 32_767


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
