"""The pair HMM's recurrences, with a lane per pair. They round exactly as those for the CPU do.

Cell (i, j) of the lattice holds the forward weights after i sounds of the first word, a, and j of the second,
b: of the match state M, and of the gap states X (down, a sound of a) and Y (across, a sound of b). What a
cell "sends" to a state is its weights times the transitions into that state. Each cell is kept divided by
what cell (i - 1, j - 1) sends to M. These ratios stay bounded however long the words are, so there is no
underflow, and no logarithm per cell.

Position 0 of each word holds a dummy sound, so that the lattice's border follows the same recurrence. Beyond
the border, a step is taken to weigh as much as extending a gap. With `BEST_ONLY`, the maximum over the paths
takes the place of their sum.

A `pair` holds each lane's pointer to a, a's length, pointer to b and b's length. `hmm` and `counts` are
pointers to the matches, gaps and transitions of a `PairHMM`. `filled` is what `forward` returns.
"""

import triton
import triton.language as tl

from torchcog.dp import pair_hmm_parameters as parameters
from torchcog.dp.cuda.programs import LANES

# Offsets in the flat table of transitions.
TO_MATCH, TO_GAP = tl.constexpr(parameters.TO_MATCH), tl.constexpr(parameters.TO_GAP)
TO_OTHER_GAP, TO_END = tl.constexpr(parameters.TO_OTHER_GAP), tl.constexpr(parameters.TO_END)
BEGIN, MATCH, GAP_STATE = (
    tl.constexpr(4 * row) for row in (parameters.BEGIN, parameters.MATCH, parameters.GAP_STATE)
)
COUNT_SCALE = tl.constexpr(parameters.COUNT_SCALE)
RESCALE = tl.constexpr(parameters.RESCALE)

# The offsets in a cell of the weights of M, X and Y and of what it sends to M, and the size of a cell.
M, X, Y, SENT, CELL = (tl.constexpr(part * LANES.value) for part in range(5))


@triton.jit
def program_lattice(workspace: tl.tensor, width: tl.tensor) -> tl.tuple:
    """Return pointers to this program's lattice and to its edge, the cells that a row hands to the next."""
    edge = workspace + tl.program_id(0).to(tl.int64) * (width + 2) * (width + 1) * CELL + tl.arange(0, LANES)
    return edge + (width + 1) * CELL, edge


@triton.jit
def _sound(word: tl.tensor, length: tl.tensor, position: tl.tensor) -> tl.tensor:
    """Load the sound at a position that counts from 1. Outside the word it is the dummy sound 0."""
    return tl.load(word + position - 1, (position > 0) & (position <= length), other=0).to(tl.int32)


@triton.jit
def _plus(x: tl.tensor, y: tl.tensor, BEST_ONLY: tl.constexpr) -> tl.tensor:
    return tl.maximum(x, y) if BEST_ONLY else x + y


@triton.jit
def _transition_weights(transitions: tl.tensor) -> tl.tuple:
    """The probabilities of staying in M, and of opening, closing, extending and switching a gap."""
    return (
        tl.load(transitions + MATCH + TO_MATCH),
        tl.load(transitions + MATCH + TO_GAP),
        tl.load(transitions + GAP_STATE + TO_MATCH),
        tl.load(transitions + GAP_STATE + TO_GAP),
        tl.load(transitions + GAP_STATE + TO_OTHER_GAP),
    )


@triton.jit
def _sent(m: tl.tensor, x: tl.tensor, y: tl.tensor, weights: tl.tuple, BEST_ONLY: tl.constexpr) -> tl.tuple:
    """What a cell sends to the match state, down to X and across to Y."""
    stay, gap_open, close, extend, switch = weights
    opened = m * gap_open
    return (
        _plus(m * stay, _plus(x, y, BEST_ONLY) * close, BEST_ONLY),
        _plus(_plus(opened, x * extend, BEST_ONLY), y * switch, BEST_ONLY),
        _plus(_plus(opened, x * switch, BEST_ONLY), y * extend, BEST_ONLY),
    )


@triton.jit
def _states(cell: tl.tensor) -> tl.tuple:
    return tl.load(cell + M), tl.load(cell + X), tl.load(cell + Y)


@triton.jit
def forward(
    pair: tl.tuple, hmm: tl.tuple, n_sounds: tl.tensor, workspace: tl.tuple, BEST_ONLY: tl.constexpr
) -> tl.tuple:
    """Fill the `workspace` from `program_lattice`, and return its lattice, edge and number of columns."""
    a, a_length, b, b_length = pair
    matches, gaps, transitions = hmm
    lattice, edge = workspace
    n_columns = tl.max(b_length) + 1
    weights = _transition_weights(transitions)
    extend = weights[3]
    zero = tl.zeros((LANES,), tl.float32)
    begin_match, begin_gap = tl.load(transitions + BEGIN + TO_MATCH), tl.load(transitions + BEGIN + TO_GAP)
    for j in range(n_columns):
        tl.store(edge + j * CELL + SENT, tl.load(gaps + _sound(b, b_length, j)) * extend)
        tl.store(edge + j * CELL + X, zero)
    for i in range(tl.max(a_length) + 1):
        a_sound = _sound(a, a_length, i)
        a_gap = tl.load(gaps + a_sound)
        left = a_gap * extend
        from_left = zero
        for j in range(n_columns):
            cell = lattice + (i * n_columns + j) * CELL
            b_sound = _sound(b, b_length, j)
            above = tl.load(edge + j * CELL + SENT)
            m = tl.where(tl.minimum(i, j) > 0, tl.load(matches + a_sound * n_sounds + b_sound), 0.0)
            x, y = tl.load(edge + j * CELL + X) * a_gap, from_left * tl.load(gaps + b_sound)
            sent, down, across = _sent(m, x, y, weights, BEST_ONLY)
            sent = tl.where(i + j > 0, sent, begin_match)
            down, across = tl.where(i + j > 0, down, begin_gap), tl.where(i + j > 0, across, begin_gap)
            tl.store(cell + M, m)
            tl.store(cell + X, x)
            tl.store(cell + Y, y)
            tl.store(cell + SENT, sent)
            per_left, per_above = tl.div_rn(zero + 1, left), tl.div_rn(zero + 1, above)
            tl.store(edge + j * CELL + SENT, sent * per_left)
            tl.store(edge + j * CELL + X, down * per_left)
            left, from_left = sent * per_above, across * per_above
    return lattice, edge, n_columns


@triton.jit
def _sent_to_end(
    lattice: tl.tensor, last: tl.tensor, transitions: tl.tensor, BEST_ONLY: tl.constexpr
) -> tl.tensor:
    """What the cell `last` sends to the end state."""
    m, x, y = _states(lattice + last * CELL)
    from_gap = _plus(x, y, BEST_ONLY) * tl.load(transitions + GAP_STATE + TO_END)
    ending = _plus(m * tl.load(transitions + MATCH + TO_END), from_gap, BEST_ONLY)
    return tl.where(last > 0, ending, tl.load(transitions + BEGIN + TO_END))


@triton.jit
def read_scores(pair: tl.tuple, hmm: tl.tuple, filled: tl.tuple, BEST_ONLY: tl.constexpr) -> tl.tensor:
    """After `forward`, return the log probability of each lane's pair.

    It is what the last cell sends to the end, times the divisors of the cells on the diagonal that leads
    there.
    """
    a, a_length, b, b_length = pair
    _, gaps, transitions = hmm
    lattice, _, n_columns = filled
    i, j = a_length, b_length
    extend = tl.load(transitions + GAP_STATE + TO_GAP)
    product = _sent_to_end(lattice, i * n_columns + j, transitions, BEST_ONLY).to(tl.float64)
    n_rescaled = tl.zeros((LANES,), tl.float64)
    rescale = tl.full((LANES,), RESCALE, tl.float64)
    for _step in range(tl.max(tl.maximum(i, j))):
        i, j = i - 1, j - 1
        beyond = tl.load(gaps + _sound(a, a_length, i) + _sound(b, b_length, j)) * extend
        beyond = tl.where(tl.maximum(i, j) >= 0, beyond, 1.0)
        product *= tl.load(lattice + (i * n_columns + j) * CELL + SENT, tl.minimum(i, j) >= 0, other=beyond)
        is_low, is_high = product < 1 / RESCALE, product > RESCALE
        product *= tl.where(is_low, rescale, tl.where(is_high, 1 / RESCALE, 1.0))
        n_rescaled += is_low.to(tl.float64) - is_high.to(tl.float64)
    return (tl.log(product) - n_rescaled * tl.log(rescale)).to(tl.float32)


@triton.jit
def _fixed_point(expected: tl.tensor) -> tl.tensor:
    return (expected * COUNT_SCALE).to(tl.int64)


@triton.jit
def _count(counts: tl.tensor, expected: tl.tensor) -> None:
    """Add each lane of `expected`, in fixed point, to the count that its pointer names."""
    units = _fixed_point(expected)
    tl.atomic_add(counts, units, units > 0, sem="relaxed")


@triton.jit
def _count_total(count: tl.tensor, expected: tl.tensor) -> None:
    """Add the sum of the lanes of `expected`, in fixed point, to one count."""
    tl.atomic_add(count, tl.sum(_fixed_point(expected)), sem="relaxed")


@triton.jit
def backward(
    pair: tl.tuple, inside: tl.tensor, hmm: tl.tuple, n_sounds: tl.tensor, filled: tl.tuple, counts: tl.tuple
) -> None:
    """After `forward`, add the expected counts of the lanes that are `inside`, times `COUNT_SCALE`.

    A state's posterior flows back to the states before it, in the shares that they sent to it. `to_m`,
    `to_x`, `to_y` and `to_end` are the posteriors of the next states per unit sent, and `in_m`, `in_x` and
    `right` those of this cell's M, X and Y.
    """
    a, a_length, b, b_length = pair
    _, _, transitions = hmm
    lattice, edge, n_columns = filled
    match_counts, gap_counts, transition_counts = counts
    zero = tl.zeros((LANES,), tl.float32)
    last = a_length * n_columns + b_length
    weights = _transition_weights(transitions)
    per_ending = tl.where(inside, tl.div_rn(zero + 1, _sent_to_end(lattice, last, transitions, False)), 0.0)
    stay, gap_open, close, extend, switch = weights
    match_end, gap_end = tl.load(transitions + MATCH + TO_END), tl.load(transitions + GAP_STATE + TO_END)
    for j in range(n_columns):
        for part in tl.static_range(3):
            tl.store(edge + j * CELL + part * LANES, zero)
    stays, opens, match_ends, closes, extends, switches, gap_ends = zero, zero, zero, zero, zero, zero, zero
    diagonal, right = zero, zero
    for i in range(tl.max(a_length), -1, -1):
        a_sound = _sound(a, a_length, i)
        diagonal, right, row_gaps = zero, zero, zero
        for j in range(n_columns - 1, -tl.minimum(i, 1), -1):
            m, x, y = _states(lattice + (i * n_columns + j) * CELL)
            m_below, x_below, column_gaps = _states(edge + j * CELL)
            sent, down, across = _sent(m, x, y, weights, False)
            to_m, to_x, to_y = tl.div_rn(diagonal, sent), tl.div_rn(x_below, down), tl.div_rn(right, across)
            to_end = tl.where(last == i * n_columns + j, per_ending, 0.0)
            stayed, opened, ended = m * stay * to_m, m * gap_open * (to_x + to_y), m * match_end * to_end
            closing, ending = close * to_m, gap_end * to_end
            stays, opens, match_ends = stays + stayed, opens + opened, match_ends + ended
            closes, gap_ends = closes + (x + y) * closing, gap_ends + (x + y) * ending
            extends, switches = extends + (x * to_x + y * to_y), switches + (x * to_y + y * to_x)
            in_x = x * (closing + ending + extend * to_x + switch * to_y)
            right = y * (closing + ending + switch * to_x + extend * to_y)
            in_m = stayed + opened + ended
            diagonal = m_below
            tl.store(edge + j * CELL + M, in_m)
            tl.store(edge + j * CELL + X, in_x)
            tl.store(edge + j * CELL + Y, column_gaps + right)
            _count(match_counts + a_sound * n_sounds + _sound(b, b_length, j), in_m)
            row_gaps += in_x
        _count(gap_counts + a_sound, row_gaps)
    for j in range(1, n_columns):
        _count(gap_counts + _sound(b, b_length, j), tl.load(edge + j * CELL + Y))
    _count_total(transition_counts + BEGIN + TO_MATCH, diagonal)
    _count_total(transition_counts + BEGIN + TO_GAP, tl.load(edge + X) + right)
    _count_total(transition_counts + BEGIN + TO_END, (inside & (last == 0)).to(tl.float32))
    _count_total(transition_counts + MATCH + TO_MATCH, stays)
    _count_total(transition_counts + MATCH + TO_GAP, opens)
    _count_total(transition_counts + MATCH + TO_END, match_ends)
    _count_total(transition_counts + GAP_STATE + TO_MATCH, closes)
    _count_total(transition_counts + GAP_STATE + TO_GAP, extends * extend)
    _count_total(transition_counts + GAP_STATE + TO_OTHER_GAP, switches * switch)
    _count_total(transition_counts + GAP_STATE + TO_END, gap_ends)


@triton.jit
def trace_back(
    pair: tl.tuple, transitions: tl.tensor, filled: tl.tuple, aligned: tl.tensor, width: tl.tensor
) -> None:
    """After a `BEST_ONLY` forward pass, write each lane's alignment to `aligned` [side, width].

    The column that ends at cell (i, j) is written at i + j - 1. On a tie M beats X, and X beats Y.
    """
    a, i, b, j = pair
    lattice, _, n_columns = filled
    after_x = tl.full((LANES,), TO_END, tl.int32)  # the transition that each gap state would take next
    after_y = after_x
    while tl.max(i + j) > 0:
        m, x, y = _states(lattice + (i * n_columns + j) * CELL)
        m *= tl.load(transitions + MATCH + after_x)
        x *= tl.load(transitions + GAP_STATE + after_x)
        y *= tl.load(transitions + GAP_STATE + after_y)
        from_a, from_b = (tl.maximum(m, x) >= y) & (i > 0), ((m >= x) | (y > x)) & (j > 0)
        tl.store(aligned + i + j - 1, tl.load(a + i - 1, from_a), from_a)
        tl.store(aligned + width + i + j - 1, tl.load(b + j - 1, from_b), from_b)
        after_x = tl.where(from_a & from_b, TO_MATCH, tl.where(from_a, TO_GAP, TO_OTHER_GAP))
        after_y = tl.where(from_a & from_b, TO_MATCH, tl.where(from_a, TO_OTHER_GAP, TO_GAP))
        i, j = i - from_a.to(tl.int32), j - from_b.to(tl.int32)
