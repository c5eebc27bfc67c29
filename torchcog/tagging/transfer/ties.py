"""The ways in which the words of a text are tied to each other, and averages along those ties."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy import float32, ndarray
from scipy.sparse import csr_array, diags_array

from torchcog.core.numbering import number


class Neighbours(NamedTuple):
    """The words beside each word. The last column is the boundary between sentences."""

    shares: csr_array  # [word, word + 1]

    @classmethod
    def of(cls, counts: csr_array) -> Self:
        return cls(csr_array(diags_array(1 / counts.sum(1).clip(1)) @ counts, dtype=float32))

    def mean(self, values: ndarray) -> ndarray:
        return self.shares @ np.pad(values, ((0, 1), (0, 0)))


class Peers(NamedTuple):
    """The other words in each word's groups, such as those with its ending or after the same word."""

    into: csr_array  # [group, word] how much each word counts in a group
    out_of: csr_array  # [word, group]
    own: ndarray  # [word, 1] what comes back to a word from itself
    support: ndarray  # [word] from 0 to 1: how much its peers count beside the prior

    @classmethod
    def of(cls, counts: csr_array, weights: ndarray, prior: float = 1.0) -> Self:
        """`counts[word, group]`. A word's `weights` are how much it counts for others."""
        members = counts.tocoo()
        counted = np.sqrt(members.data) * weights[members.row]
        others = np.bincount(members.col, counted, counts.shape[1])[members.col] - counted
        pull = members.data / counts.sum(1)[members.row] / (others + prior)
        into, out_of = (csr_array((x.astype(float32), members.coords), counts.shape) for x in (counted, pull))
        own, support = (
            np.bincount(members.row, pull * x, counts.shape[0]).astype(float32) for x in (counted, others)
        )
        return cls(into.T.tocsr(), out_of, own[:, None], support)

    @classmethod
    def sharing(cls, keys: Sequence[Sequence[object] | ndarray], weights: ndarray) -> Self:
        """A word has one key of each kind, and its group is all that share it."""
        groups = [own if isinstance(own, ndarray) else number(own)[1] for own in keys]
        offsets = np.cumsum([0, *(own.max() + 1 for own in groups)])
        columns = np.stack(groups, 1) + offsets[:-1]
        rows = np.arange(0, columns.size + 1, len(keys))
        return cls.of(
            csr_array((np.ones(columns.size), columns.ravel(), rows), (len(weights), offsets[-1])), weights
        )

    def mean(self, values: ndarray) -> ndarray:
        """It shrinks toward 0 for a word with few peers."""
        return self.out_of @ (self.into @ values) - self.own * values
