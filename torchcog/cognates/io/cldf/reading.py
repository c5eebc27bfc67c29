"""A CLDF Wordlist as one table with a row per form."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cldf.dataset import (
    BORROWINGS,
    COGNATES,
    CONCEPTS,
    DOUBT,
    FORMS,
    LANGUAGES,
    MANUAL_METHOD,
    METHOD,
    OWN_PARTIAL_METHOD,
    Dataset,
    is_our_judgement,
)
from torchcog.cognates.io.columns import IN_SOURCE, Rows, check_named
from torchcog.cognates.io.corrections import PROPOSED, proposal_cells
from torchcog.cognates.io.id_cells import as_one_id
from torchcog.cognates.io.notices import name_spreadsheet_errors
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.table import LINEAGE_TITLES, read_built_table
from torchcog.core.errors import UserError

Columns = dict[str, Sequence[str]]

# The titles that CLDF's properties get. Other columns keep their names, after their table's prefix.
FORM_TITLES = {"id": "FORM_ID", "form": "FORM", "segments": "TOKENS", "value": "VALUE", "source": "SOURCE"}
FORM_TITLES |= {"languageReference": "LANGUAGE_ID", "parameterReference": "PARAMETER_ID"}
FORM_TITLES |= {"cognatesetReference": "COGNATESET_ID"}
LANGUAGE_TITLES = {term: term.upper() for term in ("glottocode", "iso639P3code", "macroarea")}
LANGUAGE_TITLES |= {"latitude": "LATITUDE", "longitude": "LONGITUDE", "Family": "FAMILY"}
CONCEPT_TITLES = {"concepticonReference": "CONCEPTICON_ID", "Concepticon_Gloss": "CONCEPTICON_GLOSS"}
# These come from CLDF's properties, and so beat any other title of the same meaning.
DECLARED = {"form": "FORM", "tokens": "TOKENS", "cognates": "COGNATESET_ID"}
LANGUAGE_PREFIX, CONCEPT_PREFIX = "LANGUAGE_", "PARAMETER_"


def is_cldf(path: Path) -> bool:
    return path.suffix.lower() == ".json" or path.is_dir()


def read_cldf(path: Path, reading: Reading) -> WordList:
    dataset = Dataset(_metadata_in(path) if path.is_dir() else path)
    forms = dataset.read(FORMS)
    if forms is None or not forms.numbers:
        raise UserError(f"{path}: has no forms; give a dataset that holds words")
    own = _retitled(dataset, forms, FORMS, FORM_TITLES, "")
    if absent := {"FORM_ID", "FORM", "LANGUAGE_ID", "PARAMETER_ID"} - own.keys():
        raise UserError(f"{forms.source}: lacks the column for {min(absent)}; check it with `cldf validate`")
    ids, blank = own["FORM_ID"], [""] * len(forms.numbers)
    doculects, of_languages = _joined(
        dataset, LANGUAGES, own["LANGUAGE_ID"], LANGUAGE_TITLES, LANGUAGE_PREFIX
    )
    concepts, of_concepts = _joined(dataset, CONCEPTS, own["PARAMETER_ID"], CONCEPT_TITLES, CONCEPT_PREFIX)
    borrowings = dataset.read(BORROWINGS)
    borrowed = set(dataset.cells(borrowings, BORROWINGS, "targetFormReference")) if borrowings else set()
    # The ASJP database has its own code in the forms, from which its segments are derived with a loss.
    is_asjp = (
        LINEAGE_TITLES["wals"] in of_languages and reading.transcription != "ipa" and not reading.profile
    )
    if is_asjp:
        reading = replace(reading, transcription="asjp")
        own["TOKENS" + IN_SOURCE] = own.pop("TOKENS", blank)
    flags = zip(ids, own.pop("LOAN", blank), strict=True)

    columns: Columns = {
        "ID": list(map(str, range(1, len(ids) + 1))),
        "DOCULECT": doculects,
        "CONCEPT": concepts,
        "FORM": own.pop("FORM"),
        "TOKENS": own.pop("TOKENS", blank),
        "LOAN": ["1" if id_ in borrowed else flag for id_, flag in flags],
        "FORM_ID": own.pop("FORM_ID"),
    }
    judged = _judgements(dataset, ids)
    taken = set(map(title_key, [*columns, *judged]))
    for title, cells in [*own.items(), *of_languages.items(), *of_concepts.items()]:
        while title_key(title) in taken:
            title += IN_SOURCE
        if any(cells):
            columns[title] = cells
            taken.add(title_key(title))
    table = Table.of((columns | judged).items())
    check_named(table.titles, reading, str(path))
    name_spreadsheet_errors(forms.source, forms.numbers, forms.table)
    wordlist = read_built_table(Rows(forms.source, forms.numbers, table), reading, DECLARED)
    files = [dataset.metadata, *dataset.files()]
    return replace(wordlist, origin=wordlist.origin._replace(files=files, cldf=dataset.metadata.absolute()))


def _metadata_in(folder: Path) -> Path:
    found = [*folder.glob("*metadata.json"), *folder.glob("cldf/*-metadata.json")]
    found = [file for file in found if file.name != "metadata.json"] or found  # Lexibank has one of its own
    if len(found) != 1:
        raise UserError(f"{folder}: a folder with {len(found)} CLDF metadata files; name the file to read")
    return found[0]


def _retitled(dataset: Dataset, rows: Rows, component: str, titles: dict[str, str], prefix: str) -> Columns:
    known = {dataset.title(component, term): title for term, title in titles.items()}
    columns: Columns = {known[name]: cells for name, cells in rows.table.items() if name in known}
    for name, cells in rows.table.items():
        if name not in known:
            title = prefix + name.upper()
            while title in columns:
                title += IN_SOURCE
            columns[title] = cells
    return columns


def _joined(
    dataset: Dataset, component: str, references: Sequence[str], titles: dict[str, str], prefix: str
) -> tuple[Sequence[str], Columns]:
    """For each form, the name of its language or concept, and the other columns of that table."""
    rows = dataset.read(component)
    if rows is None:
        return references, {}
    columns = _retitled(dataset, rows, component, titles | {"id": "id", "name": "name"}, prefix)
    ids = columns.pop("id", [""] * len(rows.numbers))
    names = columns.pop("name", ids)
    uses = Counter(map(name_key, names))
    name_of = {
        id_: name if uses[name_key(name)] == 1 else f"{name} ({id_})"
        for id_, name in zip(ids, names, strict=True)
        if name.strip()
    }
    lookups = {title: dict(zip(ids, cells, strict=True)) for title, cells in columns.items()}
    return [name_of.get(id_, id_) for id_ in references], {
        title: [cell_of.get(id_, "") for id_ in references] for title, cell_of in lookups.items()
    }


def _judgements(dataset: Dataset, form_ids: Sequence[str]) -> Columns:
    """The experts' sets, and an earlier result. A word has all its sets in its cell, with ? for a doubt."""
    rows = dataset.read(COGNATES)
    if rows is None:
        return {}
    forms = dataset.cells(rows, COGNATES, "formReference")
    sets = dataset.cells(rows, COGNATES, "cognatesetReference")
    alignments = dataset.cells(rows, COGNATES, "alignment")
    methods = rows.table.cells(METHOD)
    slices = rows.table.cells("Segment_Slice", "Morpheme_Index")
    experts: dict[str, list[int]] = defaultdict(list)
    ours: dict[str, list[int]] = defaultdict(list)
    our_parts: dict[str, list[int]] = defaultdict(list)
    for row in sorted(range(len(forms)), key=lambda row: _first_number(slices[row])):
        if methods[row] == OWN_PARTIAL_METHOD:
            our_parts[forms[row]].append(row)
        else:
            (ours if is_our_judgement(methods[row], sets[row]) else experts)[forms[row]].append(row)

    def column(judged: dict[str, list[int]], cells: Sequence[str], separator: str = " ") -> list[str]:
        return [separator.join(filter(None, (cells[row] for row in judged.get(id_, ())))) for id_ in form_ids]

    doubts = ["?" * (cell.lower() in ("true", "1", "yes")) for cell in rows.table.cells(DOUBT)]
    labels = [as_one_id(label) + doubt for label, doubt in zip(sets, doubts, strict=True)]
    numbers = [label.rpartition("-")[2] for label in labels]
    columns: Columns = {
        "COGNATESET_ID": column(experts, labels),
        "ALIGNMENT": column(experts, alignments, " + "),
    }
    if ours:
        our_sets = [cell or "0" for cell in column(ours, numbers)]
        columns["AUTOCOGID"] = our_sets
        columns["AUTOALIGNMENT"] = column(ours, alignments)
        columns["AUTOCONFIDENCE"] = column(ours, rows.table.cells("Confidence"))
        is_manual = [MANUAL_METHOD in cell for cell in column(ours, methods)]
        is_expert = [id_ in experts for id_ in form_ids]
        columns[PROPOSED] = _proposals(our_sets, is_manual, is_expert)
    if our_parts:
        columns["AUTOCOGIDS"] = column(our_parts, numbers)
    return {title: cells for title, cells in columns.items() if any(cells) or title.startswith("AUTO")}


def _proposals(labels: list[str], is_manual: list[bool], is_expert: list[bool]) -> list[str]:
    """The record of a result. Its manual words were kept if they are just those that experts have coded."""
    if is_manual == is_expert:
        return proposal_cells(labels, is_manual)
    return ["" if manual else label for label, manual in zip(labels, is_manual, strict=True)]


def _first_number(cell: str) -> int:
    found = re.search(r"\d{1,9}", cell)
    return int(found[0]) if found else 0
