"""Words by doculect, for the models that compare two languages at a time.

Below, `doculect_pairs` [batch, 2] lists pairs of doculects. The word pairs of one of them are a *batch*.
"""

from typing import NamedTuple, Self

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor

from torchcog.core.jit import compiled


class PairBatches(NamedTuple):
    """The word pairs of several pairs of doculects."""

    indices: Tensor  # [pair, 2] a word of the first doculect, and one of the second
    batches: Tensor  # [pair] the pair of doculects that it belongs to, ascending

    def sizes(self, n_batches: int) -> Tensor:
        """[batch] The number of word pairs."""
        bounds = torch.arange(n_batches + 1, dtype=self.batches.dtype, device=self.batches.device)
        return torch.searchsorted(self.batches, bounds).diff()


class DoculectWords(NamedTuple):
    """Words in order of doculect, and within a doculect in order of concept."""

    words: ndarray  # [entry] the word's index in the caller's arrays
    concepts: ndarray  # [entry]
    starts: ndarray  # [doculect + 1] each doculect's first entry, and then the number of entries

    @classmethod
    def of(cls, doculects: ndarray, concepts: ndarray) -> Self:
        """Sort words by their `doculects` and `concepts` [word]. Doculects are renumbered from 0."""
        words = np.lexsort((concepts, doculects))
        starts = np.concatenate([[0], np.unique(doculects, return_counts=True)[1].cumsum()])
        return cls(words.astype(np.int32), concepts[words], starts)

    @property
    def n_doculects(self) -> int:
        return len(self.starts) - 1

    def synonyms(self, doculect_pairs: ndarray) -> PairBatches:
        """Pair each word of the first doculect with each of the second for the same concept, in order."""
        n_pairs = _list_synonyms(self, doculect_pairs, *_empty_pairs(0))
        pairs, batches = _empty_pairs(n_pairs)
        _list_synonyms(self, doculect_pairs, pairs, batches)
        return PairBatches(torch.from_numpy(pairs), torch.from_numpy(batches))

    def shuffled(self, doculect_pairs: ndarray, shuffled_words: ndarray, n_shuffles: int) -> PairBatches:
        """Pair each word of the first doculect with `n_shuffles` of the second, or all if it has fewer.

        `shuffled_words` [entry] is `words` with each doculect's in random order. In that order, the first
        doculect's word i meets the second's words i + 1, i + 2 and so on, wrapping round at the end.
        """
        a_sizes, b_sizes = np.diff(self.starts)[doculect_pairs].T
        pairs, batches = _empty_pairs(int((a_sizes * b_sizes.clip(max=n_shuffles)).sum()))
        _list_shuffled(self._replace(words=shuffled_words), doculect_pairs, n_shuffles, pairs, batches)
        return PairBatches(torch.from_numpy(pairs), torch.from_numpy(batches))


def nth_pairs(numbers: ndarray) -> ndarray:
    """[pair, 2] The pairs at these places in the sequence (0, 0), (1, 0), (1, 1), (2, 0) and so on."""
    first = ((np.sqrt(8 * numbers + 1) - 1) // 2).astype(np.int64)
    return np.stack([first, numbers - first * (first + 1) // 2], 1)


def _empty_pairs(n_pairs: int) -> tuple[ndarray, ndarray]:
    """Arrays for the two fields of `PairBatches`."""
    return np.empty((n_pairs, 2), np.int32), np.empty(n_pairs, np.int32)


@compiled
def _list_synonyms(lexicon: DoculectWords, doculect_pairs: ndarray, pairs: ndarray, batches: ndarray) -> int:
    """Write as many pairs of synonyms as `pairs` and `batches` have room for, and return the full count."""
    words, concepts, starts = lexicon
    n_pairs = 0
    for batch in range(len(doculect_pairs)):
        a, b = doculect_pairs[batch, 0], doculect_pairs[batch, 1]
        b_start, b_stop = starts[b], starts[b + 1]
        for a_entry in range(starts[a], starts[a + 1]):
            while b_start < b_stop and concepts[b_start] < concepts[a_entry]:
                b_start += 1
            b_entry = b_start
            while b_entry < b_stop and concepts[b_entry] == concepts[a_entry]:
                if n_pairs < len(pairs):
                    pairs[n_pairs, 0], pairs[n_pairs, 1] = words[a_entry], words[b_entry]
                    batches[n_pairs] = batch
                n_pairs += 1
                b_entry += 1
    return n_pairs


@compiled
def _list_shuffled(
    lexicon: DoculectWords, doculect_pairs: ndarray, n_shuffles: int, pairs: ndarray, batches: ndarray
) -> None:
    """Fill `pairs` and `batches` for `DoculectWords.shuffled`, from words that are shuffled already."""
    words, _, starts = lexicon
    n_pairs = 0
    for batch in range(len(doculect_pairs)):
        a, b = doculect_pairs[batch, 0], doculect_pairs[batch, 1]
        b_start, b_stop = starts[b], starts[b + 1]
        first_partner = b_start
        for a_entry in range(starts[a], starts[a + 1]):
            first_partner = first_partner + 1 if first_partner + 1 < b_stop else b_start
            b_entry = first_partner
            for _shuffle in range(min(n_shuffles, b_stop - b_start)):
                pairs[n_pairs, 0], pairs[n_pairs, 1] = words[a_entry], words[b_entry]
                batches[n_pairs] = batch
                n_pairs += 1
                b_entry = b_entry + 1 if b_entry + 1 < b_stop else b_start
