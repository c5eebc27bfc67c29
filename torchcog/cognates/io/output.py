"""Writing a table with every cell as it was typed."""

from pathlib import Path
from typing import TextIO

from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.delimited import join_rows
from torchcog.cognates.io.formulas import guard_formulas
from torchcog.cognates.io.workbook_writing import workbook_bytes
from torchcog.core.outputs import binary_output, text_output

TAB_SEPARATED_SUFFIXES = (".tsv", ".txt", ".tab", ".qlc", "")
TABLE_SUFFIXES = (*TAB_SEPARATED_SUFFIXES, ".csv", ".xlsx")


def write_table(table: Table, path: Path, overwrite: bool) -> None:
    """In the format that the suffix names."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        with binary_output(path, overwrite=overwrite) as workbook:
            workbook.write(workbook_bytes(table, path.name))
    elif suffix == ".csv":
        # Without a byte order mark, Excel reads IPA as an old encoding.
        with text_output(path, overwrite=overwrite, encoding="utf-8-sig") as file:
            write_delimited(guard_formulas(table), file, ",")
    else:
        with text_output(path, overwrite=overwrite) as file:
            write_delimited(table, file)


def write_delimited(table: Table, file: TextIO, delimiter: str = "\t") -> None:
    file.writelines(join_rows([[title] for title in table.titles], delimiter))
    file.writelines(join_rows(table.columns, delimiter))
