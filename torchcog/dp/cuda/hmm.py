"""Forward-backward, with a lane per run and the states in registers, so that 17 states cost no padding.

A run is one of several HMMs that see the same sequences. A warp's 32 runs read and add to neighbouring
addresses. Each thread takes several sequences, which share its loads of the transitions. Counts are added as
fixed-point integers, whose sum does not depend on the order.

In the kernel, `weights` is a tuple with a tensor [sequence, run] for each of the N states.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
import triton
import triton.language as tl
from torch import Tensor

from torchcog.dp.cuda.call_limits import workspace_bytes
from torchcog.dp.sequences import Sequences

RUNS = tl.constexpr(32)  # in a group, which one program takes
ABREAST = tl.constexpr(8)  # sequences of a program
LAUNCH = {"num_warps": 4, "enable_fp_fusion": True}
TABLES = ["start", "transitions", "transposed", "end", "emissions"]
POINTERS = [*TABLES, "symbols", "starts", "order", "sorted_starts", "lattice", "counts", "logs"]


def count_emissions(hmm: Sequence[Tensor], sequences: Sequences) -> tuple[Tensor, Tensor]:
    """Return the expected counts [run, symbol, state] and log likelihoods [run] of a batch of HMMs.

    `hmm` is the float32 start, transitions, end and emissions, each with a first axis `run`.
    """
    start, transitions, end, emissions = hmm
    n_runs, n_symbols, n_states = emissions.shape
    n_groups = triton.cdiv(n_runs, RUNS.value)
    runs = torch.arange(n_groups * RUNS.value, device=start.device).clamp(max=n_runs - 1).view(n_groups, -1)
    weights = start, transitions, transitions.mT, end, emissions
    tables = [table[runs].movedim(1, -1).contiguous() for table in weights]  # [group, ..., run in the group]
    counts = torch.zeros_like(tables[-1], dtype=torch.int64)
    log_likelihoods = torch.zeros_like(runs, dtype=torch.float64)
    count_scale = 2.0 ** (62 - len(sequences.symbols).bit_length())
    sorted_starts = sequences.sorted_starts.to(start.device)
    text = sequences.symbols, sequences.starts, sequences.longest_first, sorted_starts
    tokens_per_shard = workspace_bytes() // (4 * n_states * runs.numel()) + 1
    for first, stop in pairwise(sequences.shards(tokens_per_shard)):
        n_tokens = int(sequences.sorted_starts[stop] - sequences.sorted_starts[first])
        n_programs = triton.cdiv(stop - first, ABREAST.value)
        lattice = start.new_empty(n_groups, n_tokens, n_states, RUNS.value)
        logs = log_likelihoods.new_empty(n_groups, n_programs, RUNS.value)
        arguments = *tables, *text, lattice, counts, logs, first, stop, n_symbols, n_tokens, count_scale
        with torch.cuda.device_of(start):
            count_emissions_kernel[(n_programs, n_groups)](*arguments, N_STATES=n_states, **LAUNCH)
        log_likelihoods += logs.sum(1)
    counts_by_run = counts.movedim(-1, 1).flatten(0, 1)[:n_runs]
    return counts_by_run.double() / count_scale, log_likelihoods.flatten()[:n_runs]


@triton.jit
def _advance(
    weights: tl.tuple, matrix: tl.tensor, edge: tl.tensor, is_edge: tl.tensor, N: tl.constexpr
) -> tl.tuple:
    """Multiply the weights by a matrix of transitions.

    At a sequence's first or last step, where `is_edge`, the weights are 0 and the vector `edge` is the
    result.
    """
    products = weights
    for j in range(N):  # not static_range: Triton would take a minute over N * N loads
        product = tl.where(is_edge, tl.load(edge + j * RUNS), 0.0)
        for i in tl.static_range(N):
            product += weights[i] * tl.load(matrix + (i * N + j) * RUNS)
        products = products[1:] + (product,)
    return products


@triton.jit
def _times_row(weights: tl.tuple, row: tl.tensor, active: tl.tensor, N: tl.constexpr) -> tl.tuple:
    """Return each state's weight times its item of `row`, or 0 where not `active`, and their sum."""
    products = ()
    total = tl.zeros((ABREAST, RUNS), tl.float32)
    for i in tl.static_range(N):
        products = products + (weights[i] * tl.load(row + i * RUNS, active, other=0.0),)
        total += products[i]
    return products, total


@triton.jit
def _inverse(x: tl.tensor) -> tl.tensor:
    return tl.where(x > 0, 1 / tl.where(x > 0, x, 1.0), 0.0)


@triton.jit
def _scaled(weights: tl.tuple, factor: tl.tensor, N: tl.constexpr) -> tl.tuple:
    """Multiply every state's weight by `factor`."""
    products = ()
    for i in tl.static_range(N):
        products = products + (weights[i] * factor,)
    return products


# Were the pointers known to be aligned, a thread would get four runs in place of several sequences.
@triton.jit(
    do_not_specialize=["first", "stop", "n_symbols", "n_tokens"], do_not_specialize_on_alignment=POINTERS
)
def count_emissions_kernel(
    start: tl.tensor,
    transitions: tl.tensor,
    transposed: tl.tensor,
    end: tl.tensor,
    emissions: tl.tensor,
    symbols: tl.tensor,
    starts: tl.tensor,
    order: tl.tensor,
    sorted_starts: tl.tensor,
    lattice: tl.tensor,
    counts: tl.tensor,
    logs: tl.tensor,
    first: tl.tensor,
    stop: tl.tensor,
    n_symbols: tl.tensor,
    n_tokens: tl.tensor,
    count_scale: tl.tensor,
    N_STATES: tl.constexpr,
) -> None:
    """Run forward-backward for one group of runs and `ABREAST` of the sequences `order[first:stop]`.

    It adds the posteriors times `count_scale` to `counts` [group, symbol, state, run], and writes the log
    likelihoods to `logs` [group, program, run]. `lattice` [group, token, state, run] keeps the forward
    weights.
    """
    ROW: tl.constexpr = N_STATES * RUNS
    group = tl.program_id(1).to(tl.int64)
    lane = tl.arange(0, RUNS)[None, :]
    rank = first + tl.program_id(0) * ABREAST + tl.arange(0, ABREAST)[:, None]
    sequence = tl.load(order + tl.minimum(rank, stop - 1))
    text = symbols + tl.load(starts + sequence)
    length = tl.where(rank < stop, tl.load(starts + sequence + 1) - tl.load(starts + sequence), 0)
    length = length.to(tl.int32)
    first_token = tl.load(sorted_starts + tl.minimum(rank, stop - 1)) - tl.load(sorted_starts + first)
    cells = lattice + (group * n_tokens + first_token) * ROW + lane
    # This lane's offsets in start and end, in the transitions, and in the emissions and counts.
    vector = group * ROW + lane
    matrix = group * N_STATES * ROW + lane
    table = group * n_symbols * ROW + lane

    zeros = ()
    log_likelihood = tl.zeros((ABREAST, RUNS), tl.float64)
    for _ in tl.static_range(N_STATES):
        zeros = zeros + (tl.zeros((ABREAST, RUNS), tl.float32),)
    longest = tl.max(length)
    weights = zeros
    for step in range(longest):
        active = step < length
        row = table + tl.load(text + step, active, other=0).to(tl.int64) * ROW
        weights = _advance(weights, transitions + matrix, start + vector, active & (step == 0), N_STATES)
        weights, total = _times_row(weights, emissions + row, active, N_STATES)
        weights = _scaled(weights, _inverse(total), N_STATES)
        log_likelihood += tl.log(tl.where(active, total, 1.0)).to(tl.float64)
        for i in tl.static_range(N_STATES):
            tl.store(cells + step * ROW + i * RUNS, weights[i], active)

    tl.debug_barrier()
    weights = zeros
    for steps_back in range(longest):
        step = longest - 1 - steps_back
        active = step < length
        is_last = step == length - 1
        row = table + tl.load(text + step, active, other=0).to(tl.int64) * ROW
        weights = _advance(weights, transposed + matrix, end + vector, is_last, N_STATES)
        joint, total = _times_row(weights, cells + step * ROW, active, N_STATES)
        log_likelihood += tl.log(tl.where(is_last, total, 1.0)).to(tl.float64)
        factor = _inverse(total)
        for i in tl.static_range(N_STATES):
            count = (joint[i] * factor * count_scale).to(tl.int64)
            tl.atomic_add(counts + row + i * RUNS, count, count > 0, sem="relaxed")
        weights = _times_row(_scaled(weights, factor, N_STATES), emissions + row, active, N_STATES)[0]
    program_logs = logs + (group * tl.num_programs(0) + tl.program_id(0)) * RUNS + lane
    tl.store(program_logs, tl.sum(log_likelihood, 0)[None, :])
