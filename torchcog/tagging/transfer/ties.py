"""The ways in which the words of a text are tied to each other, and averages along those ties."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy import float32, int32, ndarray
from scipy.sparse import csr_array, diags_array

from torchcog.core.numbering import number

BlockMeans = Callable[[slice], ndarray]
LARGE_GROUP = 16  # words


class Neighbours(NamedTuple):
    """The words beside each word. The boundary between sentences takes the rest of a row's sum of 1."""

    shares: csr_array  # [word, word]

    @classmethod
    def of(cls, counts: csr_array) -> Self:
        """`counts[word, neighbour]`, with the boundary in the last column."""
        shares = csr_array(diags_array(1 / counts.sum(1).clip(1)) @ counts, dtype=float32)
        return cls(shares[:, :-1])

    def mean(self, values: ndarray) -> ndarray:
        """For each word, the mean of its neighbours' `values` [word, column]."""
        return self.shares @ values

    def block_means(self, values: ndarray) -> BlockMeans:
        """The same, as a function of a block of words."""
        return lambda words: self.shares[words] @ values


class Peers(NamedTuple):
    """The other words in each word's groups, such as those with its ending or after the same word."""

    into: csr_array  # [group, word] how much each word counts in a group
    out_of: csr_array  # [word, group]
    own: ndarray  # [word, 1] what comes back to a word from itself
    support: ndarray  # [word] from 0 to 1: how much its peers count beside the prior

    @classmethod
    def of(cls, counts: csr_array, weights: ndarray, prior: float = 1.0) -> Self:
        """`counts[word, group]`. A word's `weights` are how much it counts for others."""
        n_words, n_groups = counts.shape
        rows = np.arange(n_words, dtype=int32).repeat(np.diff(counts.indptr))
        counted = np.sqrt(counts.data) * weights[rows]
        others = np.bincount(counts.indices, counted, n_groups)[counts.indices] - counted
        pull = counts.data / counts.sum(1)[rows]
        pull /= others + prior

        def matrix(entries: ndarray) -> csr_array:
            return csr_array((entries.astype(float32), counts.indices, counts.indptr), counts.shape)

        own = np.bincount(rows, pull * counted, n_words).astype(float32)
        support = np.bincount(rows, pull * others, n_words).astype(float32).astype(np.float16)
        return cls(matrix(counted).T.tocsr(), matrix(pull), own[:, None], support)

    @classmethod
    def sharing(cls, keys: Iterable[Sequence[object] | ndarray], weights: ndarray) -> Self:
        """A word has one key of each kind, and its group is all that share it."""
        groups = [own if isinstance(own, ndarray) else number(own)[1] for own in keys]
        offsets = np.cumsum([0, *(own.max() + 1 for own in groups)])
        columns = (np.stack(groups, 1) + offsets[:-1]).astype(int32)
        rows = np.arange(0, columns.size + 1, len(groups), dtype=int32)
        return cls.of(
            csr_array((np.ones(columns.size), columns.ravel(), rows), (len(weights), offsets[-1])), weights
        )

    def mean(self, values: ndarray) -> ndarray:
        """For each word, the mean of its peers' `values` [word, column]. With few peers it shrinks to 0."""
        return self.out_of @ (self.into @ values) - self.own * values

    def block_means(self, values: ndarray) -> BlockMeans:
        """The same, as a function of a block of words.

        There can be more groups than words, so only the sums of large groups are kept between blocks.
        """
        large = np.flatnonzero(np.diff(self.into.indptr) >= LARGE_GROUP)
        large_sums = self.into[large] @ values

        def means(words: slice) -> ndarray:
            out_of = self.out_of[words]
            groups, columns = np.unique(out_of.indices, return_inverse=True)
            is_large = self.into.indptr[groups + 1] - self.into.indptr[groups] >= LARGE_GROUP
            sums = np.empty((len(groups), values.shape[1]), float32)
            sums[is_large] = large_sums[large.searchsorted(groups[is_large])]
            sums[~is_large] = self.into[groups[~is_large]] @ values
            out_of = csr_array((out_of.data, columns, out_of.indptr), (out_of.shape[0], len(groups)))
            return out_of @ sums - self.own[words] * values[words]

        return means
