"""Logging, in a few lines each, what in a word list was not read as it was typed."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.names import concept_keys, gloss_key, name_key, normalised_name
from torchcog.cognates.data.sounds.non_ipa import describe_other_spellings
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.sets.id_cells import is_short_id
from torchcog.cognates.io.tables.cells import is_spreadsheet_error
from torchcog.core.errors import UserError
from torchcog.core.progress import first_few, log


def report_spreadsheet_errors(source: str, rows: Sequence[int], table: Table) -> None:
    """Warn of the cells that hold an error such as #NAME?. `rows` are the table's row numbers in `source`."""
    places = []
    for title, cells in table.items():
        text = "".join(cells)
        # Every error has # or :5, and most columns have neither.
        errors = set(filter(is_spreadsheet_error, set(cells))) if "#" in text or ":5" in text else set()
        if errors:
            places += [(row, title, cell) for row, cell in zip(rows, cells, strict=True) if cell in errors]
    if places:
        examples = first_few(f"row {row} of {title} ({cell.strip()})" for row, title, cell in sorted(places))
        log.warning(
            f"{source}: {len(places):,} cell(s) hold a spreadsheet's error, and count as empty: {examples}; "
            "a spreadsheet takes a cell such as -ka for a formula, so format the column as text and "
            "retype them"
        )


def report_name_variants(wordlist: WordList) -> None:
    """Report the names that differ only in letter case or a concept's full stop, and how they were read."""
    doculects = {name: name_key(name) for name in dict.fromkeys(wordlist.doculects)}
    concepts = concept_keys(wordlist.concepts, wordlist.doculects)
    for kind, key_of_name in (("doculect", doculects), ("concept", concepts)):
        if merged := _variants(key_of_name, " = "):
            log.warning(f"{wordlist.source}: these are read as one {kind} each: {first_few(merged, 5)}")
    if apart := _variants({name: gloss_key(name) for name in wordlist.concept_names}, " and "):
        log.info(f"{wordlist.source}: most doculects have both {first_few(apart, 5)}, so these stay apart")


def _variants(key_of_name: dict[str, str], separator: str) -> list[str]:
    """Return, joined by `separator`, each group of names that share a key and can be seen to differ."""
    spellings = defaultdict(set)
    for name, key in key_of_name.items():
        spellings[key].add(normalised_name(name))
    return [separator.join(sorted(group)) for group in spellings.values() if len(group) > 1]


def report_odd_codes(wordlist: WordList, codes: Codes, title: str) -> None:
    """Report what may be a slip in the column `title`: sets that span concepts, and text among numbers."""
    n_concepts = len(wordlist.concept_names)
    set_concept_pairs = np.unique(codes.sets * n_concepts + wordlist.concept_ids[codes.words])
    sets, concepts = np.divmod(set_concept_pairs, n_concepts)

    def describe(set_: int) -> str:
        names = (wordlist.concept_names[concept] for concept in concepts[sets == set_].tolist())
        return f"{codes.labels[set_]} ({first_few(names, 3)})"

    spanning_sets = np.flatnonzero(np.bincount(sets) > 1).tolist()
    labels_without_loans = [label for label in codes.labels if label[0] not in "-−"]
    if spanning_sets:
        examples = first_few(map(describe, spanning_sets), 5)
        log.info(f"{wordlist.source}: in {title}, {len(spanning_sets):,} set(s) span concepts: {examples}")
    elif len(set(labels_without_loans)) < len(labels_without_loans):
        log.info(f"{wordlist.source}: the ids in {title} count within each concept or family")
    texts = dict.fromkeys(label for label in codes.labels if not (label.isdecimal() or is_short_id(label)))
    if texts and 2 * sum(map(str.isdecimal, codes.labels)) > len(codes.labels):
        log.warning(
            f"{wordlist.source}: among the numbers in {title}, each of {first_few(map(repr, texts), 5)} is "
            "read as a set of that name; write 3, 3? or 3, 12"
        )


def report_unusable_rows(wordlist: WordList, other_spellings: dict[str, str]) -> None:
    """Warn of the rows that lack a form, a concept or a doculect, and refuse a list with no usable row.

    `other_spellings` has an example for each doculect that is not written in IPA.
    """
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
    is_unreadable = np.zeros(len(wordlist), bool)  # it has letters, but none is a known sound
    for word in np.flatnonzero(is_unusable & (wordlist.concept_ids >= 0)).tolist():
        is_unreadable[word] = any(map(str.isalpha, "".join(wordlist.segments[word])))
    for problem, is_affected in (
        ("no sound that can be read, so no cognate set", is_unreadable),
        ("no form or no concept, so no cognate set", is_unusable & ~is_unreadable),
        ("no doculect, so no place in trees", (wordlist.doculect_ids < 0) & ~is_unusable),
    ):
        if is_affected.any():
            log.warning(f"{source}: {problem}, in {_describe_rows(wordlist, np.flatnonzero(is_affected))}")


def _describe_rows(wordlist: WordList, words: np.ndarray) -> str:
    """Return a text that gives the first rows of these words, and the doculects that have most of them."""
    rows = wordlist.origin.rows
    ids = wordlist.column("id")
    places = (f"{rows[word]} (ID {ids[word]})" if ids[word] else rows[word] for word in words.tolist())
    counts = Counter(filter(None, (wordlist.doculects[word].strip() for word in words.tolist())))
    doculects = first_few((f"{name} {count:,}" for name, count in counts.most_common()), 5)
    by_doculect = f"; by doculect: {doculects}" if counts else ""
    return f"{len(words):,} row(s): {first_few(places, 8)}{by_doculect}"
