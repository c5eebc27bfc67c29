"""Writing cognate sets as a CLDF Wordlist: they are added to the input's dataset, or to a new one."""

import csv
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, compress, count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.cldf import terms
from torchcog.cognates.io.cldf.dataset import CldfDataset
from torchcog.cognates.io.cldf.from_table import build_dataset, is_valid_cell, segment_slices
from torchcog.cognates.io.formats import Writing
from torchcog.cognates.io.reading import without_garbage_collection
from torchcog.cognates.io.sets.corrections import PROPOSED_SET
from torchcog.cognates.io.sets.result_table import confidence_cells
from torchcog.core.errors import UserError
from torchcog.core.files import real_path
from torchcog.core.outputs import check_output, folder_output
from torchcog.core.progress import log
from torchcog.core.text import unpacked_name

if TYPE_CHECKING:
    import csvw
    import pycldf

METADATA_FILE = "cldf-metadata.json"
USUAL_TABLE_FILES = ("forms.csv", "cognates.csv")

# In both of these, a column goes by its CLDF property or else by its name.
Row = dict[str, str]
NewRows = dict[str, list[str]]  # column by column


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


@without_garbage_collection()
def write_cldf(sets: CognateSets, folder: Path, writing: Writing) -> None:
    """Write the word list with the cognate `sets` as a dataset in `folder`.

    A whole list that was read from CLDF is copied. Any other is built from its table, with `writing.sources`
    as its bibliography, or else with those of its inputs.
    """
    origin = sets.wordlist.origin
    check_folder(folder, origin.files, writing.overwrite)
    input_metadata = None if origin.is_subset else origin.cldf  # a copy would hold the other words too
    input_bibliographies = [file for file in origin.files if unpacked_name(file).suffix == ".bib"]
    bibliographies = [Path(writing.sources).expanduser()] if writing.sources else input_bibliographies
    with folder_output(folder, [*origin.files, *bibliographies], writing.overwrite) as draft:
        if input_metadata:
            schema, tables = _copy_dataset(CldfDataset(input_metadata), draft)
            form_ids = sets.wordlist.table.cells("FORM_ID")
        else:
            schema, tables, form_ids = build_dataset(sets, draft, bibliographies)
        sets_were_copied = input_metadata is not None and sets.column is not None
        if sets.is_result and not sets_were_copied:
            _add_result(schema, tables, form_ids, sets)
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
    schema: "pycldf.Wordlist", tables: dict[str, Table], form_ids: Sequence[str], sets: CognateSets
) -> None:
    """Put torchcog's sets into `tables` and `schema`, beside the experts' and in place of earlier ones."""
    _describe_result_columns(schema, sets)
    kept = _without_earlier_result(schema, tables)
    # Experts may have adopted an earlier result with its ids, and then the new ids need another prefix.
    used = {cell.rpartition("-")[0] for table in kept.values() for cells in table.columns for cell in cells}
    prefixes = (terms.TORCHCOG_METHOD + str(number or "") for number in count())
    prefix = next(prefix for prefix in prefixes if prefix not in used)

    judgements: NewRows = defaultdict(list)
    for row in chain(_word_judgements(sets, form_ids, prefix), _morpheme_judgements(sets, form_ids, prefix)):
        for term, cell in row.items():
            judgements[term].append(cell)
    set_ids = judgements["cognatesetReference"]
    judgements["id"] = [f"{prefix}-{index + 1}" for index in range(len(set_ids))]
    new_rows = {terms.COGNATES: judgements, terms.COGNATE_SETS: {"id": list(dict.fromkeys(set_ids))}}
    for component, table in kept.items():
        tables[component] = _append_rows(schema, component, table, new_rows[component])


def _describe_result_columns(schema: "pycldf.Wordlist", sets: CognateSets) -> None:
    """Add to the schema whatever it lacks of the CognateTable and of the columns that the result fills."""
    if terms.COGNATES not in schema:
        is_name_taken = any(table.url.string == "cognates.csv" for table in schema.tables)
        schema.add_component(terms.COGNATES, url="torchcog.csv" if is_name_taken else "cognates.csv")
    column_of_term = {
        "alignment": {"name": "Alignment", "propertyUrl": terms.TERMS_URL + "alignment", "separator": " "},
        terms.METHOD: {"name": terms.METHOD, "default": "expert"},
        "Confidence": {"name": "Confidence", "datatype": "string"},
    }
    if sets.parts:
        url = terms.TERMS_URL + "segmentSlice"
        column_of_term[terms.SLICE] = {"name": terms.SLICE, "propertyUrl": url, "separator": " "}
    if sets.codes.is_doubtful.any():
        column_of_term[terms.DOUBT] = terms.DOUBT_COLUMN
    for term, column in column_of_term.items():
        if (terms.COGNATES, term) not in schema and (terms.COGNATES, column["name"]) not in schema:
            schema.add_columns(terms.COGNATES, column)


def _without_earlier_result(schema: "pycldf.Wordlist", tables: dict[str, Table]) -> dict[str, Table]:
    """Return the CognateTable, and the CognatesetTable if there is one, without torchcog's rows."""
    judgements = tables.get(terms.COGNATES, Table([terms.METHOD], [[]]))
    set_ids = judgements.cells(schema[terms.COGNATES, "cognatesetReference"].name)
    is_stale = list(map(terms.is_torchcog_judgement, judgements.cells(terms.METHOD), set_ids))
    kept = {terms.COGNATES: judgements.take([row for row, stale in enumerate(is_stale) if not stale])}
    if terms.COGNATE_SETS in tables:
        set_table = tables[terms.COGNATE_SETS]
        stale_ids = set(compress(set_ids, is_stale))
        ids = set_table.cells(schema[terms.COGNATE_SETS, "id"].name)
        kept[terms.COGNATE_SETS] = set_table.take([i for i, id_ in enumerate(ids) if id_ not in stale_ids])
    return kept


def _word_judgements(sets: CognateSets, form_ids: Sequence[str], prefix: str) -> Iterator[Row]:
    """Yield a row of the CognateTable for each set of each word. The ids of the sets start with `prefix`.

    A word gets a confidence only if it is known to be where torchcog put it.
    """
    codes = sets.codes
    confidences = confidence_cells(sets)
    if sets.column is not None and sets.by_hand is None:
        log.warning(
            f"no confidence is published, since no {PROPOSED_SET} tells which words "
            f"of {sets.title} were moved"
        )
        confidences = [""] * len(confidences)
    set_numbers = codes.set_numbers().tolist()
    main_sets = codes.main_sets.tolist()
    for word, set_, doubt in zip(codes.words.tolist(), codes.sets.tolist(), codes.is_doubtful, strict=True):
        is_manual = sets.by_hand is not None and sets.by_hand[word]
        yield {
            "formReference": form_ids[word],
            "cognatesetReference": f"{prefix}-{set_numbers[set_]}",
            "alignment": sets.alignments[word] if set_ == main_sets[word] else "",
            terms.METHOD: terms.MANUAL_METHOD if is_manual else terms.TORCHCOG_METHOD,
            "Confidence": "" if is_manual else confidences[word],
            terms.SLICE: "",
            terms.DOUBT: "true" if doubt else "",
        }


def _morpheme_judgements(sets: CognateSets, form_ids: Sequence[str], prefix: str) -> Iterator[Row]:
    """Yield a row of the CognateTable for each coded morpheme, if the result has partial cognates."""
    if sets.parts is None:
        return
    morpheme_sets, word_of_morpheme = sets.parts
    slices = segment_slices(sets.wordlist)
    confidences = confidence_cells(morpheme_sets)
    for morpheme in np.flatnonzero(morpheme_sets.ids).tolist():
        is_manual = morpheme_sets.by_hand is not None and morpheme_sets.by_hand[morpheme]
        yield {
            "formReference": form_ids[word_of_morpheme[morpheme]],
            "cognatesetReference": f"{prefix}-part-{morpheme_sets.ids[morpheme]}",
            "alignment": morpheme_sets.alignments[morpheme],
            terms.METHOD: terms.TORCHCOG_PARTIAL_METHOD,
            "Confidence": "" if is_manual else confidences[morpheme],
            terms.SLICE: slices[morpheme],
            terms.DOUBT: "",
        }


def _append_rows(schema: "pycldf.Wordlist", component: str, table: Table, rows: NewRows) -> Table:
    """Return the component's table with the new `rows` below it.

    The schema is changed to drop any requirement or datatype that the new rows do not meet.
    """
    old = dict(table.items())
    new = {}
    for term, cells in rows.items():
        if any(cells):
            new[getattr(schema.get((component, term)), "name", term.title())] = cells
    columns = [column for column in schema[component].tableSchema.columns if not column.virtual]
    for column in columns:
        if column.name not in new:
            column.required = False
        elif column.datatype is not None and not is_valid_cell(column, max(new[column.name])):
            column.datatype = None
    old_blanks = [""] * len(table.columns[0])
    new_blanks = [""] * len(rows["id"])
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
