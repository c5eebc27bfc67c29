"""Opening a CLDF dataset, and reading its tables as text."""

import csv
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.cldf import terms
from torchcog.cognates.io.tables.header import SourceTable
from torchcog.core.errors import UserError
from torchcog.core.text import SAVE_AS_UNICODE, check_encoding, read_lines

if TYPE_CHECKING:
    import csvw


class CldfDataset:
    """A CLDF Wordlist on disk. All its files must lie in the folder of its metadata.

    Attributes:
        metadata: The path of the JSON file that describes the dataset.
        schema: That description, as a `pycldf.Wordlist`.
    """

    def __init__(self, metadata: Path) -> None:
        import pycldf  # slow to import
        from csvw import TableGroup

        self.metadata = metadata
        text = "\n".join(read_lines(metadata, cure=SAVE_AS_UNICODE))
        try:
            description = json.loads(text)
            # A string in place of these is an address, which csvw would fetch.
            entries = (entry for table in [description, *description["tables"]] for entry in table.items())
            if any(key in ("tableSchema", "dialect") and isinstance(value, str) for key, value in entries):
                raise ValueError("its schema is in another file")
            self.schema = pycldf.Wordlist(TableGroup.from_file(metadata, data=description))
            for term in ("id", "languageReference", "parameterReference", "form"):
                self.schema[terms.FORMS, term]  # raises an error if the column is not described
        except (ValueError, LookupError, TypeError, AttributeError, AssertionError) as error:
            raise UserError(
                f"{metadata}: not the metadata of a CLDF Wordlist ({error}); check it with `cldf validate`"
            ) from error

    def files(self) -> list[Path]:
        """Return the files of the tables and the bibliography, as far as they exist."""
        bibliography = self.schema.properties.get("dc:source")
        if not (isinstance(bibliography, str) and re.fullmatch(r"[^:]+\.bib", bibliography)):
            bibliography = "sources.bib"
        names = [table.url.string for table in self.schema.tables] + [bibliography]
        return [file for file in map(self._locate, names) if file.is_file()]

    def column_name(self, component: str, term: str) -> str:
        """Return the name of the component's column with this CLDF property, or "" if it has none."""
        column = self.schema.get((component, term))
        return column.name if column else ""

    def read(self, component: str) -> SourceTable | None:
        """Return a table with its columns named as in the schema, or None if the dataset lacks it."""
        description = self.schema.get(component)
        if description is None:
            return None
        path = self._locate(description.url.string)
        numbers, rows = _read_csv(path, description, description.dialect or self.schema.tablegroup.dialect)
        titles = [getattr(description.tableSchema.get_column(title), "name", title) for title in rows[0]]
        columns: list[Sequence[str]] = list(zip(*rows[1:], strict=True))
        return SourceTable(str(path), numbers[1:], Table(titles, columns or [()] * len(titles)))

    def cells(self, rows: SourceTable, component: str, term: str) -> Sequence[str]:
        """Return the column with this CLDF property from the component's `rows`, or blanks."""
        name = self.column_name(component, term)
        blanks = [""] * len(rows.numbers)
        return dict(rows.table.items()).get(name, blanks) if name else blanks

    def _locate(self, name: str) -> Path:
        """Return the path of a file that the metadata names, or of its zipped copy if only that exists."""
        if "://" in name or Path(name).is_absolute() or ".." in Path(name).parts:
            raise UserError(f"{self.metadata}: names {name}, which is outside its folder; put the file there")
        path = self.metadata.parent / name
        zipped = path.with_name(path.name + ".zip")
        return zipped if zipped.is_file() and not path.exists() else path


def _read_csv(
    path: Path, description: "csvw.Table", dialect: "csvw.Dialect | None"
) -> tuple[list[int], list[list[str]]]:
    """Return the line numbers and the cells of a table's rows, with the header first.

    If the CSV `dialect` has no header, it is made from the table's `description`.
    """
    from csvw import Dialect

    dialect = dialect or Dialect(commentPrefix=None)
    check_encoding(dialect.encoding)
    lines = read_lines(path, dialect.encoding, "or name the file's encoding in the dataset's dialect")
    reader = csv.reader((line + "\n" for line in lines), **dialect.as_python_formatting_parameters())
    numbers = []
    rows = []
    if not dialect.header:
        numbers.append(0)
        rows.append([column.name for column in description.tableSchema.columns if not column.virtual])
    try:
        for index, cells in enumerate(reader):
            if index < dialect.skipRows or not any(cells) or cells[0][:1] == (dialect.commentPrefix or None):
                continue
            if rows and len(cells) != len(rows[0]):
                raise csv.Error(f"{len(cells)} cells under {len(rows[0])} titles")
            numbers.append(reader.line_num)
            rows.append(cells)
    except csv.Error as error:
        raise UserError(f"{path}, row {reader.line_num}: {error}; mend it or the row above") from error
    if not rows:
        raise UserError(f"{path}: has no header; check it with `cldf validate`")
    return numbers, rows
