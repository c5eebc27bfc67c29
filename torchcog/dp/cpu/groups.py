"""Gotoh's recurrence for all pairs within groups: one word against `LANES` words side by side.

Words are ranked as in `dp.triangles`. A tile sets a range of ranks, its rows, against up to `LANES`
consecutive ranks, its columns.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy import float32, ndarray, uintp
from torch import Tensor

from torchcog.core.jit import compiled, inlined
from torchcog.core.threads import run_in_shares, threaded_map
from torchcog.dp.cpu.lanes import LANES, broadcast, load, maximum, prefetch, store
from torchcog.dp.cpu.pairwise import IMPOSSIBLE, GapScores, gap_score
from torchcog.dp.scoring import Scoring
from torchcog.dp.triangles import Triangles
from torchcog.dp.words import WordArrays, Words

TILE_ROWS = 1024

# Rows are sorted, so a word starts from the table rows of the sounds it shares with the word before it.
MAX_SHARED_PREFIX = 8
# Each row of a tile writes to another page, which the processor does not foresee.
PREFETCHED_ROWS = 8

map_calls = threaded_map


def pairs_per_call() -> int:
    """The number of pairs that a caller should score at a time."""
    return 2**22  # 16 MB of scores, which stay in the cache until they are thresholded


def find_at_least(scores: Tensor, minimum: float) -> Tensor:
    """Return the ascending indices of the scores that are at least `minimum`."""
    return torch.from_numpy(np.flatnonzero(scores.numpy() >= minimum))  # twice as fast as torch's


def join_columns(parts: Iterator[Sequence[Tensor]]) -> list[Tensor]:
    """Concatenate the parts' first vectors, their second, and so on. Growing in place halves the memory."""
    columns = [vector.numpy().copy() for vector in next(parts)]
    for part in parts:
        for column, vector in zip(columns, part, strict=True):
            start = len(column)
            column.resize(start + len(vector), refcheck=False)
            column[start:] = vector.numpy()
    return list(map(torch.from_numpy, columns))


def score_rows(words: Words, scoring: Scoring, layout: Triangles, rows: range) -> Tensor:
    """Return the alignment scores [pair] of one or more `rows` of the `layout`, for words in its order."""
    # NumPy asks for huge pages, which are five times faster to fill than torch's.
    scores = np.empty(layout.n_pairs(rows), float32)
    tiles = layout.tiles(rows, LANES, TILE_ROWS)
    tiles = tiles[(tiles[:, 1] // TILE_ROWS).argsort(stable=True)]  # neighbours then share lines of the cache
    gaps = float32(scoring.gap_open), float32(scoring.gap_extend)
    shared = words.arrays(), scoring.table.numpy(), gaps, layout.origins(rows).numpy(), scores
    run_in_shares(lambda share: _score_tiles(tiles.numpy()[share], *shared), len(tiles), 2 * len(scores))
    return torch.from_numpy(scores)


@inlined
def _shared_prefixes(sounds: ndarray, lengths: ndarray, start: int, stop: int) -> ndarray:
    """Count the first sounds that each word from `start` to `stop` shares with the word before it."""
    shared = np.zeros(stop - start, np.int32)
    for row in range(start + 1, stop):
        n_shared = 0
        limit = min(lengths[row - 1], MAX_SHARED_PREFIX)
        while n_shared < limit and sounds[row, n_shared] == sounds[row - 1, n_shared]:
            n_shared += 1
        shared[row - start] = n_shared
    return shared


@compiled
def _score_tiles(
    tiles: ndarray, words: WordArrays, table: ndarray, gaps: GapScores, origins: ndarray, scores: ndarray
) -> None:
    """Write the score of each pair in the tiles to `scores[origins[row] + column]`.

    `tiles` is [tile, (first column, first row, row stop)], and only pairs with `column <= row` are written.

    The alignment table keeps a row, or depth, for each of a word's first `MAX_SHARED_PREFIX` sounds, which
    the next word may reuse. All later sounds overwrite one further row.
    """
    sounds, lengths = words
    gap_open, gap_extend = broadcast(gaps[0]), broadcast(gaps[1])
    impossible = broadcast(IMPOSSIBLE)
    stride = (sounds.shape[1] + 1) * LANES
    best = np.empty((MAX_SHARED_PREFIX + 2) * stride, float32)  # [depth, position + 1, lane]
    down = np.empty_like(best)  # the best scores that end in a gap down the table
    columns = np.zeros(stride, np.uint16)  # [position + 1, lane] the sounds of the column words
    profile = np.empty(len(table) * stride, float32)  # [sound, position + 1, lane] scores against them
    has_profile = np.empty(len(table), np.bool_)
    first_row = tiles[:, 1].min()
    shared = _shared_prefixes(sounds, lengths, first_row, tiles[:, 2].max())
    for tile in range(len(tiles)):
        column, top, bottom = tiles[tile, 0], tiles[tile, 1], tiles[tile, 2]
        n_lanes = min(LANES, bottom - column)
        width = lengths[column + n_lanes - 1]
        stride = (width + 1) * LANES
        has_profile[:] = False
        for j in range(width):
            for lane in range(n_lanes):
                columns[(j + 1) * LANES + lane] = sounds[column + lane, j]
        for j in range(width + 1):
            store(best, j * LANES, broadcast(gap_score(j, gaps)))
            store(down, j * LANES, impossible)

        for row in range(top, bottom):
            future_target = origins[min(row + PREFETCHED_ROWS, bottom - 1)] + column
            prefetch(scores, future_target)
            prefetch(scores, future_target + LANES - 1)
            length = lengths[row]
            for i in range(shared[row - first_row] if row > top else 0, length):
                sound = sounds[row, i]
                if not has_profile[sound]:
                    has_profile[sound] = True
                    for cell in range(LANES, stride):
                        profile[uintp(sound * stride + cell)] = table[uintp(sound), columns[uintp(cell)]]
                above = min(i, MAX_SHARED_PREFIX + 1) * stride
                here = min(i + 1, MAX_SHARED_PREFIX + 1) * stride
                diagonal = load(best, above)
                left = broadcast(gap_score(i + 1, gaps))
                across = impossible
                store(best, here, left)
                for cell in range(LANES, stride, LANES):
                    match = diagonal + load(profile, sound * stride + cell)
                    diagonal = load(best, above + cell)
                    gap = maximum(diagonal + gap_open, load(down, above + cell) + gap_extend)
                    across = maximum(left + gap_open, across + gap_extend)
                    # Reopening an across gap never wins, so `left` leaves it out: a shorter chain of waits.
                    left = maximum(match, gap)
                    store(best, here + cell, maximum(left, across))
                    store(down, here + cell, gap)

            last = min(length, MAX_SHARED_PREFIX + 1) * stride
            target = origins[row] + column
            if row - column >= LANES - 1 and lengths[column] == width:  # all lanes end in the same cell
                store(scores, target, load(best, last + width * LANES))
            else:
                for lane in range(min(LANES, row - column + 1)):
                    scores[target + lane] = best[last + lengths[column + lane] * LANES + lane]
