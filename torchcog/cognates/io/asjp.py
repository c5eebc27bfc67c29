"""The two layouts of the ASJP database: its native lists, and the wide table with a row per doculect."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from torchcog.cognates.data.families import family_in
from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.sounds.asjp import LOAN_MARK
from torchcog.cognates.data.sounds.encoding import encode
from torchcog.cognates.data.wordlist import CLASSIFICATIONS, Origin, Table, WordList
from torchcog.cognates.io.cells import is_spreadsheet_error
from torchcog.cognates.io.columns import Header, find_columns, read_columns
from torchcog.cognates.io.options import Reading
from torchcog.core.errors import UserError
from torchcog.core.numbering import number

MISSING = "XXX"
WIDE_FACTS = {
    *("names", "wlsfam", "wlsgen", "e", "hh", "lat", "lon", "pop", "wcode", "iso"),
    *("", "id", "glottocode", "source", "note", "notes", "comment", "comments", "remark", "remarks"),
}

# NAME{WALS family.genus|Ethnologue,subgroup@Glottolog,subgroup}
_DOCULECT = re.compile(r"\s*([^{}\t/]+)\{([^.|@}]*)[^|@}]*(?:\|([^@}]*))?(?:@([^}]*))?\}[\s}]*")
# The number, the gloss, a tab, the forms, and a comment after //
_ENTRY = re.compile(r"\s*(\d+)\.?\s*([^\t]*)\t(.*?)(?://.*)?")
_NUMBERED = re.compile(r"\s*(\d+)\.?\s+(\S.*)")
_DOCULECT_FACTS = re.compile(r"\s*\d(?:\s+-?[\d.]+|\s+%?[a-z0-9]{1,4})*\s*")


class Doculect(NamedTuple):
    name: str
    lineages: tuple[str, ...]  # one per classification


# Plain tuples, since there are half a million.
Entry = tuple[int, Doculect, tuple[str, str], str]  # row, doculect, (number, gloss), forms
Cell = tuple[int, Doculect, str, str]  # row, doculect, concept, forms


def is_native(lines: list[str]) -> bool:
    """Whether a doculect's heading comes early, with numbered lines below it."""
    start = _first_doculect(lines[:500])
    return start is not None and any(map(_NUMBERED.fullmatch, lines[start + 1 : start + 10]))


def read_native(lines: list[str], source: str) -> WordList:
    start = _first_doculect(lines) or 0
    entries = list(_native_entries(lines, start, source))
    # Glosses come in several languages, so the number counts. It is named by the list at the top of the file,
    # or else by its commonest gloss.
    glosses = Counter(item for _, _, item, _ in entries)
    names = {int(item): gloss.strip() for (item, gloss), _ in reversed(glosses.most_common())}
    listed = (_NUMBERED.fullmatch(line) for line in lines[:start])
    names |= {int(match[1]): match[2].strip() for match in listed if match and not match[2][0].isdigit()}
    return _wordlist(_name_concepts(entries, names), source)


def read_wide(header: Header, reading: Reading) -> WordList:
    source, rows, table, _ = read_columns(header)
    titles, columns = table
    facts = [table.find(key) for key in ("names", "wlsfam", "e", "hh")]
    keys = [title_key(title) for title in titles]
    # "long" is a concept, except after "lat".
    is_fact = [key in WIDE_FACTS or (before, key) == ("lat", "long") for before, key in pairwise(["", *keys])]
    ignored = set(map(name_key, reading.ignore))
    concepts = [(i, x.strip()) for i, x in enumerate(titles) if not is_fact[i] and name_key(x) not in ignored]

    def cells() -> Iterator[Cell]:
        for row, record in zip(rows, zip(*columns, strict=True), strict=True):
            name, *lineages = ("" if index is None else record[index].strip() for index in facts)
            doculect = Doculect(name, tuple(lineages))
            yield from ((row, doculect, title, record[i]) for i, title in concepts if record[i] != MISSING)

    return _wordlist(cells(), source)


def _first_doculect(lines: list[str]) -> int | None:
    return next((index for index, line in enumerate(lines) if _DOCULECT.fullmatch(line)), None)


def _native_entries(lines: list[str], start: int, source: str) -> Iterator[Entry]:
    doculect, facts_row = Doculect("", ()), 0
    for row, line in enumerate(lines[start:], start + 1):
        if row == facts_row and _DOCULECT_FACTS.fullmatch(line):
            continue
        if entry := _ENTRY.fullmatch(line):
            yield row, doculect, (entry[1], entry[2]), entry[3]
        elif heading := _DOCULECT.fullmatch(line):
            doculect, facts_row = Doculect(heading[1].strip(), heading.groups("")[1:]), row + 1
        elif not line.strip():
            facts_row += row == facts_row
        elif row != facts_row or "//" in line:
            raise UserError(
                f"{source}, row {row}: not an ASJP entry; write a number, a gloss, a tab and the forms"
            )


def _name_concepts(entries: list[Entry], names: dict[int, str]) -> Iterator[Cell]:
    """Some lists are misnumbered, so a gloss that is another concept's English name overrules its number."""
    by_gloss = {name_key(name): name for name in names.values()}
    by_gloss |= {
        gloss: by_gloss[name] for gloss, name in (("thou", "you"), ("road", "path")) if name in by_gloss
    }

    @cache
    def concept(item: str, gloss: str) -> str:
        return by_gloss.get(name_key(gloss)) or names[int(item)] or item

    return ((row, doculect, concept(*item), forms) for row, doculect, item, forms in entries)


def _wordlist(cells: Iterable[Cell], source: str) -> WordList:
    words = [
        (row, doculect, concept, form)
        for row, doculect, concept, forms in cells
        for form in map(str.strip, forms.split(","))
        if form and form != MISSING and not (form[0] == "#" and is_spreadsheet_error(form))
    ]
    if not words:
        raise UserError(f"{source}: every entry is {MISSING} or empty; give a file that holds words")
    rows, doculects, concepts, typed = zip(*words, strict=True)
    loans = np.array([form.startswith(LOAN_MARK) for form in typed])
    forms = [form.removeprefix(LOAN_MARK) for form in typed]
    encoded = encode(forms, "asjp", source, rows)

    distinct, ids = number(doculects)
    facts = np.array([(name, *map(family_in, lineages)) for name, lineages in distinct], object)
    names, *families = facts[ids].T.tolist()
    columns = {
        "ID": list(map(str, range(1, len(words) + 1))),
        "DOCULECT": names,
        "CONCEPT": concepts,
        "FORM": forms,
        "TOKENS": list(map(" ".join, encoded.segments)),
        "LOAN": np.where(loans, "1", "0").tolist(),
    }
    table, origin = Table.of(columns.items()), Origin(rows, find_columns(list(columns), Reading()))
    by_classification = dict(zip(CLASSIFICATIONS, families, strict=True))
    return WordList(
        source, table, origin, names, concepts, forms, "asjp", *encoded, loans, families=by_classification
    )
