"""The columns that hold cognate sets, alignments and confidences, which never replace a user's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np

from torchcog.cognates.alignment import align_sets, keep_fitting
from torchcog.cognates.formats.cells import cognate_labels
from torchcog.cognates.formats.columns import AUTO, RESULTS, TITLES, check_named, find_columns, holds_result
from torchcog.cognates.formats.options import Reading
from torchcog.cognates.wordlist import Table, WordList
from torchcog.core.errors import UserError
from torchcog.core.numbering import number

SETS, ALIGNMENT, _ = RESULTS
PARTS = "COGIDS"


class Parts(NamedTuple):
    """Partial cognates."""

    sets: Any  # the `CognateSets` of the morphemes
    owners: np.ndarray  # [morpheme] its word, ascending

    @property
    def labels(self) -> list[str]:
        """For each word, the sets of its morphemes."""
        ids, bounds = self.sets.labels, np.flatnonzero(np.diff(self.owners, prepend=-1, append=-1)).tolist()
        return [" ".join(ids[start:stop]) for start, stop in pairwise(bounds)]


@dataclass(frozen=True, repr=False, eq=False)
class Coding:
    wordlist: WordList
    ids: np.ndarray  # [word] from 1, unique across concepts; 0 for a word that is not coded
    confidences: np.ndarray  # [word] from 0 to 1; NaN where there is none
    column: int | None = None  # of the table, if the sets were read from there
    parts: Parts | None = None

    @property
    def title(self) -> str:
        """Of the column that the sets were read from, or will be written to."""
        table = self.wordlist.table
        return result_titles(table)[0] if self.column is None else table.titles[self.column]

    @property
    def labels(self) -> list[str]:
        """Each word's set, as the table names it."""
        cells = self.ids.tolist() if self.column is None else self.wordlist.table.columns[self.column]
        return [str(cell).strip() for cell in cells]

    @property
    def is_result(self) -> bool:
        """Whether torchcog made these sets, though they may have been corrected since."""
        table = self.wordlist.table
        return (
            self.column is None
            or holds_result(table.titles, self.column)
            or self.column == table.find(AUTO + SETS)
        )

    @cached_property
    def alignments(self) -> list[str]:
        """Each word's segments, with - for a gap. Where a file's alignment of a set still fits, it stays."""
        made = align_sets(self.wordlist, self.ids)
        column = alignment_column(self)
        return made if column is None else keep_fitting(self.wordlist.table.columns[column], made, self.ids)


def result_titles(table: Table) -> list[str]:
    """COGID, ALIGNMENT and CONFIDENCE; each after AUTO if the user has one. A rerun renews those."""
    earlier = table.find(AUTO + SETS)
    if earlier is not None and holds_result(table.titles, earlier):
        return table.titles[earlier : earlier + len(RESULTS)]
    return [title if table.find(title, AUTO + title) is None else AUTO + title for title in RESULTS]


def result_columns(table: Table, coding: Coding) -> list[int]:
    """Where the table holds this result, or the one that it renews."""
    if coding.column is not None and holds_result(table.titles, coding.column):
        return list(range(coding.column, coding.column + len(RESULTS)))
    titles = result_titles(table) if coding.column is None else [coding.title] * coding.is_result
    return [index for index in map(table.find, titles) if index is not None]


def alignment_column(coding: Coding) -> int | None:
    """Where the table aligns the sets that were read from it."""
    table = coding.wordlist.table
    if coding.column is None:
        return None
    if holds_result(table.titles, coding.column):
        return coding.column + 1
    index = table.find(AUTO + ALIGNMENT, ALIGNMENT) if coding.is_result else table.find(ALIGNMENT)
    return None if index is None or holds_result(table.titles, index - 1) else index


def with_results(coding: Coding) -> Table:
    table = coding.wordlist.table
    if coding.column is None:
        columns = coding.labels, coding.alignments, confidence_cells(coding)
        for title, cells in zip(result_titles(table), columns, strict=True):
            table = table.with_column(title, cells)
        if coding.parts is None:
            return table
        return table.with_column(
            PARTS if table.find(PARTS, AUTO + PARTS) is None else AUTO + PARTS, coding.parts.labels
        )
    if holds_result(table.titles, coding.column):  # whose sets may have been corrected
        return table.with_column(table.titles[coding.column + 1], coding.alignments)
    own = alignment_column(coding)
    if own is not None and not any(table.columns[own]):
        return table.with_column(table.titles[own], coding.alignments)
    return table if table.find(ALIGNMENT) is not None else table.with_column(ALIGNMENT, coding.alignments)


def confidence_cells(coding: Coding) -> list[str]:
    texts = np.array([f"{percent / 100:.2f}" for percent in range(101)] + [""], object)
    return texts[np.nan_to_num(100 * coding.confidences, nan=101).round().astype(int)].tolist()


def read_coding(wordlist: WordList, title: str | None = None) -> tuple[np.ndarray, np.ndarray, int]:
    """The fields of a `Coding` for the named column, or else AUTOCOGID, COGID or the list's own sets."""
    table = wordlist.table
    if title is not None:
        check_named(table.titles, Reading(cognates=title), wordlist.source)
    named = find_columns(table.titles, Reading(cognates=title)).get("cognates")
    column = table.find(AUTO + SETS, SETS) if title is None else named
    column = wordlist.origin.columns.get("cognates") if column is None else column
    if column is None:
        raise UserError(
            f"{wordlist.source}: has no cognate sets; run `torchcog cluster` first, or set cognates="
        )
    ids = _set_ids(wordlist, table.columns[column])
    if not ids.any():
        raise UserError(
            f"{wordlist.source}: no word is coded in {table.titles[column]}; set cognates= to another"
        )
    cells = table.columns[column + 2] if holds_result(table.titles, column) else [""] * len(ids)
    typed, which = number(cells)
    return ids, np.where(ids > 0, np.array(list(map(_confidence, typed)))[which], np.nan), column


def expert_coding(coding: Coding, title: str | None = None) -> Coding | None:
    """The sets in the named column, or else the user's own, if it has any besides those of `coding`."""
    wordlist, table = coding.wordlist, coding.wordlist.table
    if title is not None:
        return Coding(wordlist, *read_coding(wordlist, title))
    for column in (wordlist.origin.columns.get("cognates"), *map(table.find, TITLES["cognates"])):
        if (
            column is not None
            and table.titles[column] != coding.title
            and not holds_result(table.titles, column)
        ):
            ids = _set_ids(wordlist, table.columns[column])
            if ids.any():
                return Coding(wordlist, ids, np.full(len(ids), np.nan), column)
    return None


def number_sets(labels: np.ndarray, is_coded: np.ndarray) -> np.ndarray:
    """From 1, in the order of their first words."""
    _, first_words, sets = np.unique(labels[is_coded], return_index=True, return_inverse=True)
    ids = np.zeros(len(labels), np.int64)
    ids[is_coded] = first_words.argsort().argsort()[sets] + 1
    return ids


def with_expert_ids(wordlist: WordList, ids: np.ndarray) -> np.ndarray:
    """Sets that hold coded words under the experts' numbers, and the others under higher ones.

    A label that is no number, or that an earlier concept has used, gets a fresh one too.
    """
    codes, concepts, labels = wordlist.gold(), wordlist.concept_ids, wordlist.column("cognates")
    experts = number_sets(concepts * (codes.max() + 1) + codes, (codes >= 0) & (concepts >= 0))
    expert_of_set = np.zeros(ids.max() + 1, np.int64)
    np.maximum.at(expert_of_set, ids, experts * (ids > 0))
    experts = np.where(experts > 0, experts, expert_of_set[ids])
    sets = number_sets(np.where(experts > 0, experts, -ids), (experts > 0) | (ids > 0))
    set_of_number: dict[int, int] = {}
    for word in np.flatnonzero((codes >= 0) & (concepts >= 0)).tolist():
        if found := re.fullmatch(r"\s*([1-9][0-9]{0,14})(\.0)?\s*", labels[word]):
            set_of_number.setdefault(int(found[1]), sets[word])
    number_of, fresh = {own: n for n, own in set_of_number.items()}, count(max(set_of_number, default=0) + 1)
    return np.array([0, *(number_of.get(own) or next(fresh) for own in range(1, sets.max() + 1))])[sets]


def _set_ids(wordlist: WordList, cells: Sequence[str]) -> np.ndarray:
    labels, concepts = cognate_labels(cells), wordlist.concept_ids
    labels = np.full(len(cells), -1) if labels is None else labels
    return number_sets(concepts * (labels.max() + 1) + labels, (labels >= 0) & (concepts >= 0))


def _confidence(cell: str) -> float:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return np.nan
    return value if 0 <= value <= 1 else np.nan
