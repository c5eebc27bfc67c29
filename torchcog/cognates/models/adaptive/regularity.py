"""How regular the sounds are that two words set against each other, by the list's other concepts.

A correspondence's ratio is how much more often it occurs in cognates than by chance. It starts from the PMI
table, and is updated in turn by the whole block and by the two doculects, for sound classes and then for the
typed segments. Each update is the mean of a Poisson rate under a gamma prior.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.data.sounds.asjp import ALPHABET, VOWELS
from torchcog.cognates.models.adaptive.block import Block
from torchcog.core.jit import compiled, inlined
from torchcog.dp import Scoring, align

GAP_SCORE = -1.8
BLOCK_PRIOR, PAIR_PRIOR = 3.0, 0.7  # how many counts the ratio so far is worth
MAX_SEGMENTS = 1000  # rarer ones count as their class
CELLS_PER_CALL = 2**22
FIRST_VOWEL, GAP_CLASS = ALPHABET.index(VOWELS[0]), len(ALPHABET)


class Regularity(NamedTuple):
    """Sums of log ratios, for each pair."""

    classes: ndarray
    consonants: ndarray  # of those that are matched
    irregular: ndarray  # of the matched consonants that speak against cognacy
    segments: ndarray


class _Alphabet(NamedTuple):
    symbols: ndarray  # [column, side] the last one is the gap
    frequencies: ndarray  # [doculect + 1, symbol] the last row is their mean


class AlignedPairs:
    """The columns of all pairs' best alignments under the PMI table, end to end."""

    def __init__(self, block: Block, scoring: Scoring, device: torch.device) -> None:
        self._block, words = block, block.words.classes
        self.scores, self._starts, places = _align(block, scoring, device)
        classes, mask = words.sounds.numpy().astype(np.int64), words.mask().numpy()
        self._classes = _alphabet(classes, len(ALPHABET), mask, block.doculects, places)
        self._segments = _alphabet(*_segments_in_place(block), mask, block.doculects, places)
        table = np.pad(scoring.table.cpu().numpy(), (0, 1), constant_values=GAP_SCORE)
        self._first_ratios = np.exp(table)[*self._classes.symbols.T]
        self._by_doculects = block.doculect_pairs.astype(
            np.uint16 if block.doculects.max() < 255 else int
        ).argsort(kind="stable")

    def regularity(self, chances: ndarray, with_segments: bool = True) -> Regularity:
        """Each pair is counted by its chance of being cognate."""
        block, ratios = self._block, self._first_ratios.copy()
        weights = chances * ~block.are_synonyms
        self._update(ratios, self._classes, weights)
        classes, consonants, irregular = _log_products(ratios, self._starts, self._classes.symbols)
        if with_segments:
            self._update(ratios, self._segments, weights)
        segments = _log_products(ratios, self._starts, self._classes.symbols)[0]
        return Regularity(classes, consonants, irregular, segments)

    def _update(self, ratios: ndarray, alphabet: _Alphabet, weights: ndarray) -> None:
        block = self._block
        shared = self._starts, *alphabet, block.concepts, ratios
        # In the whole block a concept counts by its words, not by its pairs, which are not independent.
        per_word = (weights * 2 / np.diff(block.starts)[block.concepts]).astype(np.float32)
        everyone = np.full(len(block), -1)
        _update_ratios(np.arange(len(block)), everyone, per_word, BLOCK_PRIOR, *shared)
        _update_ratios(self._by_doculects, block.doculect_pairs, weights, PAIR_PRIOR, *shared)


def _align(block: Block, scoring: Scoring, device: torch.device) -> tuple[ndarray, ndarray, ndarray]:
    """The scores, each pair's first column, and the columns' places in the padded words, or -1."""
    words, size = block.words.classes.to(device), max(1, CELLS_PER_CALL // block.words.classes.width)
    scores, lengths, places = [], [np.zeros(1, np.int32)], []
    for start in range(0, len(block), size):
        sides = block.first[start : start + size], block.second[start : start + size]
        a, b = (words[torch.from_numpy(side).to(device)] for side in sides)
        own_scores, *rows, own_lengths = (tensor.cpu().numpy() for tensor in align(a, b, scoring))
        places.append(np.empty((own_lengths.sum(), 2), np.int32))
        for side in range(2):
            _locate(rows[side], own_lengths, sides[side], words.width, places[-1], side)
        scores.append(own_scores)
        lengths.append(own_lengths)
    return np.concatenate(scores), np.concatenate(lengths).cumsum(), np.concatenate(places)


def _segments_in_place(block: Block) -> tuple[ndarray, int]:
    """A symbol for each segment as first, middle or last of its word, and how many there are."""
    words = block.words.classes
    classes, positions = words.sounds.numpy().astype(np.int64), np.arange(words.width)
    places = np.where(positions == 0, 1, 2 * (positions == words.lengths.numpy()[:, None] - 1))
    keys = ((block.words.segments * np.int64(3) + places) * len(ALPHABET) + classes)[words.mask().numpy()]
    _, symbols, counts = np.unique(keys, return_inverse=True, return_counts=True)
    ranks = (-counts).argsort(kind="stable").argsort()[symbols]
    padded, n_own = np.zeros(classes.shape, np.int64), min(len(counts), MAX_SEGMENTS)
    padded[words.mask().numpy()] = np.where(ranks < n_own, ranks, n_own + keys % len(ALPHABET))
    return padded, n_own + len(ALPHABET)


def _alphabet(symbols: ndarray, size: int, mask: ndarray, doculects: ndarray, places: ndarray) -> _Alphabet:
    cells = (doculects[:, None] * size + symbols)[mask]
    counts = np.bincount(cells, minlength=(doculects.max() + 1) * size).reshape(-1, size)
    shares = counts / counts.sum(1, keepdims=True)
    frequencies = np.pad(np.vstack([shares, shares.mean(0)]), ((0, 0), (0, 1)), constant_values=1)
    return _Alphabet(np.append(symbols, size).astype(np.uint16).take(places), frequencies)


@compiled
def _locate(rows: ndarray, lengths: ndarray, words: ndarray, width: int, places: ndarray, side: int) -> None:
    column = 0
    for pair in range(len(rows)):
        place = words[pair] * width
        for i in range(lengths[pair]):
            places[column, side] = place if rows[pair, i] >= 0 else -1
            place, column = place + (rows[pair, i] >= 0), column + 1


@compiled
def _update_ratios(
    order: ndarray,
    groups: ndarray,
    weights: ndarray,
    prior: float,
    starts: ndarray,
    symbols: ndarray,
    frequencies: ndarray,
    concepts: ndarray,
    ratios: ndarray,
) -> None:
    """Within each group of pairs, weigh each concept's columns by the counts of all the other concepts.

    A group is two doculects, or -1 for all of them; then x against y is the same as y against x.
    """
    counts, n_doculects = np.zeros((frequencies.shape[1], frequencies.shape[1])), len(frequencies) - 1
    begin = 0
    while begin < len(order):
        end, group = _end_of_run(order, groups, begin, len(order)), groups[order[begin]]
        a, b = divmod(group, n_doculects) if group >= 0 else (n_doculects, n_doculects)
        total, start = _count(order[begin:end], weights, 1.0, starts, symbols, counts), begin
        while start < end:
            stop = _end_of_run(order, concepts, start, end)
            n_others = max(total + _count(order[start:stop], weights, -1.0, starts, symbols, counts), 0.0)
            for pair in order[start:stop]:
                for column in range(np.uintp(starts[pair]), np.uintp(starts[pair + 1])):
                    x, y = symbols[column, 0], symbols[column, 1]
                    seen, expected = counts[x, y], n_others * frequencies[a, x] * frequencies[b, y]
                    if group < 0 and x != y:
                        seen, expected = seen + counts[y, x], 2 * expected
                    ratios[column] *= (max(seen, 0.0) + prior) / (expected * ratios[column] + prior)
            _count(order[start:stop], weights, 1.0, starts, symbols, counts)
            start = stop
        _count(order[begin:end], weights, -1.0, starts, symbols, counts)
        begin = end


@inlined
def _end_of_run(order: ndarray, keys: ndarray, start: int, limit: int) -> int:
    stop = start + 1
    while stop < limit and keys[order[stop]] == keys[order[start]]:
        stop += 1
    return stop


@inlined
def _count(
    pairs: ndarray, weights: ndarray, sign: float, starts: ndarray, symbols: ndarray, counts: ndarray
) -> float:
    total = 0.0
    for pair in pairs:
        weight = sign * weights[pair]
        total += weight * (starts[pair + 1] - starts[pair])
        for column in range(np.uintp(starts[pair]), np.uintp(starts[pair + 1])):
            counts[symbols[column, 0], symbols[column, 1]] += weight
    return total


def _log_products(ratios: ndarray, starts: ndarray, classes: ndarray) -> ndarray:
    products = np.empty((3, len(starts) - 1))
    _multiply(ratios, starts, classes, products)
    return np.log(products.clip(1e-30, 1e30).astype(np.float32))  # beyond that, a word is no surer


@compiled
def _multiply(ratios: ndarray, starts: ndarray, classes: ndarray, products: ndarray) -> None:
    for pair in range(len(starts) - 1):
        everything = consonants = irregular = 1.0
        for column in range(np.uintp(starts[pair]), np.uintp(starts[pair + 1])):
            x, y, ratio = classes[column, 0], classes[column, 1], ratios[column]
            matched = ratio if (min(x, y) < FIRST_VOWEL) & (max(x, y) < GAP_CLASS) else 1.0
            everything, consonants, irregular = (
                everything * ratio,
                consonants * matched,
                irregular * min(matched, 1.0),
            )
        products[0, pair], products[1, pair], products[2, pair] = everything, consonants, irregular
