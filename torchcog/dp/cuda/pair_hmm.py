"""The pair HMM for a list of pairs, and a pass of its online training with one persistent program per run.

In the kernels, `hmm` and `counts` are pointers to the matches, gaps and transitions of a `PairHMM`.
"""

from collections.abc import Sequence
from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from torchcog.dp import pair_hmm_parameters as parameters
from torchcog.dp.cuda.pair_hmm_lattice import (
    BEGIN,
    CELL,
    GAP_STATE,
    MATCH,
    TO_GAP,
    TO_OTHER_GAP,
    backward,
    forward,
    program_lattice,
    read_scores,
    trace_back,
)
from torchcog.dp.cuda.programs import LANES, launch, load_pairs, programs_that_fit
from torchcog.dp.pair_hmm_parameters import PairHMM
from torchcog.dp.schedule import PassSchedule
from torchcog.dp.words import Pairs, Words

MIN_MATCH = tl.constexpr(parameters.MIN_MATCH)
MIN_GAP = tl.constexpr(parameters.MIN_GAP)
MIN_TRANSITION = tl.constexpr(parameters.MIN_TRANSITION)


def hmm_pairs(
    pairs: Pairs,
    hmm: PairHMM,
    best_only: bool,
    scores: Tensor,
    counts: PairHMM | None,
    aligned: Tensor | None,
) -> None:
    """Write the log probability of each pair, or if `best_only` of its best alignment, to `scores` [pair].

    If they are given, the expected counts times `COUNT_SCALE` are added to `counts`, and the best alignments
    are written to `aligned` [pair, side, column], with the column that ends at cell (i, j) at i + j - 1.
    """
    words = pairs.words
    workspace = _workspace(triton.cdiv(len(pairs), LANES.value), words)
    # A program's lanes wait for its longest words, so it gets words of like lengths.
    a_lengths, b_lengths = words.lengths[pairs.indices].T
    order = (a_lengths * (words.width + 1) + b_lengths).argsort()
    # Each program counts on its own, or all would queue for the cells of the commonest sounds.
    program_counts: Sequence[Any] = [None] * 3 if counts is None else hmm.zero_counts(len(workspace))
    inputs = words.sounds, words.lengths, pairs.indices, order, *hmm
    outputs = scores, *program_counts, aligned
    sizes = len(pairs), words.width, len(hmm.gaps)
    launch(hmm_pairs_kernel, len(workspace), *inputs, workspace, *outputs, *sizes, best_only)
    for total, parts in zip(counts or (), program_counts, strict=False):
        total += parts.sum(0)


def hmm_pass(words: Words, schedule: PassSchedule, hmms: PairHMM, separate_start: Tensor) -> Tensor:
    """Update `hmms`, which have a first axis `run`, in place, and return the total log likelihoods [run].

    Where `separate_start` [run] is 0, the begin and match states pool their counts.
    """
    n_runs, n_sounds = hmms.gaps.shape
    workspace = _workspace(n_runs, words)
    totals = hmms.gaps.new_empty(n_runs, dtype=torch.float64)
    inputs = words.sounds, words.lengths, *schedule, *hmms, separate_start
    sizes = n_runs, schedule.pairs.shape[1], schedule.step_sizes.shape[1], words.width, n_sounds
    launch(hmm_pass_kernel, len(workspace), *inputs, workspace, *hmms.zero_counts(), totals, *sizes)
    return totals


def _workspace(n_wanted: int, words: Words) -> Tensor:
    """Allocate a lattice and an edge for each of up to `n_wanted` programs, as [program, float]."""
    n_floats = (words.width + 2) * (words.width + 1) * CELL.value
    n_programs = programs_that_fit(n_wanted, 4 * n_floats // LANES.value)
    return torch.empty(n_programs, n_floats, dtype=torch.float32, device=words.device)


@triton.jit
def _nth_model(
    matches: tl.tensor, gaps: tl.tensor, transitions: tl.tensor, n: tl.tensor, n_sounds: tl.tensor
) -> tl.tuple:
    """Return pointers to the n-th of a batch of models or of their counts."""
    n = tl.cast(n, tl.int64)
    return matches + n * n_sounds * n_sounds, gaps + n * n_sounds, transitions + n * 12


@triton.jit(do_not_specialize=["n_pairs", "width", "n_sounds"])
def hmm_pairs_kernel(
    sounds: tl.tensor,
    lengths: tl.tensor,
    pairs: tl.tensor,
    order: tl.tensor,
    matches: tl.tensor,
    gaps: tl.tensor,
    transitions: tl.tensor,
    workspace: tl.tensor,
    scores: tl.tensor,
    match_counts: tl.tensor,
    gap_counts: tl.tensor,
    transition_counts: tl.tensor,
    aligned: tl.tensor,
    n_pairs: tl.tensor,
    width: tl.tensor,
    n_sounds: tl.tensor,
    BEST_ONLY: tl.constexpr,
) -> None:
    """The kernel of `hmm_pairs`, which takes the pairs in `order`. The counts have a first axis `program`."""
    hmm = matches, gaps, transitions
    scratch = program_lattice(workspace, width)
    for start in range(tl.program_id(0) * LANES, n_pairs, tl.num_programs(0) * LANES):
        inside = start + tl.arange(0, LANES) < n_pairs
        index = tl.load(order + start + tl.arange(0, LANES), inside, other=0)
        pair = load_pairs((sounds, lengths, width), pairs, index, inside)
        filled = forward(pair, hmm, n_sounds, scratch, BEST_ONLY)
        tl.store(scores + index, read_scores(pair, hmm, filled, BEST_ONLY), inside)
        if match_counts is not None:
            counts = _nth_model(match_counts, gap_counts, transition_counts, tl.program_id(0), n_sounds)
            backward(pair, inside, hmm, n_sounds, filled, counts)
        if aligned is not None:
            trace_back(pair, transitions, filled, aligned + index * 4 * width, 2 * width)


@triton.jit
def _take(counts: tl.tensor, inside: tl.tensor) -> tl.tensor:
    """Read counts and clear them."""
    values = tl.load(counts, inside, other=0, cache_modifier=".cg")  # atomics bypass the L1 cache
    tl.debug_barrier()  # several warps hold each element of a short vector
    tl.store(counts, 0, inside)
    return values


@triton.jit
def _move_toward(
    probabilities: tl.tensor,
    counts: tl.tensor,
    inside: tl.tensor,
    step: tl.tensor,
    N_EVENTS: tl.constexpr,
    LEAST: tl.constexpr,
) -> None:
    """Move one distribution toward these relative counts, raised so that none is below `LEAST`."""
    total = tl.sum(counts)
    share = tl.full((), 1 - N_EVENTS * LEAST, tl.float64) / tl.maximum(total, 1).to(tl.float64)
    target = counts.to(tl.float32) * share.to(tl.float32) + LEAST
    old = tl.load(probabilities, inside, other=0.0)
    tl.debug_barrier()
    tl.store(probabilities, tl.where(total > 0, (1 - step) * old + step * target, old), inside)


@triton.jit
def _m_step(
    hmm: tl.tuple, counts: tl.tuple, step: tl.tensor, separate_start: tl.tensor, N_SOUNDS: tl.constexpr
) -> None:
    """Move the model by `step` toward the counts taken both ways round, and clear them."""
    sound = tl.arange(0, triton.next_power_of_2(N_SOUNDS))
    cells = sound[:, None] * N_SOUNDS + sound[None, :]
    is_sound = sound < N_SOUNDS
    inside = is_sound[:, None] & is_sound[None, :]
    matches = _take(counts[0] + cells, inside)
    _move_toward(hmm[0] + cells, matches + tl.trans(matches), inside, step, N_SOUNDS * N_SOUNDS, MIN_MATCH)
    _move_toward(hmm[1] + sound, _take(counts[1] + sound, is_sound), is_sound, step, N_SOUNDS, MIN_GAP)

    to = tl.arange(0, 4)
    every = to >= 0
    is_opening = (to == TO_GAP) | (to == TO_OTHER_GAP)
    begin, match = _take(counts[2] + BEGIN + to, every), _take(counts[2] + MATCH + to, every)
    # TO_GAP has counted the openings of both gap states. Each gets that count, and all others are doubled.
    begin = tl.where(is_opening, tl.sum(tl.where(is_opening, begin, 0)), 2 * begin)
    match = tl.where(is_opening, tl.sum(tl.where(is_opening, match, 0)), 2 * match)
    pooled = 1 - separate_start
    _move_toward(hmm[2] + BEGIN + to, begin + pooled * match, every, step, 4, MIN_TRANSITION)
    _move_toward(hmm[2] + MATCH + to, match + pooled * begin, every, step, 4, MIN_TRANSITION)
    from_gap = hmm[2] + GAP_STATE + to
    _move_toward(from_gap, 2 * _take(counts[2] + GAP_STATE + to, every), every, step, 4, MIN_TRANSITION)


@triton.jit(do_not_specialize=["n_runs", "n_pairs", "n_steps", "width"])
def hmm_pass_kernel(
    sounds: tl.tensor,
    lengths: tl.tensor,
    pairs: tl.tensor,
    shuffles: tl.tensor,
    batch_sizes: tl.tensor,
    step_sizes: tl.tensor,
    matches: tl.tensor,
    gaps: tl.tensor,
    transitions: tl.tensor,
    separate_start: tl.tensor,
    workspace: tl.tensor,
    match_counts: tl.tensor,
    gap_counts: tl.tensor,
    transition_counts: tl.tensor,
    totals: tl.tensor,
    n_runs: tl.tensor,
    n_pairs: tl.tensor,
    n_steps: tl.tensor,
    width: tl.tensor,
    N_SOUNDS: tl.constexpr,
) -> None:
    """The kernel of `hmm_pass`. A program takes whole runs, with an E-step and an M-step per minibatch."""
    scratch = program_lattice(workspace, width)
    for run in range(tl.program_id(0), n_runs, tl.num_programs(0)):
        hmm = _nth_model(matches, gaps, transitions, run, N_SOUNDS)
        counts = _nth_model(match_counts, gap_counts, transition_counts, run, N_SOUNDS)
        shuffled = pairs + tl.load(shuffles + run).to(tl.int64) * n_pairs * 2
        batch_size = tl.load(batch_sizes + run)
        total = tl.zeros((LANES,), tl.float64)
        for batch in range(tl.cdiv(n_pairs, batch_size)):
            stop = tl.minimum((batch + 1) * batch_size, n_pairs)
            for start in range(batch * batch_size, stop, LANES):
                index = start + tl.arange(0, LANES).to(tl.int64)
                pair = load_pairs((sounds, lengths, width), shuffled, index, index < stop)
                filled = forward(pair, hmm, N_SOUNDS, scratch, False)
                total += tl.where(index < stop, read_scores(pair, hmm, filled, False), 0.0)
                backward(pair, index < stop, hmm, N_SOUNDS, filled, counts)
            tl.debug_barrier()
            step = tl.load(step_sizes + tl.cast(run, tl.int64) * n_steps + batch)
            _m_step(hmm, counts, step, tl.load(separate_start + run), N_SOUNDS)
            tl.debug_barrier()
        tl.store(totals + run, tl.sum(total))
