"""Cognate codes as experts assign them, for keeping, scoring and exporting alike.

A word can be in several sets, a code can be doubtful, a set can span concepts, and the ids can be those of a
word's morphemes.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy import ndarray

from torchcog.core.numbering import number

WHOLE_NUMBER = re.compile(r"[1-9][0-9]{0,14}")  # a label that can serve as the number of its set


@dataclass(frozen=True, eq=False, repr=False)
class Codes:
    """A list's cognate judgements. A *judgement* puts one word, or one of its morphemes, into one set."""

    n_words: int  # in the list, coded or not
    labels: list[str]  # [set] its id as typed; sets of different concepts may have the same
    words: ndarray  # [judgement] the word's place in the list, ascending
    sets: ndarray  # [judgement] index into `labels`
    is_doubtful: ndarray  # [judgement] whether it was marked as uncertain
    morphemes: ndarray | None = None  # [judgement] which of the word's morphemes, if the ids are of those
    partly_coded: ndarray | None = None  # the words that have an id of 0 for one of their morphemes

    @classmethod
    def of_ids(cls, ids: ndarray) -> Self:
        """The codes that put each word into the one set that `ids` [word] gives, or into none for 0."""
        words = np.flatnonzero(ids)
        numbers, sets = np.unique(ids[words], return_inverse=True)
        return cls(len(ids), list(map(str, numbers.tolist())), words, sets, np.zeros(len(words), bool))

    @property
    def has_overlap(self) -> bool:
        """Whether any word has several judgements."""
        return bool((np.diff(self.words) == 0).any())

    def select(self, is_kept: ndarray) -> Self:
        """Only the judgements for which `is_kept` [judgement] is true. The sets keep their indices."""
        morphemes = None if self.morphemes is None else self.morphemes[is_kept]
        return replace(
            self,
            words=self.words[is_kept],
            sets=self.sets[is_kept],
            is_doubtful=self.is_doubtful[is_kept],
            morphemes=morphemes,
        )

    def set_numbers(self) -> ndarray:
        """[set] A distinct number for each set, from 1.

        A set whose label is a number keeps it, unless an earlier set has the same. The others get higher
        numbers in the order of their first judgements, or 0 if they have none.
        """
        set_of_number: dict[int, int] = {}
        for set_, label in enumerate(self.labels):
            if WHOLE_NUMBER.fullmatch(label):
                set_of_number.setdefault(int(label), set_)
        numbers = np.zeros(len(self.labels), np.int64)
        numbers[list(set_of_number.values())] = list(set_of_number)
        first_judgements = np.unique(self.sets, return_index=True)[1]
        sets_in_order = self.sets[np.sort(first_judgements)]
        unnumbered = sets_in_order[numbers[sets_in_order] == 0]
        numbers[unnumbered] = numbers.max(initial=0) + 1 + np.arange(len(unnumbered))
        return numbers

    def sets_by_word(self) -> dict[int, list[int]]:
        """The sets of each coded word, in the order in which they were typed."""
        sets: dict[int, list[int]] = {}
        for word, set_ in zip(self.words.tolist(), self.sets.tolist(), strict=True):
            sets.setdefault(word, []).append(set_)
        return sets

    @cached_property
    def whole_words(self) -> "Codes":
        """The codes of whole words. If the ids are of morphemes, words share a set if all morphemes do.

        A word with an uncoded morpheme is then not coded.
        """
        if self.morphemes is None:
            return self
        incomplete = () if self.partly_coded is None else self.partly_coded
        by_word = self.select(~np.isin(self.words, incomplete)).sets_by_word()
        combinations, sets = number(list(map(tuple, by_word.values())))
        labels = [" ".join(self.labels[set_] for set_ in combination) for combination in combinations]
        words = np.array(list(by_word), np.int64)
        is_doubtful = np.isin(words, self.words[self.is_doubtful])
        return Codes(self.n_words, labels, words, sets, is_doubtful)

    @cached_property
    def main_sets(self) -> ndarray:
        """[word] One set of `whole_words` for each word, or -1 if it is not coded.

        Of several sets, a sure one comes before a doubtful one, and then a larger before a smaller.
        """
        codes = self.whole_words
        order = np.arange(len(codes.words))
        if codes.has_overlap:
            sizes = np.bincount(codes.sets)[codes.sets]
            # Labels break ties, so that the result does not depend on the order of the rows.
            label_ranks = np.argsort(np.argsort(codes.labels))[codes.sets]
            order = np.lexsort((label_ranks, -sizes, codes.is_doubtful, codes.words))
        words, firsts = np.unique(codes.words[order], return_index=True)
        main_sets = np.full(self.n_words, -1)
        main_sets[words] = codes.sets[order[firsts]]
        return main_sets
