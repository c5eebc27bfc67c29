"""Writing a table as an Excel workbook."""

import datetime
from io import BytesIO

from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.files.workbook_xml import MAX_COLUMNS
from torchcog.core.errors import UserError

# Excel's limits.
MAX_ROWS = 1_048_576
MAX_CELL_LENGTH = 32_767


def workbook_bytes(table: Table, source: str) -> bytes:
    """Return the content of an .xlsx file with the table, which an error calls `source`.

    Every cell is text, so that Excel makes no formula of -ka and no number of 007.
    """
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    longest = max(len(cell) for column in table.columns for cell in column)
    if len(table.columns[0]) >= MAX_ROWS or len(table.titles) > MAX_COLUMNS or longest > MAX_CELL_LENGTH:
        raise UserError(f"{source}: the table or one of its cells is too large for Excel; write a .tsv file")
    content = BytesIO()
    try:
        with Workbook(content, {"constant_memory": True}) as book:
            book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # so reruns give the same file
            sheet = book.add_worksheet("words")
            text_format = book.add_format({"num_format": "@"})
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(table.titles) - 1, width=16, cell_format=text_format)
            for row, cells in enumerate([table.titles, *zip(*table.columns, strict=True)]):
                for column, cell in enumerate(cells):
                    if cell:
                        sheet.write_string(row, column, cell, text_format)
    except FileCreateError as error:  # it wraps the OSError from one of XlsxWriter's temporary files
        raise error.args[0] from error
    return content.getvalue()
