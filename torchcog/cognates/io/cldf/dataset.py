"""The files of a CLDF dataset."""

import csv
import json
import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from torchcog.cognates.data.morphemes import morpheme_spans
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.columns import Rows
from torchcog.core.errors import UserError
from torchcog.core.text import SAVE_AS_UNICODE, check_encoding, read_lines

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
FORMS, LANGUAGES, CONCEPTS = "FormTable", "LanguageTable", "ParameterTable"
COGNATES, COGNATE_SETS, BORROWINGS = "CognateTable", "CognatesetTable", "BorrowingTable"
# Lexibank's column, which tells our judgements from those of experts.
METHOD, OWN_METHOD = "Cognate_Detection_Method", "torchcog"
OWN_PARTIAL_METHOD = "torchcog partial"
MANUAL_METHOD = "manual"  # for a word that a person has placed in one of our sets
DOUBT = "Doubt"
DOUBT_COLUMN = {"name": DOUBT, "datatype": "boolean"}


class Dataset:
    def __init__(self, metadata: Path) -> None:
        import pycldf  # slow to import
        from csvw import TableGroup

        self.metadata = metadata
        text = "\n".join(read_lines(metadata, cure=SAVE_AS_UNICODE))
        try:
            description = json.loads(text)
            # The library would fetch these, if they were addresses.
            parts = (part for table in [description, *description["tables"]] for part in table.items())
            if any(key in ("tableSchema", "dialect") and isinstance(value, str) for key, value in parts):
                raise ValueError("its schema is in another file")
            self.schema = pycldf.Wordlist(TableGroup.from_file(metadata, data=description))
            [self.schema[FORMS, term] for term in ("id", "languageReference", "parameterReference", "form")]
        except (ValueError, LookupError, TypeError, AttributeError, AssertionError) as error:
            raise UserError(
                f"{metadata}: not the metadata of a CLDF Wordlist ({error}); check it with `cldf validate`"
            ) from error

    def files(self) -> list[Path]:
        """The tables and the bibliography, where they exist."""
        names = [table.url.string for table in self.schema.tables] + [self.bibliography]
        return [file for file in map(self._file, names) if file.is_file()]

    @property
    def bibliography(self) -> str:
        name = self.schema.properties.get("dc:source")
        return name if isinstance(name, str) and re.fullmatch(r"[^:]+\.bib", name) else "sources.bib"

    def title(self, component: str, term: str) -> str:
        """The name of the column with this CLDF property, or ""."""
        column = self.schema.get((component, term))
        return column.name if column else ""

    def read(self, component: str) -> Rows | None:
        """A table under the names of its schema, or None if the dataset has no such table."""
        described = self.schema.get(component)
        if described is None:
            return None
        path = self._file(described.url.string)
        numbers, rows = _read_rows(path, described.dialect or self.schema.tablegroup.dialect, described)
        names = (described.tableSchema.get_column(title) for title in rows[0])
        titles = [column.name if column else title for column, title in zip(names, rows[0], strict=True)]
        columns = list(zip(*rows[1:], strict=True)) or [()] * len(titles)
        return Rows(str(path), numbers[1:], Table(titles, list(columns)))

    def cells(self, rows: Rows, component: str, term: str) -> Sequence[str]:
        title = self.title(component, term)
        return (
            dict(rows.table.items()).get(title, [""] * len(rows.numbers))
            if title
            else [""] * len(rows.numbers)
        )

    def _file(self, name: str) -> Path:
        """Large tables may be zipped."""
        if "://" in name or Path(name).is_absolute() or ".." in Path(name).parts:
            raise UserError(f"{self.metadata}: names {name}, which is outside its folder; put the file there")
        path = self.metadata.parent / name
        zipped = path.with_name(path.name + ".zip")
        return zipped if zipped.is_file() and not path.exists() else path


def slices_of_morphemes(wordlist: WordList) -> list[str]:
    """For each of the list's morphemes, its segments as CLDF gives ranges: from 1, with both ends."""
    slices = ([f"{x.start + 1}:{x.stop}" for x in morpheme_spans(word)] or [""] for word in wordlist.segments)
    return list(chain.from_iterable(slices))


def is_our_judgement(method: str, set_id: str) -> bool:
    """Whether a row of the CognateTable belongs to a result of torchcog, corrected or not."""
    return method.startswith(OWN_METHOD) or (method == MANUAL_METHOD and set_id.startswith(OWN_METHOD))


def accepts(column: Any, cell: str) -> bool:
    """Whether a cell is valid in a column of the schema."""
    try:
        column.read(cell)
    except ValueError:
        return False
    return True


def _read_rows(path: Path, dialect: Any, described: Any) -> tuple[list[int], list[list[str]]]:
    """The header and the rows below it, with their line numbers."""
    from csvw import Dialect

    dialect = dialect or Dialect(commentPrefix=None)
    check_encoding(dialect.encoding)
    lines = read_lines(path, dialect.encoding, "or name the file's encoding in the dataset's dialect")
    reader = csv.reader((line + "\n" for line in lines), **dialect.as_python_formatting_parameters())
    numbers, rows = [], []
    if not dialect.header:
        numbers, rows = [0], [[column.name for column in described.tableSchema.columns if not column.virtual]]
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
