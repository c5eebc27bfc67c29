"""Telling the user, in a few lines, what in a word list was not read as typed."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.names import case_variants
from torchcog.cognates.data.sounds.spelling import describe_other_spellings
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cells import is_spreadsheet_error
from torchcog.cognates.io.id_cells import is_short_id
from torchcog.core.errors import UserError
from torchcog.core.progress import log, some_of


def name_spreadsheet_errors(source: str, rows: Sequence[int], table: Table) -> None:
    places = []
    for title, cells in table.items():
        text = "".join(cells)
        errors = set(filter(is_spreadsheet_error, set(cells))) if "#" in text or ":5" in text else ()
        if errors:
            places += [(row, title, cell) for row, cell in zip(rows, cells, strict=True) if cell in errors]
    if places:
        cells_named = some_of(f"row {row} of {title} ({cell.strip()})" for row, title, cell in sorted(places))
        log.warning(
            f"{source}: {len(places):,} cell(s) hold a spreadsheet's error, and count as empty: "
            f"{cells_named}; a spreadsheet takes a cell such as -ka for a formula, so format the column as "
            "text and retype them"
        )


def name_case_variants(wordlist: WordList) -> None:
    for kind, names in (("doculect", wordlist.doculects), ("concept", wordlist.concepts)):
        kept = Counter(map(str.casefold, wordlist.concept_names)) if kind == "concept" else Counter()
        variants = [sorted(spellings) for spellings in case_variants(names).values()]
        merged = [" = ".join(x) for x in variants if kept[x[0].casefold()] < 2]
        apart = [" and ".join(x) for x in variants if kept[x[0].casefold()] >= 2]
        if merged:
            log.warning(f"{wordlist.source}: these are read as one {kind} each: {some_of(merged, 5)}")
        if apart:
            log.info(f"{wordlist.source}: most doculects have both {some_of(apart, 5)}, so these stay apart")


def name_odd_codes(wordlist: WordList, codes: Codes, title: str) -> None:
    """The sets that span concepts, and the labels that stand out among numbers. Either may be a slip."""
    n_concepts = len(wordlist.concept_names)
    uses = np.unique(codes.sets * n_concepts + wordlist.concept_ids[codes.words])
    sets, concepts = np.divmod(uses, n_concepts)

    def described(set_: int) -> str:
        names = (wordlist.concept_names[concept] for concept in concepts[sets == set_].tolist())
        return f"{codes.labels[set_]} ({some_of(names, 3)})"

    if spanning := np.flatnonzero(np.bincount(sets) > 1).tolist():
        examples = some_of(map(described, spanning), 5)
        log.info(f"{wordlist.source}: in {title}, {len(spanning):,} set(s) span concepts: {examples}")
    elif len(set(unsigned := [x for x in codes.labels if x[0] not in "-−"])) < len(unsigned):
        log.info(f"{wordlist.source}: the ids in {title} count within each concept or family")
    odd = dict.fromkeys(label for label in codes.labels if not (label.isdecimal() or is_short_id(label)))
    if odd and 2 * sum(map(str.isdecimal, codes.labels)) > len(codes.labels):
        log.warning(
            f"{wordlist.source}: among the numbers in {title}, each of {some_of(map(repr, odd), 5)} is "
            "read as a set of that name; write 3, 3? or 3, 12"
        )


def name_unusable_rows(wordlist: WordList, other_spellings: dict[str, str]) -> None:
    """`other_spellings` are the doculects that are not written in IPA, each with an example."""
    source = wordlist.source
    is_unusable = wordlist.groups() < 0
    if other_spellings and is_unusable.all():
        raise UserError(f"{source}: {describe_other_spellings(other_spellings)}")
    if is_unusable.all():
        raise UserError(
            f"{source}: no row has both a concept and a form in IPA or ASJP; check the columns, "
            "or give profile=FILE for another spelling"
        )
    if other_spellings:
        log.warning(f"{source}: {describe_other_spellings(other_spellings)}")
    is_unreadable = np.zeros(len(wordlist), bool)
    for word in np.flatnonzero(is_unusable & (wordlist.concept_ids >= 0)).tolist():
        is_unreadable[word] = any(map(str.isalpha, "".join(wordlist.segments[word])))
    for problem, affected in (
        ("no sound that can be read, so no cognate set", is_unreadable),
        ("no form or no concept, so no cognate set", is_unusable & ~is_unreadable),
        ("no doculect, so no place in trees", (wordlist.doculect_ids < 0) & ~is_unusable),
    ):
        if affected.any():
            log.warning(f"{source}: {problem}, in {name_rows(wordlist, np.flatnonzero(affected))}")


def name_rows(wordlist: WordList, words: np.ndarray) -> str:
    """The first rows of these words, and the doculects that have most of them."""
    rows = wordlist.origin.rows
    ids = wordlist.column("id")
    places = (f"{rows[word]} (ID {ids[word]})" if ids[word] else rows[word] for word in words.tolist())
    counts = Counter(filter(None, (wordlist.doculects[word].strip() for word in words.tolist())))
    doculects = some_of((f"{name} {count:,}" for name, count in counts.most_common()), 5)
    return f"{len(words):,} row(s): {some_of(places, 8)}" + (f"; by doculect: {doculects}" if counts else "")
