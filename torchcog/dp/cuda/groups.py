"""Gotoh's recurrence for all pairs within groups: a lane per column word, with the whole row in registers.

Words are ranked as in `dp.triangles`. A tile sets a range of ranks, its rows, against up to `TILE_COLUMNS`
consecutive ranks, its columns, which are the shorter words. Keeping a row of the alignment table in registers
needs its width at compile time, so tiles are launched by the width of their column words.
"""

from collections.abc import Iterator, Sequence

import torch
import triton
import triton.language as tl
from torch import Tensor

from torchcog.dp.cuda.pairwise import IMPOSSIBLE, align_pairs, gap_score
from torchcog.dp.ragged import enumerate_repeats
from torchcog.dp.scoring import Scoring
from torchcog.dp.triangles import Triangles
from torchcog.dp.words import Words

TILE_COLUMNS = 128
TILE_ROWS = 32
WIDTHS = (2, 3, 4, 5, 6, 8, 12, 16)  # each costs one compilation
LAUNCH = {"num_warps": 1, "enable_fp_fusion": False}
WIDE_TILES_PER_CALL = 128

map_calls = map  # each call fills the GPU


def find_at_least(scores: Tensor, minimum: float) -> Tensor:
    """Return the ascending indices of the scores that are at least `minimum`."""
    return (scores >= minimum).nonzero()[:, 0]


def join_columns(parts: Iterator[Sequence[Tensor]]) -> list[Tensor]:
    """Concatenate the parts' first vectors, their second, and so on."""
    return list(map(torch.cat, zip(*parts, strict=True)))


def score_rows(words: Words, scoring: Scoring, layout: Triangles, rows: range) -> Tensor:
    """Return the alignment scores [pair] of one or more `rows` of the `layout`, for words in its order."""
    scores = scoring.table.new_empty(layout.n_pairs(rows))
    tiles = layout.tiles(rows, TILE_COLUMNS, TILE_ROWS)
    origins = layout.origins(rows)
    longest = words.lengths[tiles[:, 2].minimum(tiles[:, 0] + TILE_COLUMNS) - 1]
    buckets = torch.bucketize(longest, longest.new_tensor(WIDTHS))
    *narrow, wide = tiles[buckets.argsort()].split(buckets.bincount(minlength=len(WIDTHS) + 1).tolist())
    tensors = words.sounds, words.lengths, scoring.table, origins, scores
    scalars = words.width, len(scoring.table), scoring.gap_open, scoring.gap_extend
    with torch.cuda.device_of(scores):
        for width, batch in zip(WIDTHS, narrow, strict=True):
            if len(batch):
                score_tiles_kernel[(len(batch),)](batch, *tensors, *scalars, width, TILE_COLUMNS, **LAUNCH)
    for start in range(0, len(wide), WIDE_TILES_PER_CALL):
        _score_as_pairs(words, scoring, wide[start : start + WIDE_TILES_PER_CALL], origins, scores)
    return scores


def _score_as_pairs(words: Words, scoring: Scoring, tiles: Tensor, origins: Tensor, scores: Tensor) -> None:
    """Score tiles that are too wide for the registers with the kernel for lists of pairs."""
    tile, offset = enumerate_repeats(tiles[:, 2] - tiles[:, 1])
    rows, first_columns = tiles[tile, 1] + offset, tiles[tile, 0]
    line, offset = enumerate_repeats((rows - first_columns + 1).clamp(max=TILE_COLUMNS))
    rows, columns = rows[line], first_columns[line] + offset
    listed = scores.new_empty(len(rows))
    align_pairs(words[rows], words[columns], scoring, listed, None, None)
    scores[origins[rows] + columns] = listed


@triton.jit(do_not_specialize=["tiles", "stride", "n_sounds"])
def score_tiles_kernel(
    tiles: tl.tensor,
    sounds: tl.tensor,
    lengths: tl.tensor,
    table: tl.tensor,
    origins: tl.tensor,
    scores: tl.tensor,
    stride: tl.tensor,
    n_sounds: tl.tensor,
    gap_open: tl.tensor,
    gap_extend: tl.tensor,
    WIDTH: tl.constexpr,
    LANES: tl.constexpr,
) -> None:
    """Score one tile per program. Its column words have up to `WIDTH` sounds; `stride` is the padded width.

    A tile is (first column, first row, row stop), and a pair's score goes to `scores[origins[row] + column]`.
    `best` and `down` are tuples with a register for each position: the best score in the row above, and the
    best that ends in a gap down the table.
    """
    tile = tiles + tl.program_id(0).to(tl.int64) * 3
    column = tl.load(tile).to(tl.int32) + tl.arange(0, LANES)
    top, bottom = tl.load(tile + 1).to(tl.int32), tl.load(tile + 2).to(tl.int32)
    length = tl.load(lengths + column, column < bottom, other=0)
    gaps = gap_open, gap_extend
    zero = tl.zeros((LANES,), tl.float32)
    columns, first_row = (), ()
    for j in tl.static_range(WIDTH):
        sound = tl.load(sounds + column.to(tl.int64) * stride + j, j < length, other=0)
        columns = columns + (sound.to(tl.int32),)
        first_row = first_row + (zero + gap_score(j + 1, gaps),)
    for row in range(top, bottom):
        word = sounds + tl.cast(row, tl.int64) * stride
        best = first_row
        down = ()
        corner = 0.0
        for _ in tl.static_range(WIDTH):
            down = down + (zero + IMPOSSIBLE,)
        for i in range(tl.load(lengths + row)):
            matches = table + tl.load(word + i).to(tl.int32) * n_sounds
            diagonal = zero + corner
            corner = gap_open + gap_extend * i
            left, across = zero + corner, zero + IMPOSSIBLE
            next_best, next_down = (), ()
            for j in tl.static_range(WIDTH):
                gap = tl.maximum(best[j] + gap_open, down[j] + gap_extend)
                across = tl.maximum(left + gap_open, across + gap_extend)
                left = tl.maximum(tl.maximum(diagonal + tl.load(matches + columns[j]), gap), across)
                diagonal = best[j]
                next_best, next_down = next_best + (left,), next_down + (gap,)
            best, down = next_best, next_down
        score = zero + corner
        for j in tl.static_range(WIDTH):
            score = tl.where(length == j + 1, best[j], score)
        tl.store(scores + tl.load(origins + row) + column, score, column <= row)
