"""A pass of online PMI training: one persistent program per run, so no Python runs between its steps."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from torchcog.dp.cuda.pairwise import count_matches, fill, new_workspace, program_workspace
from torchcog.dp.cuda.programs import LANES, launch, load_pairs
from torchcog.dp.schedule import PassSchedule
from torchcog.dp.words import Words


def pmi_pass(
    words: Words, schedule: PassSchedule, tables: Tensor, gaps: Tensor, smoothing: Tensor, logs: Tensor
) -> Tensor:
    """Update `tables` [run, sound, sound] in place, and return each run's total alignment score [run].

    `gaps` [run, 2] holds the scores of opening and extending a gap. `smoothing` [run, 3] is what is added to
    the count of a pair of sounds, of one sound and of all, and `logs` [run, 3, count] holds the logarithms of
    small counts after that addition.
    """
    n_runs, n_sounds, _ = tables.shape
    edges, moves = new_workspace(n_runs, words.width, words.width, words.device)
    counts = torch.zeros_like(tables, dtype=torch.int32)
    totals = tables.new_empty(n_runs, dtype=torch.float64)
    inputs = words.sounds, words.lengths, *schedule, tables, gaps, smoothing, logs
    sizes = schedule.pairs.shape[1], schedule.step_sizes.shape[1], words.width, n_sounds, logs.shape[2]
    launch(pmi_pass_kernel, n_runs, *inputs, edges, moves, counts, totals, *sizes)
    return totals


@triton.jit
def _update(
    table: tl.tensor,
    counts: tl.tensor,
    step: tl.tensor,
    smoothing: tl.tensor,
    logs: tl.tensor,
    N_SOUNDS: tl.constexpr,
    CACHED_LOGS: tl.constexpr,
) -> None:
    """Move the table toward the PMI of `counts` taken both ways round, and clear them."""
    sound = tl.arange(0, triton.next_power_of_2(N_SOUNDS))
    cells = sound[:, None] * N_SOUNDS + sound[None, :]
    inside = (sound[:, None] < N_SOUNDS) & (sound[None, :] < N_SOUNDS)
    count = tl.load(counts + cells, inside, other=0, cache_modifier=".cg")  # atomics bypass the L1 cache
    scores = tl.load(table + cells, inside, other=0.0)
    count += tl.trans(count)
    margin = tl.sum(count, 0)
    total = tl.sum(margin.to(tl.int64))
    if total < CACHED_LOGS:
        log_count = tl.load(logs + count)
        log_margin = tl.load(logs + CACHED_LOGS + margin)
        log_total = tl.load(logs + 2 * CACHED_LOGS + total)
    else:
        log_count = tl.log(count.to(tl.float64) + tl.load(smoothing)).to(tl.float32)
        log_margin = tl.log(margin.to(tl.float64) + tl.load(smoothing + 1)).to(tl.float32)
        log_total = tl.log(total.to(tl.float64) + tl.load(smoothing + 2)).to(tl.float32)
    pmi = (log_count + log_total) - (log_margin[:, None] + log_margin[None, :])
    pmi = tl.where(count > 0, pmi, tl.minimum(pmi, 0.0))
    both_seen = (margin[:, None] > 0) & (margin[None, :] > 0)
    tl.store(table + cells, (1 - step) * scores + step * pmi, both_seen)
    tl.store(counts + cells, 0, count > 0)


@triton.jit(do_not_specialize=["n_pairs", "n_steps", "width"])
def pmi_pass_kernel(
    sounds: tl.tensor,
    lengths: tl.tensor,
    pairs: tl.tensor,
    shuffles: tl.tensor,
    batch_sizes: tl.tensor,
    step_sizes: tl.tensor,
    tables: tl.tensor,
    gap_scores: tl.tensor,
    smoothing: tl.tensor,
    logs: tl.tensor,
    edges: tl.tensor,
    moves: tl.tensor,
    all_counts: tl.tensor,
    totals: tl.tensor,
    n_pairs: tl.tensor,
    n_steps: tl.tensor,
    width: tl.tensor,
    N_SOUNDS: tl.constexpr,
    CACHED_LOGS: tl.constexpr,
) -> None:
    """One run of `pmi_pass` per program: align each minibatch with a lane per pair, then update the table."""
    run = tl.program_id(0).to(tl.int64)
    workspace = program_workspace(edges, moves, width, width)
    table = tables + run * N_SOUNDS * N_SOUNDS
    counts = all_counts + run * N_SOUNDS * N_SOUNDS
    gaps = tl.load(gap_scores + run * 2), tl.load(gap_scores + run * 2 + 1)
    pairs += tl.load(shuffles + run).to(tl.int64) * n_pairs * 2
    batch_size = tl.load(batch_sizes + run)
    total = tl.zeros((LANES,), tl.float64)
    for batch in range(tl.cdiv(n_pairs, batch_size)):
        step = tl.load(step_sizes + run * n_steps + batch)
        stop = tl.minimum((batch + 1) * batch_size, n_pairs)
        for start in range(batch * batch_size, stop, LANES):
            index = start + tl.arange(0, LANES).to(tl.int64)
            pair = load_pairs((sounds, lengths, width), pairs, index, index < stop)
            total += fill(pair, table, N_SOUNDS, gaps, workspace, True)
            count_matches(pair, workspace, counts, N_SOUNDS)
        tl.debug_barrier()
        _update(table, counts, step, smoothing + run * 3, logs + run * 3 * CACHED_LOGS, N_SOUNDS, CACHED_LOGS)
        tl.debug_barrier()
    tl.store(totals + run, tl.sum(total))
