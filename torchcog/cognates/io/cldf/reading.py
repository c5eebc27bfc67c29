"""Reading a CLDF Wordlist, by joining its tables into one with a row per form."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cldf import terms
from torchcog.cognates.io.cldf.dataset import CldfDataset
from torchcog.cognates.io.layouts.long import LINEAGE_TITLES, read_built_table
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.sets.corrections import PROPOSED_SET, proposal_cells
from torchcog.cognates.io.sets.id_cells import as_one_id
from torchcog.cognates.io.sets.result_titles import IN_SOURCE_SUFFIX
from torchcog.cognates.io.tables.header import SourceTable
from torchcog.cognates.io.tables.notices import report_spreadsheet_errors
from torchcog.cognates.io.tables.titles import check_named_columns
from torchcog.core.errors import UserError

Columns = dict[str, Sequence[str]]  # the cells under each title

# The titles that columns get in the joined table, by CLDF property or by name.
FORM_TITLES = {"id": "FORM_ID", "form": "FORM", "segments": "TOKENS", "value": "VALUE", "source": "SOURCE"}
FORM_TITLES |= {"languageReference": "LANGUAGE_ID", "parameterReference": "PARAMETER_ID"}
FORM_TITLES |= {"cognatesetReference": "COGNATESET_ID"}
LANGUAGE_TITLES = {term: term.upper() for term in ("glottocode", "iso639P3code", "macroarea")}
LANGUAGE_TITLES |= {"latitude": "LATITUDE", "longitude": "LONGITUDE", "Family": "FAMILY"}
CONCEPT_TITLES = {"concepticonReference": "CONCEPTICON_ID", "Concepticon_Gloss": "CONCEPTICON_GLOSS"}
# These titles come from CLDF's properties, and so beat any other title of the same meaning.
DECLARED_TITLES = {"form": "FORM", "tokens": "TOKENS", "cognates": "COGNATESET_ID"}


def read_cldf(path: Path, reading: Reading) -> WordList:
    """Return the words of the dataset whose metadata file or folder is `path`.

    The list's table has ID, DOCULECT, CONCEPT, FORM, TOKENS, LOAN and FORM_ID. Then come the other columns of
    the forms, languages and concepts that are not empty, and last the cognate sets.
    """
    dataset = CldfDataset(_find_metadata(path) if path.is_dir() else path)
    rows = dataset.read(terms.FORMS)
    if rows is None or not rows.numbers:
        raise UserError(f"{path}: has no forms; give a dataset that holds words")
    forms = _retitled(dataset, rows, terms.FORMS, FORM_TITLES)
    if absent := {"FORM_ID", "FORM", "LANGUAGE_ID", "PARAMETER_ID"} - forms.keys():
        raise UserError(f"{rows.source}: lacks the column for {min(absent)}; check it with `cldf validate`")
    doculects, language_columns = _join(dataset, terms.LANGUAGES, forms["LANGUAGE_ID"], LANGUAGE_TITLES)
    concepts, concept_columns = _join(dataset, terms.CONCEPTS, forms["PARAMETER_ID"], CONCEPT_TITLES)
    borrowings = dataset.read(terms.BORROWINGS)
    loan_ids = set(dataset.cells(borrowings, terms.BORROWINGS, "targetFormReference") if borrowings else ())

    form_ids = forms.pop("FORM_ID")
    blanks = [""] * len(form_ids)
    loan_marks = zip(form_ids, forms.pop("LOAN", blanks), strict=True)
    # The ASJP database has its forms in ASJP's code, from which its IPA segments are derived with a loss.
    is_asjp_database = LINEAGE_TITLES["wals"] in language_columns
    if is_asjp_database and reading.transcription != "ipa" and not reading.profile:
        reading = replace(reading, transcription="asjp")
        forms["TOKENS" + IN_SOURCE_SUFFIX] = forms.pop("TOKENS", blanks)
    columns: Columns = {
        "ID": list(map(str, range(1, len(form_ids) + 1))),
        "DOCULECT": doculects,
        "CONCEPT": concepts,
        "FORM": forms.pop("FORM"),
        "TOKENS": forms.pop("TOKENS", blanks),
        "LOAN": ["1" if form_id in loan_ids else mark for form_id, mark in loan_marks],
        "FORM_ID": form_ids,
    }
    cognate_columns = _cognate_columns(dataset, form_ids)
    used_keys = set(map(title_key, [*columns, *cognate_columns]))
    for title, cells in [*forms.items(), *language_columns.items(), *concept_columns.items()]:
        while title_key(title) in used_keys:
            title += IN_SOURCE_SUFFIX
        if any(cells):
            columns[title] = cells
            used_keys.add(title_key(title))

    table = Table.of((columns | cognate_columns).items())
    check_named_columns(table.titles, reading, str(path))
    report_spreadsheet_errors(rows.source, rows.numbers, rows.table)
    wordlist = read_built_table(rows._replace(table=table), reading, DECLARED_TITLES)
    return wordlist.with_origin(files=[dataset.metadata, *dataset.files()], cldf=dataset.metadata.absolute())


def _find_metadata(folder: Path) -> Path:
    """Return the one CLDF metadata file in the folder or in its subfolder cldf/."""
    files = [*folder.glob("*metadata.json"), *folder.glob("cldf/*-metadata.json")]
    # A Lexibank repository also has a metadata.json that is not CLDF.
    files = [file for file in files if file.name != "metadata.json"] or files
    if len(files) != 1:
        raise UserError(f"{folder}: a folder with {len(files)} CLDF metadata files; name the file to read")
    return files[0]


def _retitled(
    dataset: CldfDataset, rows: SourceTable, component: str, title_of_term: dict[str, str]
) -> Columns:
    """Return a component's columns under their titles in the joined table.

    The columns in `title_of_term` come first. The others keep their names, after the component's prefix.
    """
    title_of_name = {dataset.column_name(component, term): title for term, title in title_of_term.items()}
    columns = {title_of_name[name]: cells for name, cells in rows.table.items() if name in title_of_name}
    for name, cells in rows.table.items():
        if name not in title_of_name:
            title = terms.TITLE_PREFIXES[component] + name.upper()
            while title in columns:
                title += IN_SOURCE_SUFFIX
            columns[title] = cells
    return columns


def _join(
    dataset: CldfDataset, component: str, references: Sequence[str], title_of_term: dict[str, str]
) -> tuple[Sequence[str], Columns]:
    """Look up each form's language or concept, whose id is in `references`, in that component's table.

    Returns its name and the table's other columns, each with a cell per form. A name that is blank is
    replaced by the id, and one that recurs is followed by it.
    """
    rows = dataset.read(component)
    if rows is None:
        return references, {}
    columns = _retitled(dataset, rows, component, title_of_term | {"id": "id", "name": "name"})
    ids = columns.pop("id", [""] * len(rows.numbers))
    names = columns.pop("name", ids)
    n_uses = Counter(map(name_key, names))
    name_of_id = {}
    for id_, name in zip(ids, names, strict=True):
        if name.strip():
            name_of_id[id_] = name if n_uses[name_key(name)] == 1 else f"{name} ({id_})"
    for title, cells in columns.items():
        cell_of_id = dict(zip(ids, cells, strict=True))
        columns[title] = [cell_of_id.get(id_, "") for id_ in references]
    return [name_of_id.get(id_, id_) for id_ in references], columns


def _cognate_columns(dataset: CldfDataset, form_ids: Sequence[str]) -> Columns:
    """Return the CognateTable as columns with a cell for each of the `form_ids`.

    The experts' sets go to COGNATESET_ID, and an earlier result of torchcog to AUTOCOGID and the columns
    beside it. A cell lists all of a word's sets, with ? after a doubtful one.
    """
    rows = dataset.read(terms.COGNATES)
    if rows is None:
        return {}
    judged_forms = dataset.cells(rows, terms.COGNATES, "formReference")
    set_ids = dataset.cells(rows, terms.COGNATES, "cognatesetReference")
    alignments = dataset.cells(rows, terms.COGNATES, "alignment")
    methods = rows.table.cells(terms.METHOD)
    slices = rows.table.cells(terms.SLICE, "Morpheme_Index")
    # By form id, the rows that judge the form, in the order of its morphemes.
    expert_rows: dict[str, list[int]] = defaultdict(list)
    result_rows: dict[str, list[int]] = defaultdict(list)
    partial_rows: dict[str, list[int]] = defaultdict(list)
    for row in sorted(range(len(judged_forms)), key=lambda row: _first_number(slices[row])):
        if methods[row] == terms.TORCHCOG_PARTIAL_METHOD:
            partial_rows[judged_forms[row]].append(row)
        elif terms.is_torchcog_judgement(methods[row], set_ids[row]):
            result_rows[judged_forms[row]].append(row)
        else:
            expert_rows[judged_forms[row]].append(row)

    def by_form(rows_of_form: dict[str, list[int]], cells: Sequence[str], separator: str = " ") -> list[str]:
        """Return, for each form, the cells of its rows joined into one."""
        cells_of_forms = ((cells[row] for row in rows_of_form.get(id_, ())) for id_ in form_ids)
        return [separator.join(filter(None, form_cells)) for form_cells in cells_of_forms]

    doubts = ["?" if cell.lower() in ("true", "1", "yes") else "" for cell in rows.table.cells(terms.DOUBT)]
    labels = [as_one_id(set_id) + doubt for set_id, doubt in zip(set_ids, doubts, strict=True)]
    numbers = [label.rpartition("-")[2] for label in labels]  # torchcog's ids look like torchcog-12
    columns: Columns = {
        "COGNATESET_ID": by_form(expert_rows, labels),
        "ALIGNMENT": by_form(expert_rows, alignments, " + "),
    }
    if result_rows:
        result_labels = [cell or "0" for cell in by_form(result_rows, numbers)]
        columns["AUTOCOGID"] = result_labels
        columns["AUTOALIGNMENT"] = by_form(result_rows, alignments)
        columns["AUTOCONFIDENCE"] = by_form(result_rows, rows.table.cells("Confidence"))
        is_manual = [terms.MANUAL_METHOD in cell for cell in by_form(result_rows, methods)]
        columns[PROPOSED_SET] = _proposals(result_labels, is_manual, [id_ in expert_rows for id_ in form_ids])
    if partial_rows:
        columns["AUTOCOGIDS"] = by_form(partial_rows, numbers)
    return {title: cells for title, cells in columns.items() if any(cells) or title.startswith("AUTO")}


def _proposals(labels: list[str], is_manual: list[bool], is_expert_coded: list[bool]) -> list[str]:
    """Rebuild a result's column PROPOSED_SET from each word's cognate ids and method.

    If the manual words are just those that experts have coded, the run kept them. Otherwise they were moved
    afterwards, from sets that are no longer known.
    """
    if is_manual == is_expert_coded:
        return proposal_cells(labels, is_manual)
    return ["" if manual else label for label, manual in zip(labels, is_manual, strict=True)]


def _first_number(cell: str) -> int:
    digits = re.search(r"\d{1,9}", cell)
    return int(digits[0]) if digits else 0
