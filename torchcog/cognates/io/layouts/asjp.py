"""Reading the two layouts of the ASJP database: its native lists, and the wide table.

A native file has a block for each doculect, with a heading, a line of metadata and numbered entries. The wide
table has a row for each doculect and a column for each concept.
"""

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
from torchcog.cognates.data.sounds.encoding import encode_forms
from torchcog.cognates.data.wordlist import CLASSIFICATIONS, Origin, Table, WordList
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.tables.cells import is_spreadsheet_error
from torchcog.cognates.io.tables.header import Header, read_below_header
from torchcog.cognates.io.tables.titles import find_columns
from torchcog.core.errors import UserError
from torchcog.core.numbering import number

MISSING_FORM = "XXX"
# The columns of the wide table that are no concepts, by `title_key`.
METADATA_TITLES = {"names", "wlsfam", "wlsgen", "e", "hh", "lat", "lon", "pop", "wcode", "iso", "", "id"}
METADATA_TITLES |= {"glottocode", "source", "note", "notes", "comment", "comments", "remark", "remarks"}
GLOSS_SYNONYMS = {"thou": "you", "road": "path"}

# NAME{WALS family.genus|Ethnologue,subgroup@Glottolog,subgroup}
_HEADING = re.compile(r"\s*([^{}\t/]+)\{([^.|@}]*)[^|@}]*(?:\|([^@}]*))?(?:@([^}]*))?\}[\s}]*")
# The line below a heading, with the coordinates, the number of speakers and the language codes.
_METADATA_LINE = re.compile(r"\s*\d(?:\s+-?[\d.]+|\s+%?[a-z0-9]{1,4})*\s*")
# The concept's number, its gloss, a tab, the forms, and a comment after //
_ENTRY = re.compile(r"\s*(\d+)\.?\s*([^\t]*)\t(.*?)(?://.*)?")
_NUMBERED_LINE = re.compile(r"\s*(\d+)\.?\s+(\S.*)")


class _Doculect(NamedTuple):
    """A doculect's name, and its lineage as typed in each of the `CLASSIFICATIONS`."""

    name: str
    lineages: tuple[str, ...]


# These are plain tuples, since the database has half a million. The forms are separated by commas.
NativeEntry = tuple[int, _Doculect, tuple[str, str], str]  # row, doculect, (concept's number, gloss), forms
Entry = tuple[int, _Doculect, str, str]  # row, doculect, concept, forms


def is_native_asjp(lines: list[str]) -> bool:
    """Whether the lines are native ASJP lists: a heading comes early, with numbered lines below it."""
    start = _first_heading(lines[:500])
    return start is not None and any(map(_NUMBERED_LINE.fullmatch, lines[start + 1 : start + 10]))


def read_native_asjp(lines: list[str], source: str) -> WordList:
    """Return the words in the lines of the file `source`, for which `is_native_asjp` holds."""
    start = _first_heading(lines) or 0
    entries = list(_native_entries(lines, start, source))
    # Glosses come in several languages, so the number identifies a concept. Its name is the one in the list
    # at the top of the file, or else its commonest gloss.
    gloss_counts = Counter(numbered_gloss for _, _, numbered_gloss, _ in entries)
    name_of_number = {int(digits): gloss.strip() for (digits, gloss), _ in gloss_counts.most_common()[::-1]}
    for match in map(_NUMBERED_LINE.fullmatch, lines[:start]):
        if match and not match[2][0].isdigit():
            name_of_number[int(match[1])] = match[2].strip()
    return _build_wordlist(_with_concept_names(entries, name_of_number), source)


def read_wide_asjp(header: Header, reading: Reading) -> WordList:
    """Return the words of the wide table below this header, except in the columns of `reading.ignore`."""
    source, rows, table, _ = read_below_header(header)
    doculect_columns = [table.find(key) for key in ("names", "wlsfam", "e", "hh")]
    ignored = set(map(name_key, reading.ignore))
    concept_columns = []
    for column, (previous, title) in enumerate(pairwise(["", *table.titles])):
        is_longitude = title_key(previous) == "lat" and title_key(title) == "long"  # otherwise a concept
        if not (title_key(title) in METADATA_TITLES or is_longitude or name_key(title) in ignored):
            concept_columns.append((column, title.strip()))

    def entries() -> Iterator[Entry]:
        for row, cells in zip(rows, zip(*table.columns, strict=True), strict=True):
            name, *lineages = ("" if column is None else cells[column].strip() for column in doculect_columns)
            doculect = _Doculect(name, tuple(lineages))
            for column, concept in concept_columns:
                if cells[column] != MISSING_FORM:
                    yield row, doculect, concept, cells[column]

    return _build_wordlist(entries(), source)


def _first_heading(lines: list[str]) -> int | None:
    return next((index for index, line in enumerate(lines) if _HEADING.fullmatch(line)), None)


def _native_entries(lines: list[str], start: int, source: str) -> Iterator[NativeEntry]:
    """Yield the entries from the heading at index `start` onward, and refuse any line that is not one."""
    doculect = _Doculect("", ())
    metadata_row = 0  # the first row below the latest heading that is not blank
    for row, line in enumerate(lines[start:], start + 1):
        if row == metadata_row and _METADATA_LINE.fullmatch(line):
            continue
        if entry := _ENTRY.fullmatch(line):
            yield row, doculect, (entry[1], entry[2]), entry[3]
        elif heading := _HEADING.fullmatch(line):
            doculect = _Doculect(heading[1].strip(), heading.groups("")[1:])
            metadata_row = row + 1
        elif not line.strip():
            if row == metadata_row:
                metadata_row += 1
        elif row != metadata_row or "//" in line:
            raise UserError(
                f"{source}, row {row}: not an ASJP entry; write a number, a gloss, a tab and the forms"
            )


def _with_concept_names(entries: list[NativeEntry], name_of_number: dict[int, str]) -> Iterator[Entry]:
    """Replace each entry's number and gloss by the name of its concept.

    Some lists are misnumbered, so a gloss that is the name of another concept overrules its number.
    """
    name_of_gloss = {name_key(name): name for name in name_of_number.values()}
    for synonym, gloss in GLOSS_SYNONYMS.items():
        if gloss in name_of_gloss:
            name_of_gloss[synonym] = name_of_gloss[gloss]

    @cache
    def concept_name(digits: str, gloss: str) -> str:
        return name_of_gloss.get(name_key(gloss)) or name_of_number[int(digits)] or digits

    return ((row, doculect, concept_name(*gloss), forms) for row, doculect, gloss, forms in entries)


def _build_wordlist(entries: Iterable[Entry], source: str) -> WordList:
    """Return a word list with a word for each form of each entry."""
    words = [
        (row, doculect, concept, form)
        for row, doculect, concept, forms in entries
        for form in map(str.strip, forms.split(","))
        if form and form != MISSING_FORM and not (form[0] == "#" and is_spreadsheet_error(form))
    ]
    if not words:
        raise UserError(f"{source}: every entry is {MISSING_FORM} or empty; give a file that holds words")
    rows, doculects, concepts, marked_forms = zip(*words, strict=True)
    loans = np.array([form.startswith(LOAN_MARK) for form in marked_forms])
    forms = [form.removeprefix(LOAN_MARK) for form in marked_forms]
    encoded = encode_forms(forms, "asjp", source, rows)

    distinct, doculect_ids = number(doculects)
    name_and_families = np.array([(name, *map(family_in, lineages)) for name, lineages in distinct], object)
    names, *family_columns = name_and_families[doculect_ids].T.tolist()
    families = dict(zip(CLASSIFICATIONS, family_columns, strict=True))
    columns = {
        "ID": list(map(str, range(1, len(words) + 1))),
        "DOCULECT": names,
        "CONCEPT": concepts,
        "FORM": forms,
        "TOKENS": list(map(" ".join, encoded.segments)),
        "LOAN": np.where(loans, "1", "0").tolist(),
    }
    table = Table.of(columns.items())
    origin = Origin(rows, find_columns(table.titles, Reading()))
    return WordList(source, table, origin, names, concepts, forms, "asjp", *encoded, loans, families=families)
