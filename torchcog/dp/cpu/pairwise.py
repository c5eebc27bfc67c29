"""Global alignment with affine gaps by Gotoh's recurrence, and its traceback, one pair at a time.

Row i belongs to the first word, a, and column j to the second, b. A "down" gap skips sounds of a, and an
"across" gap sounds of b.
"""

import numpy as np
from numpy import float32, ndarray, uintp
from torch import Tensor

from torchcog.core.jit import compiled, inlined
from torchcog.core.threads import run_in_shares
from torchcog.dp.moves import ACROSS, ACROSS_EXTENDS, DOWN, DOWN_EXTENDS, ENDS_IN_GAP, GAP_IS_ACROSS
from torchcog.dp.scoring import Scoring
from torchcog.dp.words import GAP, Words

IMPOSSIBLE = float32(-np.inf)
TYPICAL_CELLS = 25  # of a pair's table, for sharing the pairs out among threads

GapScores = tuple[float32, float32]  # of opening a gap, and of extending it


def align_pairs(
    a: Words, b: Words, scoring: Scoring, scores: Tensor, counts: Tensor | None, aligned: Tensor | None
) -> None:
    """Align `a[p]` with `b[p]`, and write the `scores` [pair].

    If they are given, `counts` [sound, sound] gets the matched sounds, and `aligned` [pair, side, column],
    which must be full of `GAP`, the alignments.
    """
    arrays = [tensor.numpy() for tensor in (a.sounds, a.lengths, b.sounds, b.lengths, scores)]
    table = scoring.table.numpy()
    gaps = float32(scoring.gap_open), float32(scoring.gap_extend)

    def align_share(share: slice) -> ndarray | None:
        share_counts = None if counts is None else np.zeros(table.shape, np.int64)
        share_aligned = None if aligned is None else aligned.numpy()[share]
        _align_pairs(share_counts, share_aligned, table, gaps, *(array[share] for array in arrays))
        return share_counts

    shares = run_in_shares(align_share, len(a), n_cells=len(a) * TYPICAL_CELLS)
    if counts is not None:
        counts.numpy()[:] = np.sum(np.array(shares), 0)


@inlined
def gap_score(length: int, gaps: GapScores) -> float32:
    """The score of a gap of this many sounds, which may be none."""
    return gaps[0] + gaps[1] * float32(length - 1) if length else float32(0)


@inlined
def fill(
    a: ndarray, b: ndarray, table: ndarray, gaps: GapScores, row: ndarray, moves: ndarray, keeps_moves: bool
) -> float32:
    """Return the score of the best alignment of two words.

    `row` [position, 2] is scratch space for each column's best score and its best that ends in a down gap. If
    `keeps_moves`, `moves` [position in a, position in b] gets the bits that `dp.moves` describes.
    """
    gap_open, gap_extend = gaps
    for j in range(len(b)):
        row[j, 0], row[j, 1] = gap_score(j + 1, gaps), IMPOSSIBLE
    best = gap_score(len(b), gaps)
    for i in range(len(a)):
        sound = uintp(a[i])  # unsigned indices spare Numba's test for negative ones
        diagonal = gap_score(i, gaps)
        best = gap_score(i + 1, gaps)
        across = IMPOSSIBLE
        for j in range(len(b)):
            above = row[j, 0]
            down_opened, down_extended = above + gap_open, row[j, 1] + gap_extend
            across_opened, across_extended = best + gap_open, across + gap_extend
            down, across = max(down_opened, down_extended), max(across_opened, across_extended)
            match = diagonal + table[sound, uintp(b[j])]
            best = max(max(match, down), across)
            row[j, 0], row[j, 1] = best, down
            diagonal = above
            if keeps_moves:
                moves[i, j] = (
                    (best > match) * ENDS_IN_GAP
                    + (across > down) * GAP_IS_ACROSS
                    + (down_extended > down_opened) * DOWN_EXTENDS
                    + (across_extended > across_opened) * ACROSS_EXTENDS
                )
    return best


@inlined
def step_back(moves: ndarray, i: int, j: int, gap: int) -> tuple[bool, bool, int]:
    """Take one step of the traceback from cell (i, j), inside a `gap` of the kind DOWN or ACROSS, or 0.

    Returns whether this column holds a sound of a, whether it holds one of b, and the next step's `gap`.
    """
    along_border = DOWN if i else ACROSS
    move = moves[uintp(i - 1), uintp(j - 1)] if i and j else along_border
    kind = gap if gap else move & ACROSS
    extends = DOWN_EXTENDS if kind == DOWN else ACROSS_EXTENDS if kind == ACROSS else 0
    return kind != ACROSS, kind != DOWN, kind if move & extends else 0


@inlined
def count_matches(a: ndarray, b: ndarray, moves: ndarray, counts: ndarray) -> None:
    """Follow the `moves` back, and add each pair of matched sounds to `counts` [sound, sound]."""
    i, j = len(a), len(b)
    gap = 0
    while i and j:
        from_a, from_b, gap = step_back(moves, i, j, gap)
        i, j = i - from_a, j - from_b
        if from_a and from_b:
            counts[uintp(a[uintp(i)]), uintp(b[uintp(j)])] += 1


@inlined
def write_alignment(a: ndarray, b: ndarray, moves: ndarray, aligned: ndarray) -> None:
    """Follow the `moves` back, write the columns to `aligned` [side, column], and then reverse them."""
    i, j = len(a), len(b)
    gap = n_columns = 0
    while i or j:
        from_a, from_b, gap = step_back(moves, i, j, gap)
        i, j = i - from_a, j - from_b
        aligned[0, n_columns], aligned[1, n_columns] = a[i] if from_a else GAP, b[j] if from_b else GAP
        n_columns += 1
    for side in range(2):
        for left in range(n_columns // 2):
            right = n_columns - 1 - left
            aligned[side, left], aligned[side, right] = aligned[side, right], aligned[side, left]


@compiled
def _align_pairs(
    counts: ndarray | None,
    aligned: ndarray | None,
    table: ndarray,
    gaps: GapScores,
    a_sounds: ndarray,
    a_lengths: ndarray,
    b_sounds: ndarray,
    b_lengths: ndarray,
    scores: ndarray,
) -> None:
    """One thread's share of `align_pairs`. Numba compiles a version without each output that is None."""
    keeps_moves = counts is not None or aligned is not None
    row = np.empty((b_sounds.shape[1], 2), float32)
    moves = np.empty((a_sounds.shape[1] if keeps_moves else 0, b_sounds.shape[1]), np.uint8)
    for pair in range(len(scores)):
        a, b = a_sounds[pair, : a_lengths[pair]], b_sounds[pair, : b_lengths[pair]]
        scores[pair] = fill(a, b, table, gaps, row, moves, keeps_moves)
        if counts is not None:
            count_matches(a, b, moves, counts)
        if aligned is not None:
            write_alignment(a, b, moves, aligned[pair])
