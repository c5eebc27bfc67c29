"""Building a CLDF Wordlist from a table with a row per word.

The table's columns start out in a dictionary called `unplaced`. Each step removes those that it finds a place
for in CLDF, and the rest go to the FormTable as they are, so that nothing is lost.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.morphemes import morpheme_spans
from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cldf import terms
from torchcog.cognates.io.cldf.bibliography import write_sources
from torchcog.cognates.io.exports.safe_names import ascii_labels, distinct_titles
from torchcog.cognates.io.sets.id_cells import LOAN_ID, as_one_id
from torchcog.cognates.io.sets.result_titles import companion_columns
from torchcog.cognates.io.sets.stored_sets import expert_sets, parts_of
from torchcog.core.progress import log

if TYPE_CHECKING:
    import csvw
    import pycldf

Columns = dict[str, Sequence[str]]  # the cells under each title

# The columns of CLDF that a user's columns may fill, by the `title_key` of the user's.
LANGUAGE_COLUMNS = {name.lower(): name for name in ("Glottocode", "ISO639P3code", "Macroarea", "Family")}
LANGUAGE_COLUMNS |= {"glottolog": "Glottocode", "iso": "ISO639P3code", "isocode": "ISO639P3code"}
LANGUAGE_COLUMNS |= {"latitude": "Latitude", "longitude": "Longitude"}
CONCEPT_COLUMNS = {"concepticonid": "Concepticon_ID", "concepticongloss": "Concepticon_Gloss"}


def build_dataset(
    sets: CognateSets, folder: Path, bibliographies: list[Path]
) -> tuple["pycldf.Wordlist", dict[str, Table], Sequence[str]]:
    """Return the schema, the tables by component, and each word's form id for the word list of the `sets`.

    The CognateTable holds only the experts' sets. Of the files, only sources.bib is written to `folder`, with
    the entries of the BibTeX files `bibliographies`.
    """
    import pycldf  # slow to import

    wordlist = sets.wordlist
    schema = pycldf.Wordlist.in_dir(folder)
    schema.add_component(terms.LANGUAGES)
    concepticon = {"name": "Concepticon_ID", "propertyUrl": terms.TERMS_URL + "concepticonReference"}
    schema.add_component(terms.CONCEPTS, concepticon)
    placed = [*map(wordlist.origin.columns.get, ("doculect", "concept", "tokens", "single_form"))]
    placed += sets.result_columns
    titles = distinct_titles(wordlist.table.titles)
    unplaced = {title: wordlist.table.columns[i] for i, title in enumerate(titles) if i not in placed}

    blanks = [""] * len(wordlist)
    typed_ids = _take_form_ids(wordlist.table, unplaced) or blanks
    form_ids = _unique_ids(typed_ids)
    languages, language_ids = _build_entity_table(schema, terms.LANGUAGES, wordlist, unplaced)
    concepts, concept_ids = _build_entity_table(schema, terms.CONCEPTS, wordlist, unplaced)
    tables = {terms.LANGUAGES: languages, terms.CONCEPTS: concepts}
    forms: Columns = {
        "ID": form_ids,
        "Language_ID": language_ids,
        "Parameter_ID": concept_ids,
        "Form": _take_forms(wordlist, unplaced),
        "Segments": list(map(" ".join, wordlist.segments)),
        "Comment": _take(unplaced, "COMMENT") or blanks,
        "Source": _take_sources(schema, unplaced, bibliographies) or blanks,
    }
    if any(typed and typed != form_id for typed, form_id in zip(typed_ids, form_ids, strict=True)):
        unplaced["Local_ID"] = typed_ids

    expert = expert_sets(sets) if sets.is_result else sets
    if expert is not None:
        set_ids = _set_ids(expert.codes, concept_ids)
        aligned_in, _ = companion_columns(wordlist.table, expert.column)
        judgements = _expert_judgements(expert, form_ids, set_ids, expert is sets or aligned_in is not None)
        schema.add_component(terms.COGNATES, terms.METHOD)
        if terms.DOUBT in judgements:
            schema.add_columns(terms.COGNATES, terms.DOUBT_COLUMN)
        tables[terms.COGNATES] = _fit_to_schema(schema, terms.COGNATES, judgements)
        if _can_restore_cells(expert, set_ids):
            _take(unplaced, expert.title)
    _mark_loans(sets, unplaced)

    other_titles = distinct_titles([*forms, *unplaced])[len(forms) :]
    forms.update(zip(other_titles, unplaced.values(), strict=True))
    tables[terms.FORMS] = _fit_to_schema(schema, terms.FORMS, forms)
    return schema, tables, form_ids


def segment_slices(wordlist: WordList) -> list[str]:
    """Return each morpheme's range of segments as CLDF writes it, such as 1:3, or "" for an empty word."""
    spans_of_words = map(morpheme_spans, wordlist.segments)
    slices = ([f"{span.start + 1}:{span.stop}" for span in spans] or [""] for spans in spans_of_words)
    return list(chain.from_iterable(slices))


def is_valid_cell(column: "csvw.Column", cell: str) -> bool:
    """Whether a column of the schema accepts the cell."""
    try:
        column.read(cell)
    except ValueError:
        return False
    return True


def _take(unplaced: Columns, title: str) -> Sequence[str] | None:
    """Remove and return the column with this title in any spelling, if there is one."""
    return next((unplaced.pop(typed) for typed in unplaced if title_key(typed) == title_key(title)), None)


def _take_form_ids(table: Table, unplaced: Columns) -> Sequence[str] | None:
    """Take the column FORM_ID, or else ID."""
    if table.find("FORM_ID") is None:
        return _take(unplaced, "ID")
    ids = list(table.cells("ID"))
    if ids == list(map(str, range(1, len(ids) + 1))):
        _take(unplaced, "ID")  # these are the row numbers that reading a dataset added
    return _take(unplaced, "FORM_ID")


def _take_forms(wordlist: WordList, unplaced: Columns) -> Sequence[str]:
    """Take the column FORM if it has one form a row, even beside IPA. Otherwise return the forms as read."""
    if "single_form" in wordlist.origin.columns:
        return wordlist.spellings
    forms = _take(unplaced, "FORM")
    if forms is not None and list(unplaced.get("IPA", ())) == list(forms):  # the copy that LingPy needed
        del unplaced["IPA"]
    return forms or wordlist.spellings


def _unique_ids(typed_ids: Sequence[str]) -> list[str]:
    """Return the ids as they were typed, with an unused number for each that is blank or repeated."""
    taken = set(map(str.strip, typed_ids))
    unused = (id_ for id_ in map(str, count(1)) if id_ not in taken)
    seen = {""}
    ids = []
    for id_ in map(str.strip, typed_ids):
        ids.append(next(unused) if id_ in seen else id_)
        seen.add(id_)
    return ids


def _build_entity_table(
    schema: "pycldf.Wordlist", component: str, wordlist: WordList, unplaced: Columns
) -> tuple[Table, list[str]]:
    """Return the table of languages or of concepts, and for each word the ID of its row there.

    An entity is one language or concept. A column moves here from `unplaced` if its title says that it
    describes such entities, and it has one valid value for each.
    """
    is_language = component == terms.LANGUAGES
    names = wordlist.doculect_names if is_language else wordlist.concept_names
    entities = (wordlist.doculect_ids if is_language else wordlist.concept_ids).tolist()  # -1 for none
    cldf_names = LANGUAGE_COLUMNS if is_language else CONCEPT_COLUMNS
    prefix = terms.TITLE_PREFIXES[component]
    columns: Columns = {"Name": names}
    for title, cells in list(unplaced.items()):
        without_prefix = title[len(prefix) :] if title.upper().startswith(prefix) else ""
        name = cldf_names.get(title_key(title), without_prefix)
        if not name or title_key(name) in map(title_key, columns):
            continue
        pairs = {(entity, cell.strip()) for entity, cell in zip(entities, cells, strict=True) if cell.strip()}
        value_of = dict(pairs)
        is_consistent = len(value_of) == len(pairs) and -1 not in value_of
        column = schema.get((component, name))
        is_valid = name == "ID" or column is None or all(is_valid_cell(column, value) for _, value in pairs)
        if title_key(name) == "id":
            name = "ID"
            is_valid = is_valid and len(set(value_of.values())) == len(names)
        if is_consistent and is_valid:
            columns[name] = [value_of.get(entity, "") for entity in range(len(names))]
            del unplaced[title]
        elif title_key(title) in cldf_names:
            log.warning(
                f"{title} stays with the forms: it lacks one valid value for each row of the {component}"
            )
    ids = [*columns.setdefault("ID", ascii_labels(names)), ""]  # -1 picks the blank
    return _fit_to_schema(schema, component, columns), [ids[entity] for entity in entities]


def _take_sources(schema: "pycldf.Wordlist", unplaced: Columns, bibliographies: list[Path]) -> list[str]:
    """Return the column SOURCE as references, or [] without one. It stays unplaced if they differ from it."""
    title = next((title for title in unplaced if title_key(title) in ("source", "sources")), "")
    references = write_sources(schema, unplaced.get(title, []), bibliographies)
    if title and references == list(unplaced[title]):
        del unplaced[title]
    return references


def _expert_judgements(
    sets: CognateSets, form_ids: list[str], set_ids: list[str], is_aligned: bool
) -> Columns:
    """Return the columns of the CognateTable, with a row for each set of each word or morpheme.

    `set_ids` has the id of each set of the codes. The alignments are left blank unless `is_aligned`.
    """
    codes = sets.codes
    words = codes.words.tolist()
    columns: Columns = {
        "ID": list(map(str, range(1, len(words) + 1))),
        "Form_ID": [form_ids[word] for word in words],
        "Cognateset_ID": [set_ids[set_] for set_ in codes.sets.tolist()],
        terms.METHOD: ["expert"] * len(words),
    }
    if codes.is_doubtful.any():
        columns[terms.DOUBT] = np.where(codes.is_doubtful, "true", "false").tolist()
    if codes.morphemes is None:
        # A word is aligned only with its main set.
        rows = zip(words, (codes.sets == codes.main_sets[codes.words]) & is_aligned, strict=True)
        columns["Alignment"] = [sets.alignments[word] if is_shown else "" for word, is_shown in rows]
    elif (parts := parts_of(sets)) is not None:
        # A word's ids are matched to its morphemes only if it has as many of each. Else -1 picks a blank.
        first_morphemes = parts.owners.searchsorted(codes.words)
        ids_fit = np.bincount(parts.owners, parts.sets.ids)[codes.words] > 0
        morphemes = np.where(ids_fit, first_morphemes + codes.morphemes, -1).tolist()
        slices = [*segment_slices(sets.wordlist), ""]
        alignments = [*parts.sets.alignments, ""] if is_aligned else [""] * len(slices)
        columns[terms.SLICE] = [slices[morpheme] for morpheme in morphemes]
        columns["Alignment"] = [alignments[morpheme] for morpheme in morphemes]
    return columns


def _set_ids(codes: Codes, concept_ids: list[str]) -> list[str]:
    """Return a distinct id for each set: its label, after its concept's id if other sets have that label."""
    n_sets = Counter(codes.labels)
    _, first_judgements = np.unique(codes.sets, return_index=True)
    sets = zip(codes.labels, codes.words[first_judgements].tolist(), strict=True)
    ids = (label if n_sets[label] == 1 else f"{concept_ids[word]}-{label}" for label, word in sets)
    return distinct_titles(map(as_one_id, ids), key=str)


def _can_restore_cells(sets: CognateSets, set_ids: list[str]) -> bool:
    """Whether reading the CognateTable gives back the column of cognate ids exactly as it was typed."""
    cells = [""] * len(sets.ids)
    codes = sets.codes
    for word, set_, doubt in zip(codes.words.tolist(), codes.sets.tolist(), codes.is_doubtful, strict=True):
        cells[word] = f"{cells[word]} {set_ids[set_]}{'?' if doubt else ''}".lstrip()
    return cells == sets.labels


def _mark_loans(sets: CognateSets, unplaced: Columns) -> None:
    """Fill the column LOAN where only a negative cognate id marks a loan, which in CLDF it does not."""
    wordlist = sets.wordlist
    is_loan = np.zeros(len(wordlist), bool)
    # A new result has no negative ids, but the list's codes may. In a benchmark they are plain labels.
    list_codes = None if wordlist.origin.as_published else wordlist.codes
    for codes in (each.whole_words for each in (sets.codes, list_codes) if each is not None):
        loan_sets = [set_ for set_, label in enumerate(codes.labels) if LOAN_ID.fullmatch(label)]
        is_loan[codes.words[np.isin(codes.sets, loan_sets)]] = True
    is_unmarked = is_loan & ~wordlist.loans
    if is_unmarked.any():
        marks = _take(unplaced, "LOAN") or np.where(wordlist.loans, "1", "0")
        unplaced["Loan"] = np.where(is_unmarked, "1", np.array(marks, object)).tolist()


def _fit_to_schema(schema: "pycldf.Wordlist", component: str, columns: Columns) -> Table:
    """Return the columns as the component's table, in the schema's order and with blanks for the others.

    The schema gains the columns that it lacks, and drops any requirement that the rows do not meet.
    """
    described = {column.name for column in schema[component].tableSchema.columns}
    schema.add_columns(component, *(name for name in columns if name not in described))
    descriptions = schema[component].tableSchema.columns
    for column in descriptions:
        column.required = column.required and all(columns.get(column.name, [""]))
    if not all(map(terms.VALID_ID.fullmatch, columns["ID"])):
        schema[component, "id"].datatype = None
    blanks = [""] * len(columns["ID"])
    return Table.of((column.name, columns.get(column.name, blanks)) for column in descriptions)
