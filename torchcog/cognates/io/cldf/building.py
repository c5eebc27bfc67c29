"""A table with a row per word, taken apart into the tables of a CLDF Wordlist."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.coding import Coding
from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cldf.dataset import (
    COGNATES,
    CONCEPTS,
    DOUBT,
    DOUBT_COLUMN,
    FORMS,
    LANGUAGES,
    METHOD,
    TERMS,
    accepts,
    slices_of_morphemes,
)
from torchcog.cognates.io.cldf.reading import CONCEPT_PREFIX, LANGUAGE_PREFIX
from torchcog.cognates.io.columns import alignment_column
from torchcog.cognates.io.id_cells import as_one_id
from torchcog.cognates.io.labels import ascii_labels, distinct_titles
from torchcog.cognates.io.results import expert_coding, parts_of, result_columns
from torchcog.core.errors import UserError
from torchcog.core.progress import log, some_of
from torchcog.core.text import SAVE_AS_UNICODE, read_lines

Columns = dict[str, Sequence[str]]

# The columns of CLDF that a user's columns may fill, by `title_key`.
LANGUAGE_FACTS = {name.lower(): name for name in ("Glottocode", "ISO639P3code", "Macroarea", "Family")}
LANGUAGE_FACTS |= {"glottolog": "Glottocode", "iso": "ISO639P3code", "isocode": "ISO639P3code"}
LANGUAGE_FACTS |= {"latitude": "Latitude", "longitude": "Longitude"}
CONCEPT_FACTS = {"concepticonid": "Concepticon_ID", "concepticongloss": "Concepticon_Gloss"}
_ID = re.compile(r"[a-zA-Z0-9_-]+")
# BibTeX counts even escaped braces, so those are spelled out.
_TEX_NAMES = {"\\": "backslash", "{": "braceleft", "}": "braceright", "~": "asciitilde", "^": "asciicircum"}
_TEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"} | {sign: f"\\text{name}{{}}" for sign, name in _TEX_NAMES.items()}
)
_REFERENCE = re.compile(r"([^\[\]]+?)\s*(\[[^\[\]]*\])?")  # key[pages]


def build_dataset(
    wordlist: WordList, coding: Coding, metadata: Path, bibliography: Path | None
) -> tuple[Any, dict[str, Table], Sequence[str]]:
    """The schema, its tables, and each word's form id. A column that CLDF has no place for stays as it is."""
    import pycldf  # slow to import

    schema = pycldf.Wordlist.in_dir(metadata.parent)
    schema.add_component(LANGUAGES)
    concepticon = {"name": "Concepticon_ID", "propertyUrl": TERMS + "concepticonReference"}
    schema.add_component(CONCEPTS, concepticon)
    table, found = wordlist.table, wordlist.origin.columns
    used = {found.get(meaning) for meaning in ("doculect", "concept", "tokens", "single_form")}
    used |= set(result_columns(coding))
    titles = distinct_titles(table.titles)
    spare = {title: table.columns[index] for index, title in enumerate(titles) if index not in used}

    id_title = "FORM_ID" if table.find("FORM_ID") is not None else "ID"
    typed_ids = _take(spare, id_title) or [""] * len(wordlist)
    if id_title != "ID" and list(table.cells("ID")) == list(map(str, range(1, len(wordlist) + 1))):
        _take(spare, "ID")  # the row numbers that reading a dataset added
    form_ids = _unique_ids(typed_ids)
    languages, language_ids = _entities(
        schema,
        LANGUAGES,
        wordlist.doculect_names,
        wordlist.doculect_ids,
        spare,
        LANGUAGE_FACTS,
        LANGUAGE_PREFIX,
    )
    concepts, concept_ids = _entities(
        schema, CONCEPTS, wordlist.concept_names, wordlist.concept_ids, spare, CONCEPT_FACTS, CONCEPT_PREFIX
    )
    forms: Columns = {
        "ID": form_ids,
        "Language_ID": language_ids,
        "Parameter_ID": concept_ids,
        "Form": _forms(wordlist, spare),
        "Segments": list(map(" ".join, wordlist.segments)),
        "Comment": _take(spare, "COMMENT") or [""] * len(wordlist),
        "Source": _references(schema, spare, bibliography) or [""] * len(wordlist),
    }
    if any(typed and typed != id_ for typed, id_ in zip(typed_ids, form_ids, strict=True)):
        spare["Local_ID"] = typed_ids
    tables = {LANGUAGES: languages, CONCEPTS: concepts}
    expert = expert_coding(coding) if coding.is_result else coding
    if expert is not None:
        schema.add_component(COGNATES, METHOD)
        if expert.codes.is_doubtful.any():
            schema.add_columns(COGNATES, DOUBT_COLUMN)
        has_alignments = expert.column is not None and alignment_column(table, expert.column) is not None
        set_names = _set_names(expert.codes, concept_ids)
        judgements = _judgements(expert, form_ids, set_names, expert is coding or has_alignments)
        tables[COGNATES] = _completed(schema, COGNATES, judgements)
        if _holds_only(expert, set_names):
            _take(spare, expert.title)
    names = distinct_titles([*forms, *spare])[len(forms) :]
    tables[FORMS] = _completed(schema, FORMS, forms | dict(zip(names, spare.values(), strict=True)))
    return schema, tables, form_ids


def _take(spare: Columns, title: str) -> Sequence[str] | None:
    return next((spare.pop(own) for own in spare if title_key(own) == title_key(title)), None)


def _forms(wordlist: WordList, spare: Columns) -> Sequence[str]:
    """The user's FORM if that holds one form a row, even beside a column of IPA."""
    if "single_form" in wordlist.origin.columns:
        return wordlist.spellings
    forms = _take(spare, "FORM")
    if forms is not None and list(spare.get("IPA", ())) == list(forms):  # the copy that LingPy needed
        del spare["IPA"]
    return forms or wordlist.spellings


def _unique_ids(typed: Sequence[str]) -> list[str]:
    """Ids as they were typed, and a fresh one for each that is blank or repeated."""
    taken, seen, ids = set(map(str.strip, typed)), {""}, []
    fresh = (str(number) for number in count(1) if str(number) not in taken)
    for id_ in map(str.strip, typed):
        ids.append(next(fresh) if id_ in seen else id_)
        seen.add(id_)
    return ids


def _entities(
    schema: Any,
    component: str,
    names: list[str],
    numbers: np.ndarray,
    spare: Columns,
    facts: dict[str, str],
    prefix: str,
) -> tuple[Table, list[str]]:
    """The table of languages or concepts, with columns from `spare`, and each word's reference to it."""
    entities = numbers.tolist()
    columns: Columns = {"Name": names}
    for title in list(spare):
        name = facts.get(title_key(title)) or (title.upper().startswith(prefix) and title[len(prefix) :])
        if not name or title_key(name) in map(title_key, columns):
            continue
        given = {(n, cell.strip()) for n, cell in zip(entities, spare[title], strict=True) if cell.strip()}
        value_of, column = dict(given), schema.get((component, name))
        is_valid = name == "ID" or column is None or all(accepts(column, value) for _, value in given)
        is_key = title_key(name) != "id" or len(set(value_of.values())) == len(names)
        if len(value_of) == len(given) and -1 not in value_of and is_valid and is_key:
            columns["ID" if title_key(name) == "id" else name] = [
                value_of.get(n, "") for n in range(len(names))
            ]
            del spare[title]
        elif title_key(title) in facts:
            log.warning(
                f"{title} stays with the forms: it lacks one valid value for each row of the {component}"
            )
    ids = [*columns.setdefault("ID", ascii_labels(names)), ""]
    return _completed(schema, component, columns), [ids[n] for n in entities]


def _references(schema: Any, spare: Columns, bibliography: Path | None) -> list[str] | None:
    """The SOURCE column as keys of the bibliography. A source that it lacks gets an entry with its text."""
    from pycldf import Source

    if bibliography is not None:
        try:
            schema.add_sources("\n".join(read_lines(bibliography, cure=SAVE_AS_UNICODE)))
        except UserError:
            raise
        except Exception as error:  # the parser has errors of many kinds
            raise UserError(f"{bibliography}: not BibTeX ({error}); mend it") from error
    title = next((title for title in spare if title_key(title) in ("source", "sources")), None)
    cells = spare[title] if title else []
    cited = {cell: [_key_and_pages(part) for part in cell.split(";") if part.strip()] for cell in cells}
    unknown = list(
        dict.fromkeys(key for parts in cited.values() for key, _ in parts if key not in schema.sources)
    )
    key_of = dict(zip(unknown, ascii_labels(unknown, taken=schema.sources.keys(), kept=_ID), strict=True))
    schema.add_sources(
        *(Source("misc", key, note=text.translate(_TEX_ESCAPES)) for text, key in key_of.items())
    )
    if unknown:
        log.info(
            f"sources.bib has only the name of {some_of(unknown, 3)}; sources=FILE.bib gives full entries"
        )
    if schema.sources:
        schema.properties["dc:source"] = "sources.bib"
        schema.write_sources()
    keys = {
        cell: ";".join(key_of.get(key, key) + pages for key, pages in parts) for cell, parts in cited.items()
    }
    if title and all(cell == reference for cell, reference in keys.items()):
        del spare[title]
    return [keys[cell] for cell in cells]


def _key_and_pages(reference: str) -> tuple[str, str]:
    found = _REFERENCE.fullmatch(reference.strip())
    return (found[1], found[2] or "") if found else (reference.strip(), "")


def _judgements(coding: Coding, form_ids: list[str], set_names: list[str], with_alignments: bool) -> Columns:
    """The user's own sets, with a row for each set of each word or morpheme."""
    codes = coding.codes
    words = codes.words.tolist()
    columns: Columns = {
        "ID": list(map(str, range(1, len(words) + 1))),
        "Form_ID": [form_ids[word] for word in words],
        "Cognateset_ID": [set_names[set_] for set_ in codes.sets.tolist()],
        METHOD: ["expert"] * len(words),
    }
    if codes.is_doubtful.any():
        columns[DOUBT] = np.where(codes.is_doubtful, "true", "false").tolist()
    if codes.morphemes is None:
        is_aligned = (codes.sets == codes.main_sets[codes.words]) & with_alignments
        columns["Alignment"] = [
            coding.alignments[x] if ok else "" for x, ok in zip(words, is_aligned, strict=True)
        ]
    elif (parts := parts_of(coding)) is not None:
        # A morpheme is not coded if its word has more ids than morphemes, or fewer.
        firsts = parts.owners.searchsorted(codes.words)
        fits = np.bincount(parts.owners, parts.sets.ids)[codes.words] > 0
        places = np.where(fits, firsts + codes.morphemes, -1).tolist()
        slices = [*slices_of_morphemes(coding.wordlist), ""]
        alignments = [*parts.sets.alignments, ""] if with_alignments else [""] * len(slices)
        columns["Segment_Slice"] = [slices[place] for place in places]
        columns["Alignment"] = [alignments[place] for place in places]
    return columns


def _set_names(codes: Codes, concept_ids: list[str]) -> list[str]:
    """[set] Labels stay as they are, but one that names several sets gets its concept as a prefix."""
    n_sets = Counter(codes.labels)
    first_words = codes.words[np.unique(codes.sets, return_index=True)[1]].tolist()
    names = (
        label if n_sets[label] == 1 else f"{concept_ids[word]}-{label}"
        for label, word in zip(codes.labels, first_words, strict=True)
    )
    return distinct_titles(map(as_one_id, names), key=str)


def _holds_only(coding: Coding, set_names: list[str]) -> bool:
    """Whether the column of sets says nothing that the CognateTable does not."""
    cells = [""] * len(coding.ids)
    codes = coding.codes
    for word, set_, is_doubtful in zip(
        codes.words.tolist(), codes.sets.tolist(), codes.is_doubtful, strict=True
    ):
        cells[word] = f"{cells[word]} {set_names[set_]}{'?' if is_doubtful else ''}".lstrip()
    return cells == coding.labels


def _completed(schema: Any, component: str, columns: Columns) -> Table:
    """The table with all columns of its schema, which is widened to hold every row."""
    schema.add_columns(component, *(name for name in columns if name not in _names(schema, component)))
    for column in schema[component].tableSchema.columns:
        column.required = column.required and all(columns.get(column.name, [""]))
    if not all(map(_ID.fullmatch, columns["ID"])):
        schema[component, "id"].datatype = None
    blank = [""] * len(columns["ID"])
    return Table.of((name, columns.get(name, blank)) for name in _names(schema, component))


def _names(schema: Any, component: str) -> list[str]:
    return [column.name for column in schema[component].tableSchema.columns]
