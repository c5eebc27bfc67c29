"""Semi-global alignment, in which gaps at the ends are free, and its traceback, with a lane per pair.

A `pair` holds each lane's pointer to the first word, its length, and the same for the second. `size` is the
number of rows of a table, `n_kinds` that of the counts, and `width` the words' padded width.
"""

import triton
import triton.language as tl
from torch import Tensor

from torchcog.dp.cuda.programs import LANES, launch, load_pairs, programs_that_fit
from torchcog.dp.words import Pairs


def overlap_pairs(
    pairs: Pairs, batches: Tensor, tables: Tensor, scores: Tensor, kinds: Tensor | None, counts: Tensor | None
) -> None:
    """Write the `scores` [pair] of the best alignments, and add their columns to any `counts`.

    `batches` [pair] indexes `tables` [batch, sound + 1, sound + 1] and `counts` [batch, kind + 1, kind + 1],
    whose last rows and columns are for gaps. `kinds` [sound] says what each sound is counted as.
    """
    words = pairs.words
    n_cells = (words.width + 1) ** 2
    n_programs = programs_that_fit(triton.cdiv(len(pairs), LANES.value), 4 * n_cells)
    lattices = scores.new_empty(n_programs, n_cells, LANES.value)
    inputs = words.sounds, words.lengths, pairs.indices, batches, tables
    n_kinds = 0 if counts is None else counts.shape[1]
    sizes = len(pairs), words.width, len(tables), tables.shape[1], n_kinds
    launch(overlap_pairs_kernel, n_programs, *inputs, lattices, scores, kinds, counts, *sizes)


@triton.jit
def _cell(lattice: tl.tensor, width: tl.tensor, i: tl.tensor, j: tl.tensor) -> tl.tensor:
    """Load each lane's score at (i, j). The first row and column are 0, and are not stored."""
    inside = tl.zeros((LANES,), tl.int32) + tl.minimum(i, j) > 0
    return tl.load(lattice + (i * (width + 1) + j) * LANES, inside, other=0.0)


@triton.jit
def _fill(
    pair: tl.tuple, table: tl.tensor, size: tl.tensor, lattice: tl.tensor, width: tl.tensor
) -> tl.tuple:
    """Fill the lattice, and return the best score in its last row or column, and that cell's (i, j).

    Of several such cells, it is the last in the last row, or else in the last column.
    """
    a, a_length, b, b_length = pair
    zero = tl.zeros((LANES,), tl.float32)
    row = tl.zeros((LANES,), tl.int32)
    column = tl.zeros((LANES,), tl.int32)
    best = zero
    n_columns = tl.max(b_length)
    for i in range(1, tl.max(a_length) + 1):
        matches = table + tl.load(a + i - 1, i <= a_length, other=0).to(tl.int32) * size
        skip = tl.load(matches + size - 1)
        left, diagonal = zero, zero
        for j in range(1, n_columns + 1):
            other = tl.load(b + j - 1, j <= b_length, other=0).to(tl.int32)
            above = _cell(lattice, width, i - 1, j)
            across = left + tl.load(table + (size - 1) * size + other)
            left = tl.maximum(tl.maximum(diagonal + tl.load(matches + other), above + skip), across)
            diagonal = above
            tl.store(lattice + (i * (width + 1) + j) * LANES, left)
            is_best = (tl.maximum(i - a_length, j - b_length) == 0) & (left >= best)
            best = tl.where(is_best, left, best)
            row = tl.where(is_best, i, row)
            column = tl.where(is_best, j, column)
    return best, row, column


@triton.jit(do_not_specialize=["n_pairs", "width", "n_tables", "size", "n_kinds"])
def overlap_pairs_kernel(
    sounds: tl.tensor,
    lengths: tl.tensor,
    pairs: tl.tensor,
    batches: tl.tensor,
    tables: tl.tensor,
    lattices: tl.tensor,
    scores: tl.tensor,
    kinds: tl.tensor,
    counts: tl.tensor,
    n_pairs: tl.tensor,
    width: tl.tensor,
    n_tables: tl.tensor,
    size: tl.tensor,
    n_kinds: tl.tensor,
) -> None:
    """The kernel of `overlap_pairs`. `lattices` is its workspace [program, cell, lane]."""
    offset = tl.program_id(0).to(tl.int64) * (width + 1) * (width + 1) * LANES
    lattice = lattices + offset + tl.arange(0, LANES)
    for start in range(tl.program_id(0) * LANES, n_pairs, tl.num_programs(0) * LANES):
        index = start + tl.arange(0, LANES).to(tl.int64)
        inside = index < n_pairs
        pair = load_pairs((sounds, lengths, width), pairs, index, inside)
        batch = tl.load(batches + index, inside, other=0).to(tl.int64)
        table = tables + tl.minimum(batch, n_tables - 1) * size * size
        score, i, j = _fill(pair, table, size, lattice, width)
        tl.store(scores + index, score, inside)
        if counts is not None:
            while tl.max(tl.minimum(i, j)) > 0:  # on a tie a match beats a gap, and down beats across
                active = tl.minimum(i, j) > 0
                x = tl.load(pair[0] + i - 1, active, other=0).to(tl.int32)
                y = tl.load(pair[2] + j - 1, active, other=0).to(tl.int32)
                here = _cell(lattice, width, i, j)
                is_match = here == _cell(lattice, width, i - 1, j - 1) + tl.load(table + x * size + y)
                is_down = here == _cell(lattice, width, i - 1, j) + tl.load(table + x * size + size - 1)
                from_a, from_b = active & (is_match | is_down), active & (is_match | ~is_down)
                x_kind = tl.load(kinds + x, from_a, other=n_kinds - 1)
                y_kind = tl.load(kinds + y, from_b, other=n_kinds - 1)
                count = counts + (batch * n_kinds + x_kind) * n_kinds + y_kind
                tl.atomic_add(count, 1, active, sem="relaxed")
                i, j = i - from_a.to(tl.int32), j - from_b.to(tl.int32)
