"""A table with a row per word, taken apart into the tables of a CLDF Wordlist."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from torchcog.cognates.formats.cldf.dataset import (
    COGNATES,
    CONCEPTS,
    FORMS,
    LANGUAGES,
    METHOD,
    TERMS,
    accepts,
    morpheme_slices,
)
from torchcog.cognates.formats.cldf.reading import CONCEPT_PREFIX, LANGUAGE_PREFIX
from torchcog.cognates.formats.labels import ascii_labels, distinct_titles
from torchcog.cognates.formats.results import Coding, alignment_column, expert_coding, result_columns
from torchcog.cognates.wordlist import Table, WordList, distinct_names, title_key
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
    used |= set(result_columns(table, coding))
    titles = distinct_titles(table.titles)
    spare = {title: table.columns[index] for index, title in enumerate(titles) if index not in used}

    id_title = "FORM_ID" if table.find("FORM_ID") is not None else "ID"
    typed_ids = _take(spare, id_title) or [""] * len(wordlist)
    if id_title != "ID" and list(table.cells("ID")) == list(map(str, range(1, len(wordlist) + 1))):
        _take(spare, "ID")  # the row numbers that reading a dataset added
    form_ids = _unique_ids(typed_ids)
    languages, language_ids = _entities(
        schema, LANGUAGES, wordlist.doculects, wordlist.doculect_ids, spare, LANGUAGE_FACTS, LANGUAGE_PREFIX
    )
    concepts, concept_ids = _entities(
        schema, CONCEPTS, wordlist.concepts, wordlist.concept_ids, spare, CONCEPT_FACTS, CONCEPT_PREFIX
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
        is_aligned = expert is coding or alignment_column(expert) is not None
        tables[COGNATES] = _completed(
            schema, COGNATES, _judgements(expert, form_ids, concept_ids, is_aligned)
        )
        names_of = _set_names(expert, concept_ids)
        if [" ".join(names_of.get(word, ())) for word in range(len(wordlist))] == expert.labels:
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
    return _take(spare, "FORM") or wordlist.spellings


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
    cells: Sequence[str],
    numbers: np.ndarray,
    spare: Columns,
    facts: dict[str, str],
    prefix: str,
) -> tuple[Table, list[str]]:
    """The table of languages or concepts, with columns from `spare`, and each word's reference to it."""
    names, entities = distinct_names(cells), numbers.tolist()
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
        *(Source("misc", key, note=re.sub(r"[{}\\]", " ", text)) for text, key in key_of.items())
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


def _judgements(
    coding: Coding, form_ids: list[str], concept_ids: list[str], with_alignments: bool
) -> Columns:
    """The user's own sets. A word in several has a row for each, for its morphemes if it has as many."""
    rows: list[tuple[str, ...]] = []
    for word, names in _set_names(coding, concept_ids).items():
        slices = morpheme_slices(coding.wordlist.segments[word]) if names[1:] else []
        alignment = coding.alignments[word] if with_alignments and not names[1:] else ""
        for index, name in enumerate(names):
            part = slices[index] if len(slices) == len(names) else ""
            rows.append((str(len(rows) + 1), form_ids[word], name, part, alignment, "expert"))
    titles = "ID", "Form_ID", "Cognateset_ID", "Segment_Slice", "Alignment", METHOD
    return dict(zip(titles, zip(*rows, strict=True), strict=True))


def _set_names(coding: Coding, concept_ids: list[str]) -> dict[int, list[str]]:
    """Those of each coded word. Labels stay as they are, unless they restart in each concept."""
    words, labels = np.flatnonzero(coding.ids).tolist(), coding.labels
    if title_key(coding.title) == "cognatesetid":
        return {word: labels[word].split() for word in words}
    first_words = {coding.ids[word]: word for word in reversed(words)}
    uses = Counter(labels[word] for word in first_words.values())
    names = (
        labels[w] if uses[labels[w]] == 1 else f"{concept_ids[w]}-{labels[w]}" for w in first_words.values()
    )
    name_of = dict(zip(first_words, distinct_titles(names, key=str), strict=True))
    return {word: [name_of[coding.ids[word]]] for word in words}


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
