"""Cognate sets as a CLDF Wordlist: the input's dataset, or a new one, with our judgements added."""

import csv
import shutil
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from torchcog.cognates.data.coding import Coding
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cldf.building import build_dataset
from torchcog.cognates.io.cldf.dataset import (
    COGNATE_SETS,
    COGNATES,
    DOUBT,
    DOUBT_COLUMN,
    MANUAL_METHOD,
    METHOD,
    OWN_METHOD,
    OWN_PARTIAL_METHOD,
    TERMS,
    Dataset,
    accepts,
    is_our_judgement,
    slices_of_morphemes,
)
from torchcog.cognates.io.corrections import PROPOSED
from torchcog.cognates.io.results import confidence_cells
from torchcog.core.errors import UserError
from torchcog.core.files import real_path
from torchcog.core.outputs import check_output, folder_output
from torchcog.core.progress import log

METADATA, SLICE = "cldf-metadata.json", "Segment_Slice"
USUAL_TABLES = ("forms.csv", "cognates.csv")


class Judgement(NamedTuple):
    """A row of ours in the CognateTable."""

    word: int
    set_id: str
    alignment: str
    method: str
    confidence: str
    segment_slice: str = ""
    doubt: str = ""


def check_folder(folder: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    """Refuse a folder that holds the input, or a dataset that is a user's work."""
    place = real_path(folder)
    if place.exists() and not place.is_dir():
        raise UserError(f"{folder}: is a file, and CLDF needs a folder; choose another name")
    if any(file.suffix.lower() == ".json" and real_path(file.parent) == place for file in inputs):
        raise UserError(f"{folder}: holds the input, which is never overwritten; name another folder")
    # The tables that a dataset has are known only once it is built, and are checked then.
    for name in (METADATA, *(file.name for file in place.glob("*-metadata.json")), *USUAL_TABLES):
        check_output(folder / name, inputs, overwrite)


def write_cldf(
    wordlist: WordList, coding: Coding, folder: Path, sources: Path | None, overwrite: bool
) -> None:
    inputs = [*wordlist.origin.files, *([sources] if sources else [])]
    with folder_output(folder, inputs, overwrite) as draft:
        if wordlist.origin.cldf:
            schema, tables = _copy_dataset(Dataset(wordlist.origin.cldf), draft)
            form_ids = wordlist.table.cells("FORM_ID")
        else:
            schema, tables, form_ids = build_dataset(wordlist, coding, draft / METADATA, sources)
        is_in_dataset = wordlist.origin.cldf is not None and coding.column is not None
        if coding.is_result and not is_in_dataset:
            _add_judgements(schema, tables, form_ids, coding)
        for component, table in tables.items():
            _write_table(schema[component], table, draft)
        schema.write_metadata(draft / (wordlist.origin.cldf.name if wordlist.origin.cldf else METADATA))


def _copy_dataset(dataset: Dataset, folder: Path) -> tuple[Any, dict[str, Table]]:
    """Every file stays as it is, except for the tables of cognates."""
    for file in dataset.files():
        target = folder / file.relative_to(dataset.metadata.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    found = {component: dataset.read(component) for component in (COGNATES, COGNATE_SETS)}
    return dataset.schema, {component: rows.table for component, rows in found.items() if rows}


def _add_judgements(schema: Any, tables: dict[str, Table], form_ids: Sequence[str], coding: Coding) -> None:
    """They take the place of an earlier result, beside those of experts."""
    if COGNATES not in schema:
        taken = {table.url.string for table in schema.tables}
        schema.add_component(COGNATES, url="cognates.csv" if "cognates.csv" not in taken else "torchcog.csv")
    for term, column in (
        ("alignment", {"name": "Alignment", "propertyUrl": TERMS + "alignment", "separator": " "}),
        (METHOD, {"name": METHOD, "default": "expert"}),
        ("Confidence", {"name": "Confidence", "datatype": "string"}),
        *(
            [(SLICE, {"name": SLICE, "propertyUrl": TERMS + "segmentSlice", "separator": " "})]
            if coding.parts
            else []
        ),
        *([(DOUBT, DOUBT_COLUMN)] if coding.codes.is_doubtful.any() else []),
    ):
        if (COGNATES, term) not in schema and (COGNATES, column["name"]) not in schema:
            schema.add_columns(COGNATES, column)
    earlier = tables.get(COGNATES, Table([METHOD], [[]]))
    set_title = schema[COGNATES, "cognatesetReference"].name
    is_ours = list(map(is_our_judgement, earlier.cells(METHOD), earlier.cells(set_title)))
    stale = {label for label, ours in zip(earlier.cells(set_title), is_ours, strict=True) if ours}
    kept = {COGNATES: _without(earlier, is_ours)}
    if COGNATE_SETS in tables:
        labels = tables[COGNATE_SETS].cells(schema[COGNATE_SETS, "id"].name)
        kept[COGNATE_SETS] = _without(tables[COGNATE_SETS], [label in stale for label in labels])
    # Experts may have adopted an earlier result, with its ids.
    cells = {
        cell.rpartition("-")[0] for table in kept.values() for column in table.columns for cell in column
    }
    prefix = next(name for n in count() if (name := OWN_METHOD + str(n or "")) not in cells)

    rows = [*_whole_words(coding, prefix), *_morphemes(coding, prefix)]
    sets = [row.set_id for row in rows]
    new = {
        "id": [f"{prefix}-{row + 1}" for row in range(len(rows))],
        "formReference": [form_ids[row.word] for row in rows],
        "cognatesetReference": sets,
        "alignment": [row.alignment for row in rows],
        METHOD: [row.method for row in rows],
        "Confidence": [row.confidence for row in rows],
        SLICE: [row.segment_slice for row in rows],
        DOUBT: [row.doubt for row in rows],
    }
    tables[COGNATES] = _extended(schema, COGNATES, kept[COGNATES], new)
    if COGNATE_SETS in kept:
        tables[COGNATE_SETS] = _extended(
            schema, COGNATE_SETS, kept[COGNATE_SETS], {"id": list(dict.fromkeys(sets))}
        )


def _whole_words(coding: Coding, prefix: str) -> Iterator[Judgement]:
    """A confidence is published only for a word that is known to be where torchcog put it."""
    codes = coding.codes
    confidences = confidence_cells(coding)
    if coding.column is not None and coding.by_hand is None:
        log.warning(
            f"no confidence is published, since no {PROPOSED} tells which words of {coding.title} were moved"
        )
        confidences = [""] * len(confidences)
    numbers = codes.set_numbers().tolist()
    main_sets = codes.main_sets.tolist()
    for word, set_, is_doubtful in zip(
        codes.words.tolist(), codes.sets.tolist(), codes.is_doubtful, strict=True
    ):
        is_manual = coding.by_hand is not None and coding.by_hand[word]
        yield Judgement(
            word,
            f"{prefix}-{numbers[set_]}",
            alignment=coding.alignments[word] if set_ == main_sets[word] else "",
            method=MANUAL_METHOD if is_manual else OWN_METHOD,
            confidence="" if is_manual else confidences[word],
            doubt="true" if is_doubtful else "",
        )


def _morphemes(coding: Coding, prefix: str) -> Iterator[Judgement]:
    if coding.parts is None:
        return
    sets, owners = coding.parts
    slices = slices_of_morphemes(coding.wordlist)
    confidences = confidence_cells(sets)
    for part in np.flatnonzero(sets.ids).tolist():
        is_kept = sets.by_hand is not None and sets.by_hand[part]
        yield Judgement(
            owners[part],
            f"{prefix}-part-{sets.ids[part]}",
            alignment=sets.alignments[part],
            method=OWN_PARTIAL_METHOD,
            confidence="" if is_kept else confidences[part],
            segment_slice=slices[part],
        )


def _without(table: Table, dropped: Sequence[bool]) -> Table:
    rows = [row for row, is_dropped in enumerate(dropped) if not is_dropped]
    return Table(table.titles, [[column[row] for row in rows] for column in table.columns])


def _extended(schema: Any, component: str, table: Table, by_term: dict[str, list[str]]) -> Table:
    """The table with more rows. The schema stops demanding what those cannot give."""
    columns = [column for column in schema[component].tableSchema.columns if not column.virtual]
    old = dict(table.items())
    by_term = {term: cells for term, cells in by_term.items() if any(cells)}
    new = {getattr(schema.get((component, term)), "name", term.title()): x for term, x in by_term.items()}
    for column in columns:
        if column.name not in new:
            column.required = False
        elif column.datatype is not None and not accepts(column, max(new[column.name])):
            column.datatype = None
    blanks, more_blanks = [""] * len(table.columns[0]), [""] * len(by_term["id"])
    names = dict.fromkeys([*(column.name for column in columns), *old])
    return Table.of((name, [*old.get(name, blanks), *new.get(name, more_blanks)]) for name in names)


def _write_table(described: Any, table: Table, folder: Path) -> None:
    from csvw import Dialect

    described.dialect = Dialect(commentPrefix=None)
    described.common_props["dc:extent"] = len(table.columns[0])
    path = folder / described.url.string
    path.with_name(path.name + ".zip").unlink(missing_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([table.titles, *zip(*table.columns, strict=True)])
