"""A word list's words in cognate sets, whether those were just found or stand in one of its columns."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from torchcog.cognates.analysis.alignments import align_sets, keep_fitting
from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.columns import alignment_column, is_result_column, result_titles


class Parts(NamedTuple):
    """Partial cognates."""

    sets: Any  # the `CognateSets` of the morphemes
    owners: np.ndarray  # [morpheme] its word, ascending

    @property
    def labels(self) -> list[str]:
        """For each word, the sets of its morphemes."""
        return self._joined(list(map(str, self.sets.ids.tolist())), " ")

    @property
    def alignments(self) -> list[str]:
        """For each word, its morphemes as each is aligned in its own set."""
        return self._joined(self.sets.alignments, " + ")

    @property
    def tokens(self) -> list[str]:
        """For each word, its segments with + between the morphemes."""
        return self._joined(list(map(" ".join, self.sets.wordlist.segments)), " + ")

    def _joined(self, cells: list[str], separator: str) -> list[str]:
        bounds = np.flatnonzero(np.diff(self.owners, prepend=-1, append=-1)).tolist()
        return [separator.join(cells[start:stop]) for start, stop in pairwise(bounds)]


@dataclass(frozen=True, repr=False, eq=False)
class Coding:
    wordlist: WordList
    ids: np.ndarray  # [word] its set, or its main one if it has several; from 1, and 0 if it is not coded
    confidences: np.ndarray  # [word] from 0 to 1; NaN where there is none
    column: int | None = None  # of the table, if the sets were read from there
    given_codes: Codes | None = None  # if the sets were read or kept, with all that `ids` cannot hold
    by_hand: np.ndarray | None = None  # [word] whether a person placed it, where a result tells that
    parts: Parts | None = None

    @cached_property
    def codes(self) -> Codes:
        """Every set of every word."""
        return Codes.of_ids(self.ids) if self.given_codes is None else self.given_codes

    @property
    def title(self) -> str:
        """Of the column that the sets were read from, or will be written to."""
        table = self.wordlist.table
        return result_titles(table)[0] if self.column is None else table.titles[self.column]

    @property
    def labels(self) -> list[str]:
        """Each word's sets, as the table names them."""
        if self.column is not None:
            return [cell.strip() for cell in self.wordlist.table.columns[self.column]]
        labels = list(map(str, self.ids.tolist()))
        if self.given_codes is not None and self.codes.overlap:
            for word, sets in self.codes.sets_by_word().items():
                labels[word] = " ".join(self.codes.labels[set_] for set_ in sets)
        return labels

    @property
    def is_result(self) -> bool:
        """Whether torchcog made these sets, though they may have been corrected since."""
        return self.column is None or is_result_column(self.wordlist.table, self.column)

    @cached_property
    def alignments(self) -> list[str]:
        """Each word's segments, with - for a gap. Where a file's alignment of a set still fits, it stays."""
        table = self.wordlist.table
        made = align_sets(self.wordlist, self.ids)
        column = None if self.column is None else alignment_column(table, self.column)
        return made if column is None else keep_fitting(table.columns[column], made, self.ids)


def number_sets(labels: np.ndarray, is_coded: np.ndarray) -> np.ndarray:
    """From 1, in the order of their first words."""
    _, first_words, sets = np.unique(labels[is_coded], return_index=True, return_inverse=True)
    ids = np.zeros(len(labels), np.int64)
    ids[is_coded] = first_words.argsort().argsort()[sets] + 1
    return ids
