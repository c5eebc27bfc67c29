"""How regular the sound correspondences between two words are, judged by the list's other concepts.

A correspondence is a column of an alignment: two sounds, or a sound and a gap. Its ratio is how much more
often it occurs in cognates than at random. The ratio starts from the PMI table. It is updated by the counts
in the whole block and then by those in the two doculects, first for sound classes and then for the typed
segments. Each update is the posterior mean of a Poisson rate under a gamma prior.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.data.sounds.asjp import ALPHABET, VOWELS
from torchcog.cognates.models.adaptive.block import Block
from torchcog.core.jit import compiled, inlined
from torchcog.dp import Scoring, align

GAP_SCORE = -1.8  # the log ratio that a sound against a gap starts from
# How many counts the ratio so far is worth, against those of the block and those of the two doculects.
BLOCK_PRIOR = 3.0
DOCULECT_PRIOR = 0.7
MAX_SEGMENTS = 1000  # rarer ones count as their class
CELLS_PER_CALL = 2**22
FIRST_VOWEL = ALPHABET.index(VOWELS[0])  # the consonants come before it
GAP_CLASS = len(ALPHABET)


class Regularity(NamedTuple):
    """Sums of log ratios over the columns of each pair's alignment. Each field is [pair]."""

    classes: ndarray  # over all columns, by the counts of sound classes
    consonants: ndarray  # the same, over the columns that match a consonant with a sound
    irregular: ndarray  # the same, over those of them whose ratio is below 1
    segments: ndarray  # over all columns, after the counts of the typed segments too


class AlignedSymbols(NamedTuple):
    """The columns of a block's alignments in one alphabet, whose last symbol is the gap."""

    starts: ndarray  # [pair + 1] the first column of each pair
    symbols: ndarray  # [column, side]
    frequencies: ndarray  # [doculect + 1, symbol] the last row is the mean of the others; a gap has 1


class AlignedPairs:
    """The best alignments of all pairs of a block under the PMI table, with their columns end to end.

    Attributes:
        scores: [pair] The score of each alignment.
        classes: The columns as sound classes.
        segments: The columns as typed segments.
        pmi_ratios: [column] The ratios before any counting.
    """

    def __init__(self, block: Block, scoring: Scoring, device: torch.device) -> None:
        self._block = block
        self.scores, starts, cells = _align(block, scoring, device)
        classes = block.words.classes.sounds.numpy().astype(np.int64)
        self.classes = _aligned_symbols(classes, len(ALPHABET), block, starts, cells)
        self.segments = _aligned_symbols(*_positional_segments(block), block, starts, cells)
        table = np.pad(scoring.table.cpu().numpy(), (0, 1), constant_values=GAP_SCORE)
        self.pmi_ratios = np.exp(table)[*self.classes.symbols.T]
        key_type = np.uint16 if block.doculects.max() < 255 else int  # NumPy sorts 16 bits much faster
        self._by_doculects = block.doculect_pairs.astype(key_type).argsort(kind="stable")

    def regularity(self, probabilities: ndarray) -> Regularity:
        """Count the correspondences, weighted by the `probabilities` [pair] of cognacy, and score them."""
        weights = probabilities * ~self._block.are_synonyms
        ratios = self.pmi_ratios.copy()
        self._update(ratios, self.classes, weights)
        classes, consonants, irregular = self._sum_log_ratios(ratios)
        self._update(ratios, self.segments, weights)
        return Regularity(classes, consonants, irregular, self._sum_log_ratios(ratios)[0])

    def _update(self, ratios: ndarray, columns: AlignedSymbols, weights: ndarray) -> None:
        """Update the `ratios` [column] in place: by the whole block, and then by each pair's doculects."""
        block = self._block
        # In the whole block a concept counts by its words, not by its pairs, which are not independent.
        per_word = (weights * 2 / np.diff(block.starts)[block.concepts]).astype(np.float32)
        one_group = np.full(len(block), -1)
        _update_ratios(
            ratios, columns, block.concepts, np.arange(len(block)), one_group, per_word, BLOCK_PRIOR
        )
        groups = block.doculect_pairs
        _update_ratios(ratios, columns, block.concepts, self._by_doculects, groups, weights, DOCULECT_PRIOR)

    def _sum_log_ratios(self, ratios: ndarray) -> ndarray:
        """Return the sums [3, pair] over all columns, over matched consonants, and over irregular ones."""
        products = np.empty((3, len(self._block)))
        _multiply_ratios(ratios, self.classes.starts, self.classes.symbols, products)
        return np.log(products.clip(1e-30, 1e30).astype(np.float32))


def _align(block: Block, scoring: Scoring, device: torch.device) -> tuple[ndarray, ndarray, ndarray]:
    """Align all pairs of a block, a chunk at a time.

    Returns:
        The scores [pair], each pair's first column [pair + 1], and the cells [column, side]. A cell is the
        index of a sound in the flattened array [word, position], or -1 for a gap.
    """
    words = block.words.classes.to(device)
    size = max(1, CELLS_PER_CALL // words.width)
    chunks = []
    for start in range(0, len(block), size):
        sides = block.first[start : start + size], block.second[start : start + size]
        a, b = (words[torch.from_numpy(side).to(device)] for side in sides)
        scores, *rows, lengths = (tensor.cpu().numpy() for tensor in align(a, b, scoring))
        cells = np.empty((lengths.sum(), 2), np.int32)
        for side in range(2):
            _find_cells(rows[side], lengths, sides[side], words.width, cells[:, side])
        chunks.append((scores, lengths, cells))
    scores, lengths, cells = map(np.concatenate, zip(*chunks, strict=True))
    return scores, np.pad(lengths, (1, 0)).cumsum(), cells


@compiled
def _find_cells(rows: ndarray, lengths: ndarray, words: ndarray, width: int, cells: ndarray) -> None:
    """Fill in the `cells` [column] of one side of some alignments.

    `rows` [pair, position] holds that side's sounds, with gaps below 0, and `lengths` [pair] the number of
    columns. `words` [pair] says which word the side is, and `width` how wide the padded words are.
    """
    column = 0
    for pair in range(len(rows)):
        cell = words[pair] * width
        for position in range(lengths[pair]):
            is_sound = rows[pair, position] >= 0
            cells[column] = cell if is_sound else -1
            cell += is_sound
            column += 1


def _positional_segments(block: Block) -> tuple[ndarray, int]:
    """Number the typed segments, with separate symbols for the start, the middle and the end of a word.

    Returns:
        The symbols [word, position], and the size of their alphabet.
    """
    words = block.words.classes
    mask = words.mask().numpy()
    places = np.where(np.arange(words.width) == words.lengths.numpy()[:, None] - 1, 2, 0)
    places[:, 0] = 1
    keys = ((block.words.segments * np.int64(3) + places) * len(ALPHABET) + words.sounds.numpy())[mask]
    _, key_ids, counts = np.unique(keys, return_inverse=True, return_counts=True)
    frequency_ranks = (-counts).argsort(kind="stable").argsort()[key_ids]
    n_common = min(len(counts), MAX_SEGMENTS)
    symbols = np.zeros(mask.shape, np.int64)
    symbols[mask] = np.where(frequency_ranks < n_common, frequency_ranks, n_common + keys % len(ALPHABET))
    return symbols, n_common + len(ALPHABET)


def _aligned_symbols(
    symbols: ndarray, n_symbols: int, block: Block, starts: ndarray, cells: ndarray
) -> AlignedSymbols:
    """Look up the `cells` of `_align` in the block's `symbols` [word, position], and count the symbols."""
    keys = (block.doculects[:, None] * n_symbols + symbols)[block.words.classes.mask().numpy()]
    counts = np.bincount(keys, minlength=(block.doculects.max() + 1) * n_symbols).reshape(-1, n_symbols)
    shares = counts / counts.sum(1, keepdims=True)
    frequencies = np.pad(np.vstack([shares, shares.mean(0)]), ((0, 0), (0, 1)), constant_values=1)
    symbols_then_gap = np.append(symbols, n_symbols).astype(np.uint16)  # so that the cell -1 is the gap
    return AlignedSymbols(starts, symbols_then_gap.take(cells), frequencies)


@compiled
def _update_ratios(
    ratios: ndarray,
    columns: AlignedSymbols,
    concepts: ndarray,
    order: ndarray,
    groups: ndarray,
    weights: ndarray,
    prior: float,
) -> None:
    """Within each group of pairs, update the ratios of each concept by the counts of all the other concepts.

    Args:
        ratios: [column] The ratios so far, which are updated in place.
        columns: The alignments of the pairs.
        concepts: [pair] Each pair's concept.
        order: The pairs, sorted by group and then by concept.
        groups: [pair] The pair's two doculects, as in `Block.doculect_pairs`. The group -1 is the whole
            block, in which x against y is the same correspondence as y against x.
        weights: [pair] How much the pair's columns count.
        prior: How many counts the ratio so far is worth.
    """
    starts, symbols, frequencies = columns
    counts = np.zeros((frequencies.shape[1], frequencies.shape[1]))
    n_doculects = len(frequencies) - 1
    group_start = 0
    while group_start < len(order):
        group_stop = _end_of_run(order, groups, group_start, len(order))
        group = groups[order[group_start]]
        a, b = divmod(group, n_doculects) if group >= 0 else (n_doculects, n_doculects)
        total = _count(order[group_start:group_stop], weights, 1.0, starts, symbols, counts)
        start = group_start
        while start < group_stop:
            # One concept's pairs are taken out of the counts, scored by the rest, and put back.
            stop = _end_of_run(order, concepts, start, group_stop)
            n_others = max(total + _count(order[start:stop], weights, -1.0, starts, symbols, counts), 0.0)
            for pair in order[start:stop]:
                for column in range(np.uintp(starts[pair]), np.uintp(starts[pair + 1])):
                    x, y = symbols[column, 0], symbols[column, 1]
                    attested = counts[x, y]
                    expected = n_others * frequencies[a, x] * frequencies[b, y]
                    if group < 0 and x != y:
                        attested += counts[y, x]
                        expected *= 2
                    ratios[column] *= (max(attested, 0.0) + prior) / (expected * ratios[column] + prior)
            _count(order[start:stop], weights, 1.0, starts, symbols, counts)
            start = stop
        _count(order[group_start:group_stop], weights, -1.0, starts, symbols, counts)
        group_start = group_stop


@inlined
def _end_of_run(order: ndarray, keys: ndarray, start: int, limit: int) -> int:
    """Return the first place in `order` after `start` that has another key, or else `limit`."""
    stop = start + 1
    while stop < limit and keys[order[stop]] == keys[order[start]]:
        stop += 1
    return stop


@inlined
def _count(
    pairs: ndarray, weights: ndarray, sign: float, starts: ndarray, symbols: ndarray, counts: ndarray
) -> float:
    """Add the columns of these pairs to `counts` [symbol, symbol], or with a `sign` of -1 take them out.

    Returns:
        The total weight that was added.
    """
    total = 0.0
    for pair in pairs:
        weight = sign * weights[pair]
        total += weight * (starts[pair + 1] - starts[pair])
        for column in range(np.uintp(starts[pair]), np.uintp(starts[pair + 1])):
            counts[symbols[column, 0], symbols[column, 1]] += weight
    return total


@compiled
def _multiply_ratios(ratios: ndarray, starts: ndarray, classes: ndarray, products: ndarray) -> None:
    """Fill in the `products` [3, pair] over all columns, over matched consonants, and over irregular ones."""
    for pair in range(len(starts) - 1):
        all_columns = consonants = irregular = 1.0
        for column in range(np.uintp(starts[pair]), np.uintp(starts[pair + 1])):
            x, y = classes[column, 0], classes[column, 1]
            ratio = ratios[column]
            consonant_ratio = ratio if (min(x, y) < FIRST_VOWEL) & (max(x, y) < GAP_CLASS) else 1.0
            all_columns *= ratio
            consonants *= consonant_ratio
            irregular *= min(consonant_ratio, 1.0)
        products[0, pair], products[1, pair], products[2, pair] = all_columns, consonants, irregular
