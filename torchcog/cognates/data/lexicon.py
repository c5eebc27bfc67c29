"""Words by doculect, for the models that compare two languages at a time."""

from typing import NamedTuple, Self

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor

from torchcog.core.jit import compiled


class Listed(NamedTuple):
    """Word pairs of several doculect pairs."""

    indices: Tensor  # [pair, 2]
    batches: Tensor  # [pair] which doculect pair it is of, ascending

    def sizes(self, n_batches: int) -> Tensor:
        bounds = torch.arange(n_batches + 1, dtype=self.batches.dtype, device=self.batches.device)
        return torch.searchsorted(self.batches, bounds).diff()


class Lexicon(NamedTuple):
    """The words of doculect d are `words[starts[d] : starts[d + 1]]`, ordered by concept."""

    words: ndarray
    concepts: ndarray  # of each of `words`
    starts: ndarray

    @classmethod
    def of(cls, doculects: ndarray, concepts: ndarray) -> Self:
        """Doculects are numbered anew, from 0, in their order."""
        words = np.lexsort((concepts, doculects))
        starts = np.concatenate([[0], np.unique(doculects, return_counts=True)[1].cumsum()])
        return cls(words.astype(np.int32), concepts[words], starts)

    @property
    def n_doculects(self) -> int:
        return len(self.starts) - 1

    def synonyms(self, doculect_pairs: ndarray) -> Listed:
        """Each word of the first doculect with each word of the second for the same concept, in order."""
        n_pairs = _list_synonyms(*self, doculect_pairs, *_room(0))
        room = _room(n_pairs)
        _list_synonyms(*self, doculect_pairs, *room)
        return Listed(*map(torch.from_numpy, room))

    def shuffled(self, doculect_pairs: ndarray, orders: ndarray, n_shuffles: int) -> Listed:
        """Each word of the first doculect with that many of the second, or with all that it has.

        `orders` is `words` with each doculect's in random order. Shuffle k turns the second's by k places.
        """
        a_sizes, b_sizes = np.diff(self.starts)[doculect_pairs].T
        room = _room(int((a_sizes * b_sizes.clip(max=n_shuffles)).sum()))
        _list_shuffled(orders, self.starts, doculect_pairs, n_shuffles, *room)
        return Listed(*map(torch.from_numpy, room))


def nth_pairs(numbers: ndarray) -> ndarray:
    """The pairs with these numbers in the sequence (0, 0), (1, 0), (1, 1), (2, 0) and so on."""
    first = ((np.sqrt(8 * numbers + 1) - 1) // 2).astype(np.int64)
    return np.stack([first, numbers - first * (first + 1) // 2], 1)


def _room(n_pairs: int) -> tuple[ndarray, ndarray]:
    return np.empty((n_pairs, 2), np.int32), np.empty(n_pairs, np.int32)


@compiled
def _list_synonyms(
    words: ndarray,
    concepts: ndarray,
    starts: ndarray,
    doculect_pairs: ndarray,
    pairs: ndarray,
    batches: ndarray,
) -> int:
    """Write as many pairs as there is room for, and count them all."""
    n_pairs = 0
    for batch in range(len(doculect_pairs)):
        a, b = doculect_pairs[batch, 0], doculect_pairs[batch, 1]
        first, stop = starts[b], starts[b + 1]
        for i in range(starts[a], starts[a + 1]):
            while first < stop and concepts[first] < concepts[i]:
                first += 1
            j = first
            while j < stop and concepts[j] == concepts[i]:
                if n_pairs < len(pairs):
                    pairs[n_pairs, 0], pairs[n_pairs, 1], batches[n_pairs] = words[i], words[j], batch
                n_pairs, j = n_pairs + 1, j + 1
    return n_pairs


@compiled
def _list_shuffled(
    orders: ndarray,
    starts: ndarray,
    doculect_pairs: ndarray,
    n_shuffles: int,
    pairs: ndarray,
    batches: ndarray,
) -> None:
    n_pairs = 0
    for batch in range(len(doculect_pairs)):
        a, b = doculect_pairs[batch, 0], doculect_pairs[batch, 1]
        j = first = starts[b]
        stop = starts[b + 1]
        for i in range(starts[a], starts[a + 1]):
            other = j = j + 1 if j + 1 < stop else first
            for _ in range(min(n_shuffles, stop - first)):
                pairs[n_pairs, 0], pairs[n_pairs, 1], batches[n_pairs] = orders[i], orders[other], batch
                n_pairs, other = n_pairs + 1, other + 1 if other + 1 < stop else first
