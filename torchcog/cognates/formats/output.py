"""Writing a table with every cell as it was typed."""

import re
from pathlib import Path
from typing import TextIO

from torchcog.cognates.formats.delimited import join_rows
from torchcog.cognates.formats.workbook import write_workbook
from torchcog.cognates.wordlist import Table, title_key
from torchcog.core.files import text_written_whole, written_whole
from torchcog.core.progress import log

DELIMITER_OF_SUFFIX = {".tsv": "\t", ".csv": ",", ".txt": "\t", ".tab": "\t", ".qlc": "\t", "": "\t"}
TABLE_SUFFIXES = (*DELIMITER_OF_SUFFIX, ".xlsx")
_FORMULA = re.compile(r"[=@]|[-+](?!\d*[.,]?\d*$)")


def write_table(table: Table, target: Path | TextIO, delimiter: str = "\t") -> None:
    if not isinstance(target, Path):
        target.writelines(join_rows([[title] for title in table.titles], delimiter))
        target.writelines(join_rows(table.columns, delimiter))
    elif (suffix := target.suffix.lower()) == ".xlsx":
        with written_whole(target) as draft:
            write_workbook(table, draft)
    else:
        with text_written_whole(target) as file:
            write_table(
                _for_spreadsheets(table, target) if suffix == ".csv" else table,
                file,
                DELIMITER_OF_SUFFIX[suffix],
            )


def _for_spreadsheets(table: Table, target: Path) -> Table:
    """A space keeps an alignment that starts with a gap from being a formula. Other cells stay as typed."""
    columns = [
        [" " + cell if cell.startswith(("-", "+", "=", "@")) else cell for cell in cells]
        if title_key(title).endswith("alignment")
        else cells
        for title, cells in table.items()
    ]
    if formula := next(filter(_FORMULA.match, (cell for cells in columns for cell in cells)), None):
        log.warning(
            f"{target}: a spreadsheet would take {formula[:30]!r} for a formula; for one, write .xlsx"
        )
    return Table(table.titles, columns)
