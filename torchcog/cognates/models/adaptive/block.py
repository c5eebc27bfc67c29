"""A block: the words of some doculects, with every pair of them that shares a concept."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.models.adaptive.vocabulary import Vocabulary
from torchcog.dp import SimilarPairs


@dataclass(frozen=True, eq=False, repr=False)
class Block:
    """Words, each paired with the earlier words of its concept. Its length is its number of pairs."""

    words: Vocabulary  # ordered by concept, and then by doculect
    doculects: ndarray  # [word] numbered from 0 within the block
    starts: ndarray  # [concept + 1] the first word of each concept
    first: ndarray  # [pair] the later word, in ascending order
    second: ndarray  # [pair] the earlier word

    @classmethod
    def of(cls, words: Vocabulary) -> Self:
        """Pair these words, which must be ordered by concept and then by doculect."""
        sizes = np.unique(words.concepts, return_counts=True)[1]
        starts = np.concatenate([[0], sizes.cumsum()])
        n_earlier = np.arange(len(words)) - starts[:-1].repeat(sizes)  # [word] within its concept
        first = np.arange(len(words), dtype=np.int32).repeat(n_earlier)
        # A word's pairs end with the word just before it, and their earlier words count up to that one.
        offsets = n_earlier.cumsum() - np.arange(len(words))
        second = (np.arange(len(first)) - offsets.repeat(n_earlier)).astype(np.int32)
        return cls(words, np.unique(words.doculects, return_inverse=True)[1], starts, first, second)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def concepts(self) -> ndarray:
        """[pair] The concept of each pair, numbered from 0 within the block."""
        return np.arange(len(self.starts) - 1, dtype=np.int32).repeat(np.diff(self.starts))[self.first]

    @cached_property
    def doculect_pairs(self) -> ndarray:
        """[pair] The first word's doculect times the number of doculects, plus the second word's doculect."""
        return self.doculects[self.first] * (self.doculects.max() + 1) + self.doculects[self.second]

    @cached_property
    def are_synonyms(self) -> ndarray:
        """[pair] Whether the two words are of one doculect."""
        return self.doculects[self.first] == self.doculects[self.second]

    @cached_property
    def coded_pairs(self) -> tuple[ndarray, ndarray]:
        """The indices of the pairs whose words an expert has both coded, and whether each is cognate."""
        a, b = self.words.codes[self.first], self.words.codes[self.second]
        pairs = np.flatnonzero((a >= 0) & (b >= 0))
        return pairs, a[pairs] == b[pairs]

    def links(self, distances: ndarray, members: ndarray, max_distance: float = 1.0) -> SimilarPairs:
        """Return the close pairs in the form that clustering takes, where each word also links to itself.

        Args:
            distances: [pair] The distance of each pair.
            members: [word] The number that each word has outside the block.
            max_distance: The greatest distance to keep.
        """
        words = np.arange(len(members))
        ends = np.bincount(self.first, minlength=len(members)).cumsum()  # of each word's pairs
        rows, columns = np.insert(self.first, ends, words), np.insert(self.second, ends, words)
        distances = np.insert(distances, ends, 0)
        kept = slice(None) if max_distance >= 1 else distances <= np.float32(max_distance)
        arrays = members, self.starts, rows[kept], columns[kept], distances[kept]
        return SimilarPairs(*map(torch.from_numpy, arrays))
