"""A block: the words of some doculects, with every pair of them that shares a concept."""

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.models.adaptive.vocabulary import Vocabulary
from torchcog.dp import SimilarPairs


class Block:
    """Words, each paired with the earlier words of its concept. Its length is its number of pairs.

    Attributes:
        words: The words, which must be ordered by concept and then by doculect.
        doculects: [word] Its doculect, numbered from 0 within the block.
        starts: [concept + 1] The first word of each concept.
        first: [pair] The later word, in ascending order.
        second: [pair] The earlier word.
        concepts: [pair] Its concept, numbered from 0 within the block.
        doculect_pairs: [pair] The first word's doculect times the number of doculects, plus the second's.
        are_synonyms: [pair] Whether the two words are of one doculect.
        coded_pairs: [coded pair] The indices of the pairs whose words an expert has both coded.
        are_cognate: [coded pair] Whether the expert put the two into one set.
    """

    def __init__(self, words: Vocabulary) -> None:
        self.words = words
        self.doculects = np.unique(words.doculects, return_inverse=True)[1]
        sizes = np.unique(words.concepts, return_counts=True)[1]
        self.starts = np.concatenate([[0], sizes.cumsum()])
        n_earlier = np.arange(len(words)) - self.starts[:-1].repeat(sizes)  # [word] within its concept
        self.first = np.arange(len(words), dtype=np.int32).repeat(n_earlier)
        # A word's pairs end with the word just before it, and their earlier words count up to that one.
        offsets = n_earlier.cumsum() - np.arange(len(words))
        self.second = (np.arange(len(self.first)) - offsets.repeat(n_earlier)).astype(np.int32)
        self.concepts = np.arange(len(sizes), dtype=np.int32).repeat(sizes)[self.first]

        a, b = self.doculects[self.first], self.doculects[self.second]
        self.doculect_pairs = a * (self.doculects.max() + 1) + b
        self.are_synonyms = a == b
        a, b = words.codes[self.first], words.codes[self.second]
        self.coded_pairs = np.flatnonzero((a >= 0) & (b >= 0))
        self.are_cognate = a[self.coded_pairs] == b[self.coded_pairs]

    def __len__(self) -> int:
        return len(self.first)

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
