"""Writing a word list's table with a column of results."""

from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from torchcog.cognates.formats.columns import title_key
from torchcog.cognates.formats.delimited import join_rows
from torchcog.cognates.wordlist import Table
from torchcog.core.errors import UserError
from torchcog.core.files import check_not_input, written_whole

DELIMITER_OF_SUFFIX = {".tsv": "\t", ".csv": ",", ".txt": "\t", ".tab": "\t", ".qlc": "\t", "": "\t"}


def result_title(table: Table, title: str) -> str:
    """`title`, or AUTO`title` if the user has such a column."""
    return "AUTO" + title if title_key(title) in map(title_key, table.titles) else title


def with_result(table: Table, title: str, cells: Sequence[str]) -> Table:
    """The table with a new column, or with that of an earlier run renewed."""
    keys = [title_key(existing) for existing in table.titles]
    index = keys.index(title_key(title)) if title_key(title) in keys else len(keys)
    return Table(
        [*table.titles[:index], title, *table.titles[index + 1 :]],
        [*table.columns[:index], cells, *table.columns[index + 1 :]],
    )


def check_output(path: Path, source: str) -> None:
    if path.is_dir() or path.suffix.lower() not in DELIMITER_OF_SUFFIX:
        raise UserError(f"{path}: the result is a table; name a .tsv or .csv file")
    check_not_input(path, [source])


def write_table(table: Table, target: Path | TextIO, delimiter: str = "\t") -> None:
    if isinstance(target, Path):
        with written_whole(target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            write_table(table, file, DELIMITER_OF_SUFFIX[target.suffix.lower()])
        return
    target.writelines(join_rows([[title] for title in table.titles], delimiter))
    target.writelines(join_rows(table.columns, delimiter))
