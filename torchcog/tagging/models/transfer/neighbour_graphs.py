"""Weighted graphs over the words of a text, and the means of values over each word's neighbours in them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy import float32, int32, ndarray
from scipy.sparse import csr_array, diags_array

from torchcog.core.numbering import number

BlockMeans = Callable[[slice], ndarray]  # from a block of words to their means [word, column]
WORDS_PER_BLOCK = 1 << 15  # whose features are held at once, at 1.4 KB a word
MAX_CACHED_WORDS = 400_000  # a larger vocabulary computes again what a smaller one has room to keep
LARGE_GROUP = 32  # words
PRIOR = 1.0  # each group has an imagined member of this weight, whose values are 0


def word_blocks(n_words: int) -> list[slice]:
    """Cut a vocabulary into blocks that fit in memory.

    In a large vocabulary the first blocks are smaller, since common words have most of the neighbours.
    """
    starts = set(range(0, n_words, WORDS_PER_BLOCK))
    if n_words > MAX_CACHED_WORDS:
        starts |= {WORDS_PER_BLOCK >> halvings for halvings in range(1, 10)}
    return [slice(*ends) for ends in pairwise(sorted({*starts, n_words}))]


class LazyRows:
    """A sparse matrix of `n_rows` rows, which `compute` makes when they are asked for."""

    def __init__(self, compute: Callable[[slice | ndarray], csr_array], n_rows: int) -> None:
        self._compute = compute
        self._n_rows = n_rows

    def __getitem__(self, rows: slice | ndarray) -> csr_array:
        return self._compute(rows)

    def __matmul__(self, values: ndarray) -> ndarray:
        return np.vstack([self[rows] @ values for rows in word_blocks(self._n_rows)])


class AdjacencyGraph(NamedTuple):
    """Links each word to the words that stand beside it in the text, on one side."""

    shares: csr_array | LazyRows  # [word, neighbour] the sentence boundary takes what a row lacks of 1

    @classmethod
    def from_counts(cls, counts: csr_array) -> Self:
        """From bigram `counts` [word, neighbour + 1], with the sentence boundary in the last column."""

        def shares(words: slice | ndarray) -> csr_array:
            block = counts[words]
            return csr_array(diags_array(1 / block.sum(1).clip(1)) @ block, dtype=float32)[:, :-1]

        n_words = counts.shape[0]
        return cls(LazyRows(shares, n_words) if n_words > MAX_CACHED_WORDS else shares(slice(None)))

    def mean(self, values: ndarray) -> ndarray:
        """The mean [word, column] of `values` [word, column] over each word's neighbours."""
        return self.shares @ values

    def block_means(self, values: ndarray) -> BlockMeans:
        """`mean`, as a function of a block of words."""
        return lambda words: self.shares[words] @ values


class GroupGraph(NamedTuple):
    """Links each word to the other words in its groups, such as those with its suffix or in its cluster.

    The links would be too many to hold, so a mean goes in two steps: from words to groups, and back.
    """

    to_groups: csr_array | LazyRows  # [group, word] the weight of each word in the sum of a group
    to_words: csr_array | LazyRows  # [word, group] the weight of each group's sum in the mean of a word
    is_large: ndarray  # [group] whether it has at least LARGE_GROUP words
    self_weights: ndarray  # [word, 1] how much of a word's values comes back to it, and is taken away again
    support: ndarray  # [word] from 0 to 1: how much its neighbours count beside the prior

    @classmethod
    def from_counts(cls, counts: csr_array, weights: ndarray, transposed: csr_array | None = None) -> Self:
        """From how often each word is in each group.

        Args:
            counts: [word, group]
            weights: [word] How much each word counts for the others.
            transposed: [group, word] The same counts, if the caller keeps them anyway. A large vocabulary
                then needs no further tables. Any column past the last word is ignored.
        """
        n_words = counts.shape[0]
        group_weights = _with_data(counts, np.sqrt(counts.data, dtype=float)).T @ weights
        by_group = counts.T.tocsr() if transposed is None else transposed

        def entries(words: slice | ndarray) -> tuple[csr_array, ndarray, ndarray, ndarray]:
            """Rows of `to_words`; and for each entry its row, and the weights of its word and of the rest."""
            block = counts[words]
            rows = np.arange(block.shape[0]).repeat(np.diff(block.indptr))
            of_word = np.sqrt(block.data, dtype=float) * weights[words][rows]
            of_rest = group_weights[block.indices] - of_word
            shares = block.data / block.sum(1)[rows] / (of_rest + PRIOR)
            return _with_data(block, shares), rows, of_word, of_rest

        def to_groups(groups: slice | ndarray) -> csr_array:
            block = by_group[groups][:, :n_words]
            of_word = np.sqrt(block.data, dtype=float) * weights[block.indices]
            return _with_data(block, of_word.astype(float32))

        def to_words(words: slice | ndarray) -> csr_array:
            shares = entries(words)[0]
            return _with_data(shares, shares.data.astype(float32))

        self_weights = np.empty((n_words, 1), float32)
        support = np.empty(n_words, np.float16)
        for words in word_blocks(n_words):
            shares, rows, of_word, of_rest = entries(words)
            self_weights[words, 0] = np.bincount(rows, shares.data * of_word, shares.shape[0])
            support[words] = np.bincount(rows, shares.data * of_rest, shares.shape[0]).astype(float32)
        is_large = np.diff(by_group.indptr) >= LARGE_GROUP
        if transposed is not None and n_words > MAX_CACHED_WORDS:
            lazy = LazyRows(to_groups, len(is_large)), LazyRows(to_words, n_words)
            return cls(*lazy, is_large, self_weights, support)
        return cls(to_groups(slice(None)), to_words(slice(None)), is_large, self_weights, support)

    @classmethod
    def from_keys(cls, keys: Iterable[Sequence[str] | ndarray], weights: ndarray) -> Self:
        """From several lists of keys [word]. In each list, the words that share a key are a group."""
        groupings = [key if isinstance(key, ndarray) else number(key)[1] for key in keys]
        offsets = np.cumsum([0, *(groups.max() + 1 for groups in groupings)])
        columns = (np.stack(groupings, 1) + offsets[:-1]).astype(int32).ravel()
        starts = np.arange(0, len(columns) + 1, len(groupings), dtype=int32)
        counts = csr_array((np.ones(len(columns), np.int8), columns, starts), (len(weights), offsets[-1]))
        return cls.from_counts(counts, weights)

    def mean(self, values: ndarray) -> ndarray:
        """The mean [word, column] of `values` over each word's neighbours. With few, it shrinks towards 0."""
        return self.to_words @ (self.to_groups @ values) - self.self_weights * values

    def block_means(self, values: ndarray) -> BlockMeans:
        """`mean`, as a function of a block of words.

        There can be more groups than words, so only the sums of large groups are kept between blocks.
        """
        if len(values) <= WORDS_PER_BLOCK:  # one block is quicker done whole
            return lambda words: self.mean(values)[words]
        large = np.flatnonzero(self.is_large)
        large_sums = np.empty((len(large), values.shape[1]), float32)
        n_parts = 1 + len(values) // WORDS_PER_BLOCK
        for part in range(n_parts):  # interleaved, since the largest groups come first
            large_sums[part::n_parts] = self.to_groups[large[part::n_parts]] @ values

        def means(words: slice) -> ndarray:
            shares = self.to_words[words]
            groups, columns = np.unique(shares.indices, return_inverse=True)
            is_large = self.is_large[groups]
            sums = np.empty((len(groups), values.shape[1]), float32)
            sums[is_large] = large_sums[large.searchsorted(groups[is_large])]
            sums[~is_large] = self.to_groups[groups[~is_large]] @ values
            shares = csr_array((shares.data, columns, shares.indptr), (shares.shape[0], len(groups)))
            return shares @ sums - self.self_weights[words] * values[words]

        return means


def _with_data(matrix: csr_array, data: ndarray) -> csr_array:
    """A matrix with entries in the same places, but with other values."""
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)
