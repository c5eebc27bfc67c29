"""Writing cognate sets as a CLDF Wordlist: they are added to the input's dataset, or to a new one."""

import csv
import shutil
from collections.abc import Iterator, Sequence
from itertools import compress, count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cldf import terms
from torchcog.cognates.io.cldf.dataset import CldfDataset
from torchcog.cognates.io.cldf.from_table import build_dataset, is_valid_cell, segment_slices
from torchcog.cognates.io.sets.corrections import PROPOSED_SET
from torchcog.cognates.io.sets.result_table import confidence_cells
from torchcog.core.errors import UserError
from torchcog.core.files import real_path
from torchcog.core.outputs import check_output, folder_output
from torchcog.core.progress import log

if TYPE_CHECKING:
    import csvw
    import pycldf

METADATA_FILE = "cldf-metadata.json"
USUAL_TABLE_FILES = ("forms.csv", "cognates.csv")


class _Judgement(NamedTuple):
    """A row of the CognateTable, which puts a word or one of its morphemes into a set."""

    word: int  # its index in the word list
    set_id: str
    alignment: str
    method: str
    confidence: str
    segment_slice: str = ""  # the segments of the morpheme, such as 1:3
    doubt: str = ""


def check_folder(folder: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    """Refuse an output folder that holds one of the `inputs` or, without `overwrite`, a user's dataset."""
    real_folder = real_path(folder)
    if real_folder.exists() and not real_folder.is_dir():
        raise UserError(f"{folder}: is a file, and CLDF needs a folder; choose another name")
    if any(file.suffix.lower() == ".json" and real_path(file.parent) == real_folder for file in inputs):
        raise UserError(f"{folder}: holds the input, which is never overwritten; name another folder")
    # A dataset's other tables are known only once it is built, and are checked then.
    metadata_files = [file.name for file in real_folder.glob("*-metadata.json")]
    for name in (METADATA_FILE, *metadata_files, *USUAL_TABLE_FILES):
        check_output(folder / name, inputs, overwrite)


def write_cldf(
    wordlist: WordList, coding: CognateSets, folder: Path, sources: Path | None, overwrite: bool
) -> None:
    """Write the word list with the cognate sets of `coding` as a dataset in `folder`.

    A list that was read from CLDF is copied. Any other is built from its table, with the BibTeX file
    `sources` as its bibliography. `overwrite` allows replacing files that torchcog did not write.
    """
    input_metadata = wordlist.origin.cldf
    inputs = [*wordlist.origin.files, sources] if sources else wordlist.origin.files
    with folder_output(folder, inputs, overwrite) as draft:
        if input_metadata:
            schema, tables = _copy_dataset(CldfDataset(input_metadata), draft)
            form_ids = wordlist.table.cells("FORM_ID")
        else:
            schema, tables, form_ids = build_dataset(coding, draft, sources)
        sets_were_copied = input_metadata is not None and coding.column is not None
        if coding.is_result and not sets_were_copied:
            _add_result(schema, tables, form_ids, coding)
        for component, table in tables.items():
            _write_table(table, schema[component], draft)
        schema.write_metadata(draft / (input_metadata.name if input_metadata else METADATA_FILE))


def _copy_dataset(dataset: CldfDataset, folder: Path) -> tuple["pycldf.Wordlist", dict[str, Table]]:
    """Copy the dataset's files into `folder`, and return its schema and its cognate tables by component."""
    for file in dataset.files():
        target = folder / file.relative_to(dataset.metadata.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    rows_of = {component: dataset.read(component) for component in (terms.COGNATES, terms.COGNATE_SETS)}
    return dataset.schema, {component: rows.table for component, rows in rows_of.items() if rows}


def _add_result(
    schema: "pycldf.Wordlist", tables: dict[str, Table], form_ids: Sequence[str], coding: CognateSets
) -> None:
    """Put torchcog's sets into `tables` and `schema`, beside the experts' and in place of earlier ones."""
    _describe_result_columns(schema, coding)
    kept = _without_earlier_result(schema, tables)
    # Experts may have adopted an earlier result with its ids, and then the new ids need another prefix.
    used = {cell.rpartition("-")[0] for table in kept.values() for cells in table.columns for cell in cells}
    prefixes = (terms.TORCHCOG_METHOD + str(number or "") for number in count())
    prefix = next(prefix for prefix in prefixes if prefix not in used)

    rows = [*_word_judgements(coding, prefix), *_morpheme_judgements(coding, prefix)]
    set_ids = [row.set_id for row in rows]
    judgements = {
        "id": [f"{prefix}-{index + 1}" for index in range(len(rows))],
        "formReference": [form_ids[row.word] for row in rows],
        "cognatesetReference": set_ids,
        "alignment": [row.alignment for row in rows],
        terms.METHOD: [row.method for row in rows],
        "Confidence": [row.confidence for row in rows],
        terms.SLICE: [row.segment_slice for row in rows],
        terms.DOUBT: [row.doubt for row in rows],
    }
    new_rows = {terms.COGNATES: judgements, terms.COGNATE_SETS: {"id": list(dict.fromkeys(set_ids))}}
    for component, table in kept.items():
        tables[component] = _append_rows(schema, component, table, new_rows[component])


def _describe_result_columns(schema: "pycldf.Wordlist", coding: CognateSets) -> None:
    """Add to the schema whatever it lacks of the CognateTable and of the columns that the result fills."""
    if terms.COGNATES not in schema:
        is_name_taken = any(table.url.string == "cognates.csv" for table in schema.tables)
        schema.add_component(terms.COGNATES, url="torchcog.csv" if is_name_taken else "cognates.csv")
    column_of_term = {
        "alignment": {"name": "Alignment", "propertyUrl": terms.TERMS_URL + "alignment", "separator": " "},
        terms.METHOD: {"name": terms.METHOD, "default": "expert"},
        "Confidence": {"name": "Confidence", "datatype": "string"},
    }
    if coding.parts:
        url = terms.TERMS_URL + "segmentSlice"
        column_of_term[terms.SLICE] = {"name": terms.SLICE, "propertyUrl": url, "separator": " "}
    if coding.codes.is_doubtful.any():
        column_of_term[terms.DOUBT] = terms.DOUBT_COLUMN
    for term, column in column_of_term.items():
        if (terms.COGNATES, term) not in schema and (terms.COGNATES, column["name"]) not in schema:
            schema.add_columns(terms.COGNATES, column)


def _without_earlier_result(schema: "pycldf.Wordlist", tables: dict[str, Table]) -> dict[str, Table]:
    """Return the CognateTable, and the CognatesetTable if there is one, without torchcog's rows."""
    judgements = tables.get(terms.COGNATES, Table([terms.METHOD], [[]]))
    set_ids = judgements.cells(schema[terms.COGNATES, "cognatesetReference"].name)
    is_stale = list(map(terms.is_torchcog_judgement, judgements.cells(terms.METHOD), set_ids))
    kept = {terms.COGNATES: _drop_rows(judgements, is_stale)}
    if terms.COGNATE_SETS in tables:
        sets = tables[terms.COGNATE_SETS]
        stale_ids = set(compress(set_ids, is_stale))
        ids = sets.cells(schema[terms.COGNATE_SETS, "id"].name)
        kept[terms.COGNATE_SETS] = _drop_rows(sets, [id_ in stale_ids for id_ in ids])
    return kept


def _word_judgements(coding: CognateSets, prefix: str) -> Iterator[_Judgement]:
    """Yield a row for each set of each word. The ids of the sets start with `prefix`.

    A word gets a confidence only if it is known to be where torchcog put it.
    """
    codes = coding.codes
    confidences = confidence_cells(coding)
    if coding.column is not None and coding.by_hand is None:
        log.warning(
            f"no confidence is published, since no {PROPOSED_SET} tells which words "
            f"of {coding.title} were moved"
        )
        confidences = [""] * len(confidences)
    set_numbers = codes.set_numbers().tolist()
    main_sets = codes.main_sets.tolist()
    for word, set_, doubt in zip(codes.words.tolist(), codes.sets.tolist(), codes.is_doubtful, strict=True):
        is_manual = coding.by_hand is not None and coding.by_hand[word]
        yield _Judgement(
            word,
            f"{prefix}-{set_numbers[set_]}",
            alignment=coding.alignments[word] if set_ == main_sets[word] else "",
            method=terms.MANUAL_METHOD if is_manual else terms.TORCHCOG_METHOD,
            confidence="" if is_manual else confidences[word],
            doubt="true" if doubt else "",
        )


def _morpheme_judgements(coding: CognateSets, prefix: str) -> Iterator[_Judgement]:
    """Yield a row for each coded morpheme, if the result has partial cognates."""
    if coding.parts is None:
        return
    sets, word_of_morpheme = coding.parts
    slices = segment_slices(coding.wordlist)
    confidences = confidence_cells(sets)
    for morpheme in np.flatnonzero(sets.ids).tolist():
        is_manual = sets.by_hand is not None and sets.by_hand[morpheme]
        yield _Judgement(
            word_of_morpheme[morpheme],
            f"{prefix}-part-{sets.ids[morpheme]}",
            alignment=sets.alignments[morpheme],
            method=terms.TORCHCOG_PARTIAL_METHOD,
            confidence="" if is_manual else confidences[morpheme],
            segment_slice=slices[morpheme],
        )


def _drop_rows(table: Table, is_dropped: Sequence[bool]) -> Table:
    is_kept = [not dropped for dropped in is_dropped]
    return Table(table.titles, [list(compress(cells, is_kept)) for cells in table.columns])


def _append_rows(
    schema: "pycldf.Wordlist", component: str, table: Table, cells_of_term: dict[str, list[str]]
) -> Table:
    """Return the component's table with new rows, whose columns are given by CLDF property or by name.

    The schema is changed to drop any requirement or datatype that the new rows do not meet.
    """
    old = dict(table.items())
    new = {}
    for term, cells in cells_of_term.items():
        if any(cells):
            new[getattr(schema.get((component, term)), "name", term.title())] = cells
    columns = [column for column in schema[component].tableSchema.columns if not column.virtual]
    for column in columns:
        if column.name not in new:
            column.required = False
        elif column.datatype is not None and not is_valid_cell(column, max(new[column.name])):
            column.datatype = None
    old_blanks = [""] * len(table.columns[0])
    new_blanks = [""] * len(cells_of_term["id"])
    names = dict.fromkeys([*(column.name for column in columns), *old])
    return Table.of((name, [*old.get(name, old_blanks), *new.get(name, new_blanks)]) for name in names)


def _write_table(table: Table, description: "csvw.Table", folder: Path) -> None:
    """Write the table as plain CSV in place of any zipped copy, and make its `description` say so."""
    from csvw import Dialect

    description.dialect = Dialect(commentPrefix=None)
    description.common_props["dc:extent"] = len(table.columns[0])
    path = folder / description.url.string
    path.with_name(path.name + ".zip").unlink(missing_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([table.titles, *zip(*table.columns, strict=True)])
