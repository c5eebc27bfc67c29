"""Semi-global alignment, in which gaps at the ends are free, and its traceback, one pair at a time."""

import numpy as np
from numpy import float32, ndarray, uintp
from torch import Tensor

from torchcog.core.jit import compiled, inlined
from torchcog.core.threads import run_in_shares
from torchcog.dp.cpu.pairwise import TYPICAL_CELLS
from torchcog.dp.words import Pairs, WordArrays


def overlap_pairs(
    pairs: Pairs, batches: Tensor, tables: Tensor, scores: Tensor, kinds: Tensor | None, counts: Tensor | None
) -> None:
    """Write the `scores` [pair] of the best alignments, and add their columns to any `counts`.

    `batches` [pair] indexes `tables` [batch, sound + 1, sound + 1] and `counts` [batch, kind + 1, kind + 1],
    whose last rows and columns are for gaps. `kinds` [sound] says what each sound is counted as.
    """
    words = pairs.words.arrays()
    counting = [None if tensor is None else tensor.numpy() for tensor in (kinds, counts)]

    def align_share(share: slice) -> None:
        by_pair = pairs.indices.numpy()[share], batches.numpy()[share], scores.numpy()[share]
        _overlap_pairs(*by_pair, words, tables.numpy(), *counting)

    n_cells = len(pairs) * TYPICAL_CELLS if counts is None else 0  # threads would race for the counts
    run_in_shares(align_share, len(pairs), n_cells)


@inlined
def _fill(a: ndarray, b: ndarray, table: ndarray, lattice: ndarray) -> tuple[float32, int, int]:
    """Fill the `lattice` [len(a) + 1, len(b) + 1], whose first row and column stay 0.

    Returns the best score in the last row or column, and the row and column of the last cell that has it.
    """
    gap = uintp(len(table) - 1)
    best = float32(0)
    row = column = 0
    for i in range(len(a)):
        sound = uintp(a[i])
        left = diagonal = float32(0)
        skip = table[sound, gap]
        for j in range(len(b)):
            other = uintp(b[j])
            above = lattice[uintp(i), uintp(j + 1)]
            left = max(max(diagonal + table[sound, other], above + skip), left + table[gap, other])
            lattice[uintp(i + 1), uintp(j + 1)] = left
            diagonal = above
        row, column, best = (i + 1, len(b), left) if left >= best else (row, column, best)
    for j in range(len(b)):
        score = lattice[len(a), uintp(j + 1)]
        row, column, best = (len(a), j + 1, score) if score >= best else (row, column, best)
    return best, row, column


@compiled
def _overlap_pairs(
    pairs: ndarray,
    batches: ndarray,
    scores: ndarray,
    words: WordArrays,
    tables: ndarray,
    kinds: ndarray | None,
    counts: ndarray | None,
) -> None:
    """One thread's share of `overlap_pairs`."""
    sounds, lengths = words
    lattice = np.zeros((sounds.shape[1] + 1, sounds.shape[1] + 1), float32)
    for pair in range(len(pairs)):
        first, second = uintp(pairs[pair, 0]), uintp(pairs[pair, 1])
        batch = uintp(batches[pair])
        a, b = sounds[first, : lengths[first]], sounds[second, : lengths[second]]
        table = tables[batch * uintp(len(tables) > 1)]  # a single table serves every batch
        scores[pair], i, j = _fill(a, b, table, lattice)
        if kinds is not None and counts is not None:
            gap = counts.shape[1] - 1
            while i and j:  # on a tie a match beats a gap, and down beats across
                x, y = uintp(a[uintp(i - 1)]), uintp(b[uintp(j - 1)])
                score = lattice[uintp(i), uintp(j)]
                is_match = score == lattice[uintp(i - 1), uintp(j - 1)] + table[x, y]
                is_down = score == lattice[uintp(i - 1), uintp(j)] + table[x, -1]
                from_a, from_b = is_match | is_down, is_match | (not is_down)
                counts[batch, uintp(kinds[x] if from_a else gap), uintp(kinds[y] if from_b else gap)] += 1
                i, j = i - from_a, j - from_b
