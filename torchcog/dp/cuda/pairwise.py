"""Global alignment with affine gaps by Gotoh's recurrence, and its traceback, with a lane per pair.

Row i belongs to the first word, a, and column j to the second, b. A "down" gap skips sounds of a, and an
"across" gap sounds of b. `gaps` holds the scores of opening and of extending a gap. A `pair` holds each
lane's pointer to a, a's length, pointer to b and b's length. A `workspace` comes from `program_workspace`.

The table is filled in strips of eight columns. A strip's row stays in registers and its moves (see
`dp.moves`) fill one integer, so a single compiled kernel serves words of every length.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor

from torchcog.dp import moves as move_bits
from torchcog.dp.cuda.programs import LANES, MAX_PROGRAMS, launch
from torchcog.dp.scoring import Scoring
from torchcog.dp.words import Words

STRIP = tl.constexpr(8)
IMPOSSIBLE = tl.constexpr(float("-inf"))
ENDS_IN_GAP, GAP_IS_ACROSS = tl.constexpr(move_bits.ENDS_IN_GAP), tl.constexpr(move_bits.GAP_IS_ACROSS)
DOWN, DOWN_EXTENDS = tl.constexpr(move_bits.DOWN), tl.constexpr(move_bits.DOWN_EXTENDS)
ACROSS, ACROSS_EXTENDS = tl.constexpr(move_bits.ACROSS), tl.constexpr(move_bits.ACROSS_EXTENDS)


def align_pairs(
    a: Words, b: Words, scoring: Scoring, scores: Tensor, counts: Tensor | None, aligned: Tensor | None
) -> None:
    """Align `a[p]` with `b[p]`, and write the `scores` [pair].

    If they are given, `counts` [sound, sound] gets the matched sounds, and `aligned` [pair, side, column],
    which must be full of `GAP`, the alignments.
    """
    n_programs = min(triton.cdiv(len(a), LANES.value), MAX_PROGRAMS)
    edges, moves = new_workspace(n_programs, a.width, b.width, a.device)
    # Each program counts on its own, or all would queue for the cells of the commonest sounds.
    program_counts = None if counts is None else counts.new_zeros(n_programs, *counts.shape)
    inputs = a.sounds, a.lengths, b.sounds, b.lengths, scoring.table
    outputs = scores, program_counts, aligned
    scalars = len(a), a.width, b.width, len(scoring.table), scoring.gap_open, scoring.gap_extend
    launch(align_pairs_kernel, n_programs, *inputs, edges, moves, *outputs, *scalars)
    if program_counts is not None:
        torch.sum(program_counts, 0, out=counts)


def new_workspace(n_programs: int, a_width: int, b_width: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """Allocate `edges` [program, row, 2, lane] and `moves` [program, strip, row, lane].

    An edge is what a strip's last column hands to the next strip: the best score and the best across gap.
    """
    edges = torch.empty(n_programs, a_width, 2, LANES.value, dtype=torch.float32, device=device)
    shape = n_programs, triton.cdiv(b_width, STRIP.value), a_width, LANES.value
    return edges, torch.empty(shape, dtype=torch.int32, device=device)


@triton.jit
def program_workspace(edges: tl.tensor, moves: tl.tensor, a_width: tl.tensor, b_width: tl.tensor) -> tl.tuple:
    """Return this program's `workspace`: each lane's pointers into `edges` and `moves`, and `a_width`."""
    rows = tl.program_id(0).to(tl.int64) * a_width * LANES
    lanes = tl.arange(0, LANES)
    return edges + rows * 2 + lanes, moves + rows * tl.cdiv(b_width, STRIP) + lanes, a_width


@triton.jit
def gap_score(length: tl.tensor, gaps: tl.tuple) -> tl.tensor:
    """The score of a gap of this many sounds, which may be none."""
    return tl.where(length > 0, gaps[0] + gaps[1] * (length - 1), 0.0)


@triton.jit
def fill(
    pair: tl.tuple,
    table: tl.tensor,
    n_sounds: tl.tensor,
    gaps: tl.tuple,
    workspace: tl.tuple,
    KEEPS_MOVES: tl.constexpr,
) -> tl.tensor:
    """Return the score of each lane's best alignment and, if `KEEPS_MOVES`, keep the moves in `workspace`."""
    a, a_length, b, b_length = pair
    edges, moves, a_width = workspace
    gap_open, gap_extend = gaps
    zero = tl.zeros((LANES,), tl.float32)
    score = gap_score(a_length + b_length, gaps)  # stands if a word is empty
    n_rows, n_columns = tl.max(a_length), tl.max(b_length)
    for start in range(0, n_columns, STRIP):
        sounds, best, down = (), (), ()
        for j in tl.static_range(STRIP):
            sounds = sounds + (tl.load(b + start + j, start + j < b_length, other=0).to(tl.int32),)
            best = best + (zero + gap_score(start + j + 1, gaps),)
            down = down + (zero + IMPOSSIBLE,)
        corner = zero + gap_score(start, gaps)
        # How many rows of `edges` the strip before has written.
        n_edge_rows = tl.where(start < b_length, tl.minimum(start, 1) * a_length, 0)
        for i in range(n_rows):
            matches = table + tl.load(a + i, i < a_length, other=0).to(tl.int32) * n_sounds
            edge = edges + i * 2 * LANES
            left = tl.load(edge, i < n_edge_rows, other=zero + gap_score(i + 1, gaps))
            across = tl.load(edge + LANES, i < n_edge_rows, other=IMPOSSIBLE)
            diagonal, corner = corner, left
            final_column = tl.where(i == a_length - 1, b_length - 1 - start, -1)
            packed = tl.zeros((LANES,), tl.int32)
            next_best, next_down = (), ()
            for j in tl.static_range(STRIP):
                down_opened, down_extended = best[j] + gap_open, down[j] + gap_extend
                across_opened, across_extended = left + gap_open, across + gap_extend
                gap = tl.maximum(down_opened, down_extended)
                across = tl.maximum(across_opened, across_extended)
                match = diagonal + tl.load(matches + sounds[j])
                left = tl.maximum(tl.maximum(match, gap), across)
                diagonal = best[j]
                next_best, next_down = next_best + (left,), next_down + (gap,)
                score = tl.where(final_column == j, left, score)
                move = tl.where(left > match, ENDS_IN_GAP, 0) | tl.where(across > gap, GAP_IS_ACROSS, 0)
                move |= tl.where(down_extended > down_opened, DOWN_EXTENDS, 0)
                move |= tl.where(across_extended > across_opened, ACROSS_EXTENDS, 0)
                packed |= move << (4 * j)
            best, down = next_best, next_down
            tl.store(edge, left, start + STRIP < b_length)
            tl.store(edge + LANES, across, start + STRIP < b_length)
            if KEEPS_MOVES:
                tl.store(moves + (start // STRIP * a_width + i) * LANES, packed)
    return score


@triton.jit
def step_back(workspace: tl.tuple, i: tl.tensor, j: tl.tensor, gap: tl.tensor) -> tl.tuple:
    """Take one step of the traceback from cell (i, j), inside a `gap` of the kind DOWN or ACROSS, or 0.

    Returns whether this column holds a sound of a, whether it holds one of b, and the next step's `gap`.
    """
    _, moves, a_width = workspace
    inside = (i > 0) & (j > 0)
    packed = tl.load(moves + ((j - 1) // STRIP * a_width + i - 1) * LANES, inside, other=0)
    move = tl.where(inside, packed >> (4 * ((j - 1) & (STRIP - 1))), tl.where(i > 0, DOWN, ACROSS))
    kind = tl.where(gap != 0, gap, move & ACROSS)
    extends = tl.where(kind == DOWN, DOWN_EXTENDS, tl.where(kind == ACROSS, ACROSS_EXTENDS, 0))
    return (kind != ACROSS) & (i > 0), (kind != DOWN) & (j > 0), tl.where((move & extends) != 0, kind, 0)


@triton.jit
def count_matches(pair: tl.tuple, workspace: tl.tuple, counts: tl.tensor, n_sounds: tl.tensor) -> None:
    """Follow the moves from `fill` back, and add each pair of matched sounds to `counts` [sound, sound]."""
    a, i, b, j = pair
    gap = tl.zeros((LANES,), tl.int32)
    while tl.max(tl.minimum(i, j)) > 0:
        for _ in tl.static_range(4):  # several steps per vote, since a vote makes the warps wait
            inside = (i > 0) & (j > 0)
            x, y = tl.load(a + i - 1, inside, other=0), tl.load(b + j - 1, inside, other=0)
            from_a, from_b, gap = step_back(workspace, i, j, gap)
            tl.atomic_add(counts + x.to(tl.int32) * n_sounds + y, 1, from_a & from_b, sem="relaxed")
            i, j = i - from_a.to(tl.int32), j - from_b.to(tl.int32)


@triton.jit
def write_alignment(pair: tl.tuple, workspace: tl.tuple, aligned: tl.tensor, width: tl.tensor) -> None:
    """Write `aligned` [side, width] in two tracebacks: one counts the columns, and one writes them."""
    a, a_length, b, b_length = pair
    column = tl.zeros((LANES,), tl.int32)
    for writing in tl.static_range(2):
        i, j = a_length, b_length
        gap = tl.zeros((LANES,), tl.int32)
        while tl.max(i + j) > 0:
            from_a, from_b, gap = step_back(workspace, i, j, gap)
            i, j = i - from_a.to(tl.int32), j - from_b.to(tl.int32)
            if writing:
                column -= (from_a | from_b).to(tl.int32)
                tl.store(aligned + column, tl.load(a + i, from_a), from_a)
                tl.store(aligned + width + column, tl.load(b + j, from_b), from_b)
            else:
                column += (from_a | from_b).to(tl.int32)


@triton.jit(do_not_specialize=["n_pairs", "a_width", "b_width", "n_sounds"])
def align_pairs_kernel(
    a_sounds: tl.tensor,
    a_lengths: tl.tensor,
    b_sounds: tl.tensor,
    b_lengths: tl.tensor,
    table: tl.tensor,
    edges: tl.tensor,
    moves: tl.tensor,
    scores: tl.tensor,
    counts: tl.tensor,
    aligned: tl.tensor,
    n_pairs: tl.tensor,
    a_width: tl.tensor,
    b_width: tl.tensor,
    n_sounds: tl.tensor,
    gap_open: tl.tensor,
    gap_extend: tl.tensor,
) -> None:
    """The kernel of `align_pairs`. `counts` is [program, sound, sound] or None, and `aligned` may be None."""
    workspace = program_workspace(edges, moves, a_width, b_width)
    keeps_moves: tl.constexpr = counts is not None or aligned is not None
    for start in range(tl.program_id(0) * LANES, n_pairs, tl.num_programs(0) * LANES):
        index = start + tl.arange(0, LANES).to(tl.int64)
        inside = index < n_pairs
        a_length, b_length = tl.load(a_lengths + index, inside, 0), tl.load(b_lengths + index, inside, 0)
        pair = a_sounds + index * a_width, a_length, b_sounds + index * b_width, b_length
        score = fill(pair, table, n_sounds, (gap_open, gap_extend), workspace, keeps_moves)
        tl.store(scores + index, score, inside)
        if counts is not None:
            program_counts = counts + tl.program_id(0).to(tl.int64) * n_sounds * n_sounds
            count_matches(pair, workspace, program_counts, n_sounds)
        if aligned is not None:
            write_alignment(pair, workspace, aligned + index * 2 * (a_width + b_width), a_width + b_width)
