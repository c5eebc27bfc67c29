"""The words of a list in cognate sets, whether those were just found or stand in one of its columns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import numpy as np

from torchcog.cognates.analysis.alignments import align_sets, prefer_typed_alignments
from torchcog.cognates.analysis.metrics import BCubed, b_cubed_against
from torchcog.cognates.analysis.trees.building import Tree, build_tree
from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.formats import Writing
from torchcog.cognates.io.layouts.frame_layout import FRAME_TITLES, user_columns
from torchcog.cognates.io.sets.corrections import PROPOSED_SET
from torchcog.cognates.io.sets.result_titles import companion_columns, is_result_column, result_titles
from torchcog.core.display import data_frame, table_html
from torchcog.core.numbering import number

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, repr=False, eq=False)
class CognateSets:
    """The cognate sets of a word list, as `cluster` and `read_cognates` return them.

    Attributes:
        wordlist: The words.
        ids: [word] Its set, numbered from 1, or 0 if it is not coded. A word in several sets has its largest.
        confidences: [word] How sure its place is, from 0 to 1, or NaN where that is not known.
        column: The index of the column of the list's table that the sets were read from. None for new sets.
        given_codes: For sets that were read or kept, the judgements in full. `codes` has them for any sets.
        by_hand: [word] Whether a person placed it, or None if there is no record of that.
        parts: The partial cognates that were found with these sets, if any.
    """

    wordlist: WordList
    ids: np.ndarray
    confidences: np.ndarray
    column: int | None = None
    given_codes: Codes | None = None
    by_hand: np.ndarray | None = None
    parts: "Parts | None" = None

    def __repr__(self) -> str:
        n_coded = np.count_nonzero(self.ids)
        uncoded = f"; {len(self.ids) - n_coded:,} not coded" if n_coded < len(self.ids) else ""
        return f"{n_coded:,} words in {len(np.unique(self.codes.sets)):,} cognate sets{uncoded}"

    @cached_property
    def codes(self) -> Codes:
        """Every set of every word, with any doubts."""
        return Codes.of_ids(self.ids) if self.given_codes is None else self.given_codes

    @property
    def title(self) -> str:
        """The title of the column that the sets were read from, or will be written to."""
        table = self.wordlist.table
        return result_titles(table)[0] if self.column is None else table.titles[self.column]

    @property
    def labels(self) -> list[str]:
        """[word] The ids of all its sets, as a cell of the table has them."""
        if self.column is not None:
            return [cell.strip() for cell in self.wordlist.table.columns[self.column]]
        labels = list(map(str, self.ids.tolist()))
        if self.given_codes is not None and self.codes.has_overlap:
            for word, sets in self.codes.sets_by_word().items():
                labels[word] = " ".join(self.codes.labels[set_] for set_ in sets)
        return labels

    @cached_property
    def alignments(self) -> list[str]:
        """[word] Its segments aligned in its set, with - for a gap. A file's alignment stays if it fits."""
        computed = align_sets(self.wordlist, self.ids)
        column, _ = companion_columns(self.wordlist.table, self.column)
        if column is None:
            return computed
        return prefer_typed_alignments(self.wordlist.table.columns[column], computed, self.ids)

    @property
    def is_result(self) -> bool:
        """Whether torchcog made these sets, though they may have been corrected since."""
        return self.column is None or is_result_column(self.wordlist.table, self.column)

    @property
    def result_columns(self) -> list[int]:
        """The columns of the list's table that hold this result, or the earlier result that it renews."""
        table = self.wordlist.table
        if not self.is_result:
            return []
        if self.column is None:
            columns = list(map(table.find, result_titles(table)))
        else:
            columns = [self.column, *companion_columns(table, self.column)]
        return [column for column in (*columns, table.find(PROPOSED_SET)) if column is not None]

    def score(self) -> BCubed:
        """B-cubed precision, recall and F against the list's own sets. Words without one are left out."""
        predicted = np.where(self.ids > 0, self.ids, -np.arange(len(self.ids)))  # an uncoded word is alone
        return b_cubed_against(self.wordlist.gold(), predicted, self.wordlist.concept_ids)

    def distances(self) -> tuple[list[str], np.ndarray]:
        """The distances between the doculects.

        Returns:
            Their names, and [doculect, doculect] the share of common concepts in which two share no set.
        """
        from torchcog.cognates.analysis.trees.distances import doculect_distances  # which imports this class

        return self.wordlist.doculect_names, doculect_distances(self)

    def tree(self, method: str = "nj") -> Tree:
        """The tree of the doculects, built from their `distances`.

        Args:
            method: "nj" for neighbour joining, rooted at the midpoint, or "upgma".
        """
        return build_tree(*self.distances(), method)

    def write(
        self,
        target: str | Path | TextIO,
        flavour: str = "typed",
        *,
        sources: str | Path | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write the input's table with the sets, their alignments and their confidences.

        Args:
            target: A .tsv, .csv or .xlsx file, a name that ends in / for CLDF, or an open text file.
            flavour: "typed" keeps every cell as it was; "edictor" makes it fit EDICTOR and LingPy.
            sources: For CLDF, a BibTeX file with the entries that the list cites.
            overwrite: Whether to replace a file that torchcog did not write, or that was edited since.
        """
        from torchcog.cognates.io.output import check_target  # which imports this class

        format = check_target(target, self.wordlist, flavour, overwrite)
        format.write(self, target, Writing(flavour, overwrite, sources))

    def to_frame(self) -> "pandas.DataFrame":
        """A pandas data frame with a row for each word, which `read_cognates` can read again.

        Returns:
            The columns doculect, concept, form, set (0 for none), alignment and confidence, and then the
            list's other columns as text. One that has one of those titles gets the ending _IN_SOURCE.
            The index is that of `WordList.to_frame`.
        """
        columns = [*self._main_columns(self.confidences), *user_columns(self.wordlist, self.result_columns)]
        return data_frame(columns, self.wordlist.origin.frame_index)

    def _repr_html_(self) -> str:
        return table_html(self, self._main_columns(f"{confidence:.2f}" for confidence in self.confidences))

    def _main_columns(self, confidences: Iterable[object]) -> list[tuple[str, Any]]:
        words = self.wordlist
        columns = words.doculects, words.concepts, words.spellings, self.ids, self.alignments, confidences
        return list(zip(FRAME_TITLES, columns, strict=True))


class Parts(NamedTuple):
    """Partial cognates.

    Attributes:
        sets: The cognate sets of a list that has each morpheme as a word.
        owners: [morpheme] The word that it is part of, in ascending order.
    """

    sets: CognateSets
    owners: np.ndarray

    @property
    def labels(self) -> list[str]:
        """[word] The sets of its morphemes."""
        return self._joined_by_word(list(map(str, self.sets.ids.tolist())), " ")

    @property
    def alignments(self) -> list[str]:
        """[word] Its morphemes, each as it is aligned within its set."""
        return self._joined_by_word(self.sets.alignments, " + ")

    @property
    def tokens(self) -> list[str]:
        """[word] Its segments, with + between the morphemes."""
        return self._joined_by_word(list(map(" ".join, self.sets.wordlist.segments)), " + ")

    def _joined_by_word(self, cells: list[str], separator: str) -> list[str]:
        """From a cell for each morpheme to one for each word."""
        bounds = np.flatnonzero(np.diff(self.owners, prepend=-1, append=-1)).tolist()
        return [separator.join(cells[start:stop]) for start, stop in pairwise(bounds)]


def number_sets(labels: np.ndarray, is_coded: np.ndarray) -> np.ndarray:
    """[word] An id for its label, from 1 in order of first appearance, or 0 unless it `is_coded`."""
    ids = np.zeros(len(labels), np.int64)
    ids[is_coded] = number(labels[is_coded].tolist())[1] + 1
    return ids
