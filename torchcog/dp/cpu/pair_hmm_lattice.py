"""The pair HMM's recurrences for `LANES` pairs side by side, with one pair in each lane of a SIMD vector.

Cell (i, j) of the lattice holds the forward weights after i sounds of the first word, a, and j of the second,
b: of the match state M, and of the gap states X (down, a sound of a) and Y (across, a sound of b). What a
cell "sends" to a state is its weights times the transitions into that state. Each cell is kept divided by
what cell (i - 1, j - 1) sends to M. These ratios stay bounded however long the words are, so there is no
underflow, and no logarithm per cell.

Position 0 of each word holds a dummy sound, so that the lattice's border follows the same recurrence. Beyond
the border, a step is taken to weigh as much as extending a gap. With `best_only`, the maximum over the paths
takes the place of their sum.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32, float64, ndarray, uintp

from torchcog.core.jit import compiled, inlined
from torchcog.dp.cpu.lanes import LANES, broadcast, load, maximum, store, where_equal
from torchcog.dp.pair_hmm_parameters import (
    BEGIN,
    COUNT_SCALE,
    GAP_STATE,
    MATCH,
    RESCALE,
    TO_END,
    TO_GAP,
    TO_MATCH,
    TO_OTHER_GAP,
)
from torchcog.dp.words import GAP

Lanes = Any  # a vector from `lanes`, with a float for each pair
Parameters = tuple[ndarray, ndarray, ndarray]  # the matches, gaps and transitions of a PairHMM

# The offsets in a cell of the weights of M, X and Y and of what it sends to M, and the size of a cell.
M, X, Y, SENT, CELL = range(0, 5 * LANES, LANES)

# A bundle costs as much as its longest words, so pairs are sorted by length, this many at a time.
SORTED_PAIRS = 4096
SORTED_LENGTHS = 16  # longer words sort as equals


class Bundle(NamedTuple):
    """Up to `LANES` pairs, and room for their lattices. The last axis of each array is the lane."""

    lengths: ndarray  # [side, lane]
    sounds: ndarray  # [side, position, lane]
    gaps: ndarray  # [side, position, lane] the gap state's emission of each sound
    lattice: ndarray  # flat [row, column, part of a cell, lane]
    edge: ndarray  # flat [column, part of a cell, lane] what one row hands to the next
    spare: ndarray  # flat [3, lane] scratch space, to move between vectors and single floats


@compiled
def new_bundle(width: int) -> Bundle:
    """Allocate a bundle for words of up to `width` sounds."""
    size = width + 1
    return Bundle(
        np.zeros((2, LANES), np.int64),
        np.zeros((2, size, LANES), np.uint32),
        np.zeros((2, size, LANES), float32),
        np.empty(size * size * CELL, float32),
        np.empty(size * CELL, float32),
        np.empty(3 * LANES, float32),
    )


@compiled
def process_pairs(
    bundle: Bundle,
    sounds: ndarray,
    lengths: ndarray,
    pairs: ndarray,
    hmm: Parameters,
    best_only: bool,
    scores: ndarray,
    counts: Parameters | None,
    aligned: ndarray | None,
) -> None:
    """Write the log probability of each of the `pairs` [pair, 2] to `scores` [pair], `LANES` at a time.

    Any `counts` get the expected counts, and any `aligned` [pair, side, column] the best alignments.
    """
    _, _, transitions = hmm
    for start in range(0, len(pairs), SORTED_PAIRS):
        order = _sorted_by_length(lengths, pairs, start, min(start + SORTED_PAIRS, len(pairs)))
        for first in range(0, len(order), LANES):
            chosen = order[first : first + LANES]
            size = _fill_bundle(bundle, sounds, lengths, pairs, chosen, hmm)
            _forward(bundle, size, transitions, best_only)
            _read_scores(bundle, size[1], transitions, best_only, chosen, scores)
            if counts is not None:
                _backward(bundle, size, len(chosen), transitions, counts)
            if aligned is not None:
                _trace_back(bundle, size[1], transitions, chosen, aligned)


@compiled
def _sorted_by_length(lengths: ndarray, pairs: ndarray, start: int, stop: int) -> ndarray:
    """Return the indices of the pairs from `start` to `stop` by their words' lengths, in a counting sort."""
    keys = np.empty(stop - start, uintp)
    order = np.empty(stop - start, np.int64)
    next_place = np.zeros(SORTED_LENGTHS**2 + 1, np.uint16)
    for index in range(len(keys)):
        a, b = lengths[uintp(pairs[start + index, 0])], lengths[uintp(pairs[start + index, 1])]
        keys[index] = min(a, SORTED_LENGTHS - 1) * SORTED_LENGTHS + min(b, SORTED_LENGTHS - 1)
        next_place[keys[index] + uintp(1)] += 1
    next_place = next_place.cumsum()
    for index in range(len(keys)):
        order[next_place[keys[index]]] = start + index
        next_place[keys[index]] += 1
    return order


@compiled
def _fill_bundle(
    bundle: Bundle, sounds: ndarray, lengths: ndarray, pairs: ndarray, chosen: ndarray, hmm: Parameters
) -> tuple[int, int]:
    """Load the `chosen` rows of `pairs` [pair, 2] and their emissions, and return the lattice's size.

    The size is the numbers of rows and of columns. Any spare lanes repeat the last pair.
    """
    lane_lengths, lane_sounds, gaps, lattice, _, _ = bundle
    match_probabilities, gap_probabilities, _ = hmm
    words = np.empty(LANES, uintp)
    n_rows = n_columns = 0
    for side in range(2):
        longest = 0
        for lane in range(LANES):
            words[lane] = pairs[uintp(chosen[min(lane, len(chosen) - 1)]), side]
            lane_lengths[side, lane] = lengths[words[lane]]
            longest = max(longest, lane_lengths[side, lane])
        gaps[side, 0] = gap_probabilities[0]
        for position in range(longest):
            for lane in range(LANES):
                lane_sounds[side, position + 1, lane] = sound = uintp(sounds[words[lane], position])
                gaps[side, position + 1, lane] = gap_probabilities[sound]
        n_rows, n_columns = n_columns, longest + 1  # the first side's size ends up in n_rows
    for i in range(1, n_rows):
        for j in range(1, n_columns):
            cell = (i * n_columns + j) * CELL + M
            for lane in range(LANES):
                a_sound, b_sound = lane_sounds[0, i, lane], lane_sounds[1, j, lane]
                lattice[uintp(cell + lane)] = match_probabilities[a_sound, b_sound]
    return n_rows, n_columns


@inlined
def _plus(x: Lanes, y: Lanes, best_only: bool) -> Lanes:
    return maximum(x, y) if best_only else x + y


@inlined
def _transition_weights(transitions: ndarray) -> tuple[Lanes, Lanes, Lanes, Lanes, Lanes]:
    """The probabilities of staying in M, and of opening, closing, extending and switching a gap."""
    return (
        broadcast(transitions[MATCH, TO_MATCH]),
        broadcast(transitions[MATCH, TO_GAP]),
        broadcast(transitions[GAP_STATE, TO_MATCH]),
        broadcast(transitions[GAP_STATE, TO_GAP]),
        broadcast(transitions[GAP_STATE, TO_OTHER_GAP]),
    )


@inlined
def _sent(m: Lanes, x: Lanes, y: Lanes, weights: tuple, best_only: bool) -> tuple[Lanes, Lanes, Lanes]:
    """What a cell sends to the match state, down to X and across to Y."""
    stay, gap_open, close, extend, switch = weights
    opened = m * gap_open
    return (
        _plus(m * stay, _plus(x, y, best_only) * close, best_only),
        _plus(_plus(opened, x * extend, best_only), y * switch, best_only),
        _plus(_plus(opened, x * switch, best_only), y * extend, best_only),
    )


@compiled
def _forward(bundle: Bundle, size: tuple[int, int], transitions: ndarray, best_only: bool) -> None:
    """Fill the lattice of a bundle from `_fill_bundle`, which returned its `size`."""
    _, _, gaps, lattice, edge, _ = bundle
    n_rows, n_columns = size
    weights = _transition_weights(transitions)
    zero = broadcast(float32(0))
    b_gaps = gaps.shape[1] * LANES  # the offset of the second side
    extend = weights[3]
    for j in range(n_columns):
        store(edge, j * CELL + SENT, load(gaps, b_gaps + j * LANES) * extend)
        store(edge, j * CELL + X, zero)
    for i in range(n_rows):
        a_gap = load(gaps, i * LANES)
        left = a_gap * extend
        from_left = zero
        for j in range(n_columns):
            cell = (i * n_columns + j) * CELL
            above = load(edge, j * CELL + SENT)
            m = load(lattice, cell + M) if i and j else zero
            x, y = load(edge, j * CELL + X) * a_gap, from_left * load(gaps, b_gaps + j * LANES)
            sent, down, across = _sent(m, x, y, weights, best_only)
            if not (i or j):
                sent, down = broadcast(transitions[BEGIN, TO_MATCH]), broadcast(transitions[BEGIN, TO_GAP])
                across = down
            store(lattice, cell + M, m)
            store(lattice, cell + X, x)
            store(lattice, cell + Y, y)
            store(lattice, cell + SENT, sent)
            # The cell below is relative to the cell to our left, and the cell to the right to the one above.
            per_left, per_above = broadcast(float32(1)) / left, broadcast(float32(1)) / above
            store(edge, j * CELL + SENT, sent * per_left)
            store(edge, j * CELL + X, down * per_left)
            left, from_left = sent * per_above, across * per_above


@inlined
def _sent_to_end(lattice: ndarray, cell: int, transitions: ndarray, best_only: bool) -> float32:
    """What the cell at this offset, lane included, sends to the end state."""
    if cell < CELL:
        return transitions[BEGIN, TO_END]
    x, y = lattice[uintp(cell + X)], lattice[uintp(cell + Y)]
    from_match = lattice[uintp(cell + M)] * transitions[MATCH, TO_END]
    from_gap = (max(x, y) if best_only else x + y) * transitions[GAP_STATE, TO_END]
    return max(from_match, from_gap) if best_only else from_match + from_gap


@compiled
def _read_scores(
    bundle: Bundle, n_columns: int, transitions: ndarray, best_only: bool, chosen: ndarray, scores: ndarray
) -> None:
    """After `_forward`, write the log probability of the pair in each lane to `scores[chosen[lane]]`.

    It is what the last cell sends to the end, times the divisors of the cells on the diagonal that leads
    there.
    """
    lengths, _, gaps, lattice, _, _ = bundle
    for lane in range(len(chosen)):
        i, j = lengths[0, lane], lengths[1, lane]
        product = float64(_sent_to_end(lattice, (i * n_columns + j) * CELL + lane, transitions, best_only))
        n_rescaled = 0
        for _ in range(max(i, j)):
            i, j = i - 1, j - 1
            if i >= 0 and j >= 0:
                product *= lattice[uintp((i * n_columns + j) * CELL + SENT + lane)]
            else:
                product *= gaps[uintp(j > i), uintp(max(i, j)), lane] * transitions[GAP_STATE, TO_GAP]
            if product < 1 / RESCALE:
                product, n_rescaled = product * RESCALE, n_rescaled + 1
            elif product > RESCALE:
                product, n_rescaled = product / RESCALE, n_rescaled - 1
        scores[uintp(chosen[lane])] = np.log(product) - n_rescaled * np.log(RESCALE)


@inlined
def _count_transition(counts: ndarray, row: int, column: int, expected: Lanes, spare: ndarray) -> None:
    """Add the sum of the lanes of `expected`, in fixed point, to `counts[row, column]`."""
    store(spare, 0, expected * broadcast(float32(COUNT_SCALE)))
    total = np.int64(0)
    for lane in range(LANES):
        total += np.int64(spare[lane])
    counts[row, column] += total


@inlined
def _count_gaps(
    counts: ndarray, sounds: ndarray, side: int, position: int, expected: Lanes, spare: ndarray
) -> None:
    """Add each lane of `expected`, in fixed point, to the count of that lane's sound at this position."""
    store(spare, 0, expected * broadcast(float32(COUNT_SCALE)))
    for lane in range(LANES):
        counts[sounds[side, position, lane]] += np.int64(spare[lane])


@compiled
def _backward(
    bundle: Bundle, size: tuple[int, int], n_lanes: int, transitions: ndarray, counts: Parameters
) -> None:
    """After `_forward`, add the expected counts of the first `n_lanes` pairs, times `COUNT_SCALE`.

    A state's posterior flows back to the states before it, in the shares that they sent to it. `to_m`,
    `to_x`, `to_y` and `to_end` are the posteriors of the next states per unit sent, and `in_m`, `in_x` and
    `right` those of this cell's M, X and Y.
    """
    lengths, sounds, _, lattice, edge, spare = bundle
    match_counts, gap_counts, transition_counts = counts
    n_rows, n_columns = size
    for lane in range(LANES):
        last = lengths[0, lane] * n_columns + lengths[1, lane]
        spare[LANES + lane] = last if lane < n_lanes else -1
        spare[2 * LANES + lane] = float32(1) / _sent_to_end(lattice, last * CELL + lane, transitions, False)
    last_cell = load(spare, LANES)
    per_ending = load(spare, 2 * LANES)
    zero = broadcast(float32(0))
    weights = _transition_weights(transitions)
    stay, gap_open, close, extend, switch = weights
    match_end, gap_end = broadcast(transitions[MATCH, TO_END]), broadcast(transitions[GAP_STATE, TO_END])
    edge[: n_columns * CELL] = 0
    stays = opens = match_ends = closes = extends = switches = gap_ends = zero
    diagonal = right = zero
    for i in range(n_rows - 1, -1, -1):
        diagonal = right = row_gaps = zero
        for j in range(n_columns - 1, -1 if i else 0, -1):
            cell = (i * n_columns + j) * CELL
            m, x, y = load(lattice, cell + M), load(lattice, cell + X), load(lattice, cell + Y)
            sent, down, across = _sent(m, x, y, weights, False)
            to_m, to_x, to_y = diagonal / sent, load(edge, j * CELL + X) / down, right / across
            to_end = where_equal(last_cell, broadcast(float32(i * n_columns + j)), per_ending)
            stayed, opened, ended = m * stay * to_m, m * gap_open * (to_x + to_y), m * match_end * to_end
            closing, ending = close * to_m, gap_end * to_end
            stays, opens, match_ends = stays + stayed, opens + opened, match_ends + ended
            closes, gap_ends = closes + (x + y) * closing, gap_ends + (x + y) * ending
            extends, switches = extends + (x * to_x + y * to_y), switches + (x * to_y + y * to_x)
            in_x = x * (closing + ending + extend * to_x + switch * to_y)
            right = y * (closing + ending + switch * to_x + extend * to_y)
            in_m = stayed + opened + ended
            diagonal = load(edge, j * CELL + M)
            store(edge, j * CELL + M, in_m)
            store(edge, j * CELL + X, in_x)
            store(edge, j * CELL + Y, load(edge, j * CELL + Y) + right)  # the column's gaps
            store(lattice, cell + M, in_m * broadcast(float32(COUNT_SCALE)))
            row_gaps += in_x
        _count_gaps(gap_counts, sounds, 0, i, row_gaps, spare)
    for j in range(1, n_columns):
        _count_gaps(gap_counts, sounds, 1, j, load(edge, j * CELL + Y), spare)
        for i in range(1, n_rows):
            cell = (i * n_columns + j) * CELL + M
            for lane in range(LANES):
                a_sound, b_sound = sounds[0, i, lane], sounds[1, j, lane]
                match_counts[a_sound, b_sound] += np.int64(lattice[uintp(cell + lane)])
    _count_transition(transition_counts, BEGIN, TO_MATCH, diagonal, spare)
    _count_transition(transition_counts, BEGIN, TO_GAP, load(edge, X) + right, spare)
    both_words_empty = where_equal(last_cell, zero, broadcast(float32(1)))
    _count_transition(transition_counts, BEGIN, TO_END, both_words_empty, spare)
    _count_transition(transition_counts, MATCH, TO_MATCH, stays, spare)
    _count_transition(transition_counts, MATCH, TO_GAP, opens, spare)
    _count_transition(transition_counts, MATCH, TO_END, match_ends, spare)
    _count_transition(transition_counts, GAP_STATE, TO_MATCH, closes, spare)
    _count_transition(transition_counts, GAP_STATE, TO_GAP, extends * extend, spare)
    _count_transition(transition_counts, GAP_STATE, TO_OTHER_GAP, switches * switch, spare)
    _count_transition(transition_counts, GAP_STATE, TO_END, gap_ends, spare)


@compiled
def _trace_back(
    bundle: Bundle, n_columns: int, transitions: ndarray, chosen: ndarray, aligned: ndarray
) -> None:
    """After a `best_only` forward pass, write each alignment to `aligned[chosen[lane]]` [side, column].

    The column that ends at cell (i, j) is written at i + j - 1. On a tie M beats X, and X beats Y.
    """
    lengths, sounds, _, lattice, _, _ = bundle
    for lane in range(len(chosen)):
        i, j = lengths[0, lane], lengths[1, lane]
        after_x = after_y = TO_END  # the transition that each gap state would take next
        while i or j:
            cell = (i * n_columns + j) * CELL + lane
            m = lattice[cell + M] * transitions[MATCH, after_x]
            x = lattice[cell + X] * transitions[GAP_STATE, after_x]
            y = lattice[cell + Y] * transitions[GAP_STATE, after_y]
            from_a, from_b = max(m, x) >= y, m >= x or y > x
            aligned[chosen[lane], 0, i + j - 1] = np.int64(sounds[0, i, lane]) if from_a else GAP
            aligned[chosen[lane], 1, i + j - 1] = np.int64(sounds[1, j, lane]) if from_b else GAP
            after_x = TO_MATCH if from_a and from_b else TO_GAP if from_a else TO_OTHER_GAP
            after_y = TO_MATCH if from_a and from_b else TO_OTHER_GAP if from_a else TO_GAP
            i, j = i - from_a, j - from_b
