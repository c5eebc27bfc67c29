"""Local alignment with expansions and compressions, one pair at a time."""

import numpy as np
import torch
from numpy import float32, ndarray, uintp
from torch import Tensor

from torchcog.core.jit import compiled
from torchcog.core.threads import run_in_shares
from torchcog.dp.cpu.pairwise import IMPOSSIBLE, TYPICAL_CELLS
from torchcog.dp.words import Pairs, WordArrays


def local_pairs(pairs: Pairs, table: Tensor, skip: float, halves: Tensor, costs: Tensor) -> Tensor:
    """Return the best local score of each pair [pair], under the fields of a `LocalScoring`."""
    scores = torch.empty(len(pairs), dtype=torch.float32)
    scoring = table.numpy(), float32(skip), halves.numpy(), costs.numpy()

    def score_share(share: slice) -> None:
        _local_pairs(pairs.words.arrays(), pairs.indices.numpy()[share], scoring, scores.numpy()[share])

    run_in_shares(score_share, len(pairs), n_cells=len(pairs) * TYPICAL_CELLS)
    return scores


@compiled
def _local_pairs(words: WordArrays, pairs: ndarray, scoring: tuple, scores: ndarray) -> None:
    """One thread's share of `local_pairs`, by the Smith-Waterman recurrence with two more cases.

    An expansion matches sound x of the first word with two of the second, and a compression two of the first
    with y. Either is `begun` with its first half in one cell, and completed in the next to the right or
    below.
    """
    sounds, lengths = words
    table, skip, halves, costs = scoring
    row = np.empty((sounds.shape[1], 2), float32)  # each column's score above, and its begun compression
    zero = float32(0)
    for pair in range(len(pairs)):
        first, second = uintp(pairs[pair, 0]), uintp(pairs[pair, 1])
        a, b = sounds[first, : lengths[first]], sounds[second, : lengths[second]]
        for j in range(len(b)):
            row[j, 0], row[j, 1] = zero, IMPOSSIBLE
        best = last_x_cost = zero
        for i in range(len(a)):
            x = uintp(a[i])
            left = diagonal = last_y_cost = zero
            begun = IMPOSSIBLE
            x_cost = costs[x]
            for j in range(len(b)):
                y = uintp(b[j])
                above = row[j, 0]
                half = halves[x, y]
                y_cost = costs[y]
                compressed = row[j, 1] + half - y_cost - max(last_x_cost, x_cost)
                expanded = begun + half - x_cost - max(last_y_cost, y_cost)
                here = max(max(diagonal + table[x, y], above + skip), max(max(compressed, expanded), zero))
                left = max(here, left + skip)
                begun = diagonal + half
                row[j, 0], row[j, 1] = left, begun
                best = max(best, here)
                diagonal, last_y_cost = above, y_cost
            last_x_cost = x_cost
        scores[pair] = best
