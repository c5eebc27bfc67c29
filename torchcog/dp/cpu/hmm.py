"""Forward-backward and Viterbi, with the states side by side in SIMD registers.

Four sequences advance together, so that a row of transitions is loaded once for four multiply-adds. A run's
tables stay in the cache, and one run alone is as fast as one of many.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from torchcog.core.jit import compiled, inlined
from torchcog.core.threads import run_in_shares
from torchcog.dp.cpu.lanes import (
    WIDE,
    broadcast_wide,
    element,
    load_wide,
    maximum,
    multiply_add,
    store,
    total,
)
from torchcog.dp.sequences import Sequences

Array = np.ndarray
ABREAST = 4
NO_STATE = -1  # on the path of a sequence that has probability 0
# Counts are summed in single precision within a shard, and in double precision across them.
TOKENS_PER_SHARD = 1 << 16
CELLS_PER_TOKEN = 20  # for sharing out work: a token takes as long as this many cells of an alignment


def count_emissions(hmm: Sequence[Tensor], sequences: Sequences) -> tuple[Tensor, Tensor]:
    n_runs, n_symbols, n_states = hmm[-1].shape
    shards = sequences.shards(max(TOKENS_PER_SHARD, 16 * n_symbols))
    n_shards, order = len(shards) - 1, sequences.longest_first.numpy()
    tables, text, blocks = _padded(*hmm, hmm[1].mT), _arrays(sequences), _blocks(n_states)
    counts = torch.zeros(n_runs, n_shards, n_symbols, len(blocks) * WIDE).numpy()  # aligned to cache lines
    logs = np.zeros((n_runs, n_shards))

    def loop(share: slice) -> None:
        for run, shard in (divmod(item, n_shards) for item in range(n_runs * n_shards)[share]):
            own, chosen = tuple(table[run] for table in tables), order[shards[shard] : shards[shard + 1]]
            logs[run, shard] = _forward_backward(own, text, chosen, counts[run, shard], False, blocks)

    run_in_shares(loop, n_runs * n_shards, n_runs * len(sequences.symbols) * CELLS_PER_TOKEN)
    return torch.from_numpy(counts[..., :n_states].sum(1, np.float64)), torch.from_numpy(logs.sum(1))


def posteriors(hmm: Sequence[Tensor], sequences: Sequences) -> Tensor:
    n_states, order = len(hmm[0]), sequences.longest_first.numpy()
    tables, text, blocks = _padded(*hmm, hmm[1].mT), _arrays(sequences), _blocks(n_states)
    found = torch.zeros(len(sequences.symbols), len(blocks) * WIDE)
    if len(sequences):
        run_in_shares(
            lambda share: _forward_backward(tables, text, order[share], found.numpy(), True, blocks),
            len(sequences),
            len(found) * CELLS_PER_TOKEN,
        )
    return found[:, :n_states]


def viterbi(logs: Sequence[Tensor], rows: Tensor, states: Tensor, sequences: Sequences) -> Tensor:
    """The emissions of symbol x are those from rows[x] to rows[x + 1], and belong to those `states`."""
    tables = *_padded(*logs[:-1]), logs[-1].numpy(), rows.numpy(), states.numpy()
    path, order = torch.empty_like(sequences.symbols), np.arange(len(sequences))
    run_in_shares(
        lambda share: _viterbi(tables, _arrays(sequences), order[share], path.numpy()),
        len(sequences),
        len(path) * CELLS_PER_TOKEN,
    )
    return path


def _padded(*tables: Tensor) -> tuple[Array, ...]:
    return tuple(pad(table, (0, -table.shape[-1] % WIDE)).contiguous().numpy() for table in tables)


def _blocks(n_states: int) -> tuple[int, ...]:
    """An item per `WIDE` states. A tuple's length is part of its type, so the compiler unrolls over it."""
    return tuple(range(0, n_states, WIDE))


def _arrays(sequences: Sequences) -> tuple[Array, Array]:
    return sequences.symbols.numpy(), sequences.starts.numpy()


@inlined
def _times_matrix(rows: Array, at: int, matrix: Array, width: int, products: Array) -> None:
    """Multiply the four rows that follow offset `at`."""
    for column in range(0, width, WIDE):
        a = b = c = d = broadcast_wide(0)
        for state in range(len(matrix)):
            row = load_wide(matrix, state * width + column)
            a = multiply_add(broadcast_wide(element(rows, at + state)), row, a)
            b = multiply_add(broadcast_wide(element(rows, at + width + state)), row, b)
            c = multiply_add(broadcast_wide(element(rows, at + 2 * width + state)), row, c)
            d = multiply_add(broadcast_wide(element(rows, at + 3 * width + state)), row, d)
        store(products, column, a)
        store(products, width + column, b)
        store(products, 2 * width + column, c)
        store(products, 3 * width + column, d)


@inlined
def _inverse(x: float) -> float:
    return np.float32(1) / x if x > 0 else np.float32(0)  # type: ignore[return-value]


@compiled
def _forward_backward(
    tables: tuple[Array, ...],
    text: tuple[Array, Array],
    order: Array,
    totals: Array,
    by_token: bool,
    blocks: tuple[int, ...],
) -> float:
    """Add each token's posteriors to the row of its symbol, or to its own. Returns the log-likelihood.

    A step's forward weights are divided by the sum of the step before, so that no step waits for a division.
    """
    (start, transitions, end, emissions, transposed), (symbols, starts) = tables, text
    width, longest = len(blocks) * WIDE, starts[order[0] + 1] - starts[order[0]]
    forward = np.zeros((longest, ABREAST, width), np.float32)
    scales = np.ones((longest + 1, ABREAST), np.float32)  # 1 over the sum of the step before
    arriving, leaving = np.zeros((ABREAST, width), np.float32), np.zeros((ABREAST, width), np.float32)
    firsts, lengths = np.zeros(ABREAST, np.int64), np.zeros(ABREAST, np.int64)
    log_likelihood = 0.0
    for group in range(0, len(order), ABREAST):
        lengths[:] = 0
        for k, sequence in enumerate(order[group : group + ABREAST]):
            firsts[k], lengths[k] = starts[sequence], starts[sequence + 1] - starts[sequence]
            for column in range(0, width, WIDE):
                store(arriving, k * width + column, load_wide(start, column))

        likelihood = 1.0
        for step in range(lengths[0]):
            if step:
                _times_matrix(forward, (step - 1) * ABREAST * width, transitions, width, arriving)
            for k in range(ABREAST):
                if step < lengths[k]:
                    here, row = (step * ABREAST + k) * width, symbols[firsts[k] + step] * width
                    scale, sums = broadcast_wide(scales[step, k]), broadcast_wide(0)
                    for column in range(0, width, WIDE):
                        emitted = load_wide(emissions, row + column) * scale
                        weights = load_wide(arriving, k * width + column) * emitted
                        store(forward, here + column, weights)
                        sums += weights
                    scales[step + 1, k] = _inverse(total(sums))
                    likelihood *= total(sums)
            if not 1e-100 < likelihood < 1e100:
                log_likelihood, likelihood = log_likelihood + math.log(likelihood), 1.0

        for step in range(lengths[0] - 1, -1, -1):
            _times_matrix(leaving, 0, transposed, width, arriving)
            for k in range(ABREAST):
                if step < lengths[k]:
                    here, token = (step * ABREAST + k) * width, firsts[k] + step
                    row, factor = symbols[token] * width, scales[step + 1, k]
                    if step == lengths[k] - 1:
                        sums = broadcast_wide(0)
                        for column in range(0, width, WIDE):
                            store(arriving, k * width + column, load_wide(end, column))
                            sums += load_wide(forward, here + column) * load_wide(end, column)
                        likelihood *= total(sums) * factor
                        factor = _inverse(total(sums))
                    target = token * width if by_token else row
                    for column in range(0, width, WIDE):
                        backward = load_wide(arriving, k * width + column) * broadcast_wide(factor)
                        store(leaving, k * width + column, backward * load_wide(emissions, row + column))
                        weights, before = (
                            load_wide(forward, here + column),
                            load_wide(totals, target + column),
                        )
                        store(totals, target + column, multiply_add(weights, backward, before))
        log_likelihood += math.log(likelihood)
    return log_likelihood


@compiled
def _viterbi(
    tables: tuple[Array, ...],
    text: tuple[Array, Array],
    chosen: Array,
    path: Array,
) -> None:
    """Only scores are kept. Finding one predecessor again is cheaper than noting every state's."""
    (start, transitions, end, emissions, rows, states), (symbols, starts) = tables, text
    width, arriving, scores = len(start), start.copy(), np.empty(0, np.float32)
    for sequence in chosen:
        first, last = starts[sequence], starts[sequence + 1] - 1
        n_cells = 0
        for symbol in symbols[first : last + 1]:
            n_cells += rows[symbol + 1] - rows[symbol]
        if n_cells > len(scores):
            scores = np.empty(2 * n_cells, np.float32)

        cell = 0
        arriving[:] = start
        for token in range(first, last + 1):
            low, n = rows[symbols[token]], rows[symbols[token] + 1] - rows[symbols[token]]
            peak = np.float32(-1e30)  # taken off, or a long sequence would outgrow single precision
            for i in range(n):
                scores[cell + i] = arriving[states[low + i]] + emissions[low + i]
                peak = max(peak, scores[cell + i])
            for column in range(0, width, WIDE):
                best = broadcast_wide(-np.inf)
                for i in range(n):
                    moves = load_wide(transitions, states[low + i] * width + column)
                    best = maximum(best, moves + broadcast_wide(scores[cell + i] - peak))
                store(arriving, column, best)
            cell += n

        for token in range(last, first - 1, -1):
            low, n = rows[symbols[token]], rows[symbols[token] + 1] - rows[symbols[token]]
            cell -= n
            top, winner = -np.inf, NO_STATE
            for i in range(n):
                state = states[low + i]
                score = scores[cell + i] + (
                    end[state] if token == last else transitions[state, path[token + 1]]
                )
                if score > top:
                    top, winner = score, state
            if winner == NO_STATE:
                path[first : last + 1] = NO_STATE
                break
            path[token] = winner
