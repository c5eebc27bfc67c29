"""The ways in which the words of a text are tied to each other, and averages along those ties."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy import float32, int32, ndarray
from scipy.sparse import csr_array, diags_array

from torchcog.core.numbering import number

BlockMeans = Callable[[slice], ndarray]
WORDS_PER_BLOCK = 1 << 15  # whose features are held at once, at 1.4 KB a word
MAX_ROOMY_WORDS = 400_000  # a larger vocabulary computes again what a smaller one has room to keep
LARGE_GROUP = 32  # words
PRIOR = 1.0  # the weight of a peer whose values are 0


def word_blocks(n_words: int) -> list[slice]:
    """In a large vocabulary the first blocks are smaller, since common words have most of the neighbours."""
    starts = set(range(0, n_words, WORDS_PER_BLOCK))
    if n_words > MAX_ROOMY_WORDS:
        starts |= {WORDS_PER_BLOCK >> halvings for halvings in range(1, 10)}
    return [slice(*ends) for ends in pairwise(sorted({*starts, n_words}))]


class LazyRows:
    """A sparse matrix whose rows are computed when they are asked for."""

    def __init__(self, compute: Callable[[slice | ndarray], csr_array], n_rows: int) -> None:
        self._compute = compute
        self._n_rows = n_rows

    def __getitem__(self, rows: slice | ndarray) -> csr_array:
        return self._compute(rows)

    def __matmul__(self, values: ndarray) -> ndarray:
        return np.vstack([self[rows] @ values for rows in word_blocks(self._n_rows)])


class Neighbours(NamedTuple):
    """The words beside each word. The boundary between sentences takes the rest of a row's sum of 1."""

    shares: csr_array | LazyRows  # [word, word]

    @classmethod
    def of(cls, counts: csr_array) -> Self:
        """`counts[word, neighbour]`, with the boundary in the last column."""

        def shares(words: slice | ndarray) -> csr_array:
            block = counts[words]
            return csr_array(diags_array(1 / block.sum(1).clip(1)) @ block, dtype=float32)[:, :-1]

        n_words = counts.shape[0]
        return cls(LazyRows(shares, n_words) if n_words > MAX_ROOMY_WORDS else shares(slice(None)))

    def mean(self, values: ndarray) -> ndarray:
        """For each word, the mean of its neighbours' `values` [word, column]."""
        return self.shares @ values

    def block_means(self, values: ndarray) -> BlockMeans:
        """The same, as a function of a block of words."""
        return lambda words: self.shares[words] @ values


class Peers(NamedTuple):
    """The other words in each word's groups, such as those with its ending or after the same word."""

    into: csr_array | LazyRows  # [group, word] how much each word counts in a group
    out_of: csr_array | LazyRows  # [word, group]
    is_large: ndarray  # [group] whether it has at least LARGE_GROUP words
    own: ndarray  # [word, 1] what comes back to a word from itself
    support: ndarray  # [word] from 0 to 1: how much its peers count beside the prior

    @classmethod
    def of(cls, counts: csr_array, weights: ndarray, transposed: csr_array | None = None) -> Self:
        """`counts[word, group]`. A word's `weights` are how much it counts for others.

        If the `transposed` counts are at hand, a large vocabulary keeps only those two tables. Any column of
        them past the last word is ignored.
        """
        n_words = counts.shape[0]
        totals = _with_data(counts, np.sqrt(counts.data, dtype=float)).T @ weights

        def entries(words: slice | ndarray) -> tuple[csr_array, ndarray, ndarray, ndarray]:
            """Rows of `out_of`; and for each entry its row, its word's weight and that of the others."""
            block = counts[words]
            rows = np.arange(block.shape[0]).repeat(np.diff(block.indptr))
            counted = np.sqrt(block.data, dtype=float) * weights[words][rows]
            others = totals[block.indices] - counted
            pull = block.data / block.sum(1)[rows] / (others + PRIOR)
            return _with_data(block, pull), rows, counted, others

        by_group = counts.T.tocsr() if transposed is None else transposed

        def into(groups: slice | ndarray) -> csr_array:
            block = by_group[groups][:, :n_words]
            return _with_data(
                block, (np.sqrt(block.data, dtype=float) * weights[block.indices]).astype(float32)
            )

        def out_of(words: slice | ndarray) -> csr_array:
            pull = entries(words)[0]
            return _with_data(pull, pull.data.astype(float32))

        own = np.empty((n_words, 1), float32)
        support = np.empty(n_words, np.float16)
        for words in word_blocks(n_words):
            pull, rows, counted, others = entries(words)
            own[words, 0] = np.bincount(rows, pull.data * counted, pull.shape[0])
            support[words] = np.bincount(rows, pull.data * others, pull.shape[0]).astype(float32)
        is_large = np.diff(by_group.indptr) >= LARGE_GROUP
        if transposed is not None and n_words > MAX_ROOMY_WORDS:
            return cls(LazyRows(into, len(is_large)), LazyRows(out_of, n_words), is_large, own, support)
        return cls(into(slice(None)), out_of(slice(None)), is_large, own, support)

    @classmethod
    def sharing(cls, keys: Iterable[Sequence[object] | ndarray], weights: ndarray) -> Self:
        """A word has one key of each kind, and its group is all that share it."""
        groups = [own if isinstance(own, ndarray) else number(own)[1] for own in keys]
        offsets = np.cumsum([0, *(own.max() + 1 for own in groups)])
        columns = (np.stack(groups, 1) + offsets[:-1]).astype(int32)
        rows = np.arange(0, columns.size + 1, len(groups), dtype=int32)
        return cls.of(
            csr_array((np.ones(columns.size, np.int8), columns.ravel(), rows), (len(weights), offsets[-1])),
            weights,
        )

    def mean(self, values: ndarray) -> ndarray:
        """For each word, the mean of its peers' `values` [word, column]. With few peers it shrinks to 0."""
        return self.out_of @ (self.into @ values) - self.own * values

    def block_means(self, values: ndarray) -> BlockMeans:
        """The same, as a function of a block of words.

        There can be more groups than words, so only the sums of large groups are kept between blocks.
        """
        large = np.flatnonzero(self.is_large)
        large_sums = np.empty((len(large), values.shape[1]), float32)
        n_parts = 1 + len(values) // WORDS_PER_BLOCK
        for part in range(n_parts):  # interleaved, since the largest groups come first
            large_sums[part::n_parts] = self.into[large[part::n_parts]] @ values

        def means(words: slice) -> ndarray:
            out_of = self.out_of[words]
            groups, columns = np.unique(out_of.indices, return_inverse=True)
            is_large = self.is_large[groups]
            sums = np.empty((len(groups), values.shape[1]), float32)
            sums[is_large] = large_sums[large.searchsorted(groups[is_large])]
            sums[~is_large] = self.into[groups[~is_large]] @ values
            out_of = csr_array((out_of.data, columns, out_of.indptr), (out_of.shape[0], len(groups)))
            return out_of @ sums - self.own[words] * values[words]

        return means


def _with_data(matrix: csr_array, data: ndarray) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)
