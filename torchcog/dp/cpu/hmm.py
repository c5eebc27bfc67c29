"""Forward-backward and Viterbi, with the states side by side in SIMD registers.

Four sequences advance together, so that a row of transitions is loaded once for four multiply-adds. A run's
tables stay in the cache, and one run alone is as fast as one of many.

`hmm` is the start, transitions, end and emissions of an `HMM`, as float32. In the compiled loops `width`
is the number of states after padding.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor
from torch.nn.functional import pad

from torchcog.core.jit import compiled, inlined
from torchcog.core.threads import run_in_shares
from torchcog.dp.cpu.lanes import WIDE, broadcast_wide, load_wide, maximum, multiply_add, store, total
from torchcog.dp.sequences import Sequences

ABREAST = 4  # sequences that advance together
NO_STATE = -1  # on the path of a sequence that has probability 0
# Counts are summed in single precision within a shard, and in double precision across them.
TOKENS_PER_SHARD = 1 << 16
CELLS_PER_TOKEN = 20  # for sharing out work: a token takes as long as this many cells of an alignment

Text = tuple[ndarray, ndarray]  # the symbols [token] and the starts [sequence + 1] of `Sequences`


def count_emissions(hmm: Sequence[Tensor], sequences: Sequences) -> tuple[Tensor, Tensor]:
    """Return the expected counts [run, symbol, state] and log likelihoods [run] of a batch of HMMs."""
    n_runs, n_symbols, n_states = hmm[-1].shape
    shards = sequences.shards(max(TOKENS_PER_SHARD, 16 * n_symbols))
    n_shards = len(shards) - 1
    order = sequences.longest_first.numpy()
    tables = _padded(*hmm, hmm[1].mT)
    text = _text_arrays(sequences)
    blocks = _state_blocks(n_states)
    counts = torch.zeros(n_runs, n_shards, n_symbols, len(blocks) * WIDE).numpy()  # aligned to cache lines
    logs = np.zeros((n_runs, n_shards))

    def count_share(share: slice) -> None:
        for run, shard in (divmod(item, n_shards) for item in range(n_runs * n_shards)[share]):
            run_tables = tuple(table[run] for table in tables)
            chosen = order[shards[shard] : shards[shard + 1]]
            logs[run, shard] = _forward_backward(run_tables, text, chosen, counts[run, shard], False, blocks)

    run_in_shares(count_share, n_runs * n_shards, n_runs * len(sequences.symbols) * CELLS_PER_TOKEN)
    return torch.from_numpy(counts[..., :n_states].sum(1, np.float64)), torch.from_numpy(logs.sum(1))


def posteriors(hmm: Sequence[Tensor], sequences: Sequences) -> Tensor:
    """Return the probability of each state at each token [token, state] under one HMM."""
    n_states = len(hmm[0])
    order = sequences.longest_first.numpy()
    tables = _padded(*hmm, hmm[1].mT)
    text = _text_arrays(sequences)
    blocks = _state_blocks(n_states)
    probabilities = torch.zeros(len(sequences.symbols), len(blocks) * WIDE)

    def decode_share(share: slice) -> None:
        _forward_backward(tables, text, order[share], probabilities.numpy(), True, blocks)

    if len(sequences):
        run_in_shares(decode_share, len(sequences), len(probabilities) * CELLS_PER_TOKEN)
    return probabilities[:, :n_states]


def viterbi(hmm: Sequence[Tensor], sequences: Sequences) -> Tensor:
    """Return the most probable states [token], with `NO_STATE` throughout a sequence of probability 0.

    Here the weights may be of any type, dense or sparse, and on any device.
    """
    start, transitions, end = (weights.detach().cpu().to_dense() for weights in hmm[:-1])
    emissions = hmm[-1].detach().cpu()
    if emissions.dense_dim():
        emissions = emissions.to_dense()
    emissions = emissions.to_sparse().coalesce()
    emitted, states = emissions.indices()
    symbol_starts = torch.searchsorted(emitted, torch.arange(len(emissions) + 1))
    logs = [weights.double().log().float() for weights in (start, transitions, end, emissions.values())]
    tables = *_padded(*logs[:-1]), logs[-1].numpy(), symbol_starts.numpy(), states.numpy()
    path = torch.empty_like(sequences.symbols)
    symbols, starts = _text_arrays(sequences)

    def decode_share(share: slice) -> None:
        _viterbi(tables, symbols, starts[share.start : share.stop + 1], path.numpy())

    run_in_shares(decode_share, len(sequences), len(path) * CELLS_PER_TOKEN)
    return path


def _padded(*tables: Tensor) -> tuple[ndarray, ...]:
    """Return the tables as arrays, with their last axes padded with 0 to a multiple of `WIDE`."""
    return tuple(pad(table, (0, -table.shape[-1] % WIDE)).contiguous().numpy() for table in tables)


def _state_blocks(n_states: int) -> tuple[int, ...]:
    """Return an item per `WIDE` states. A tuple's length is part of its type, so the compiler can unroll."""
    return tuple(range(0, n_states, WIDE))


def _text_arrays(sequences: Sequences) -> Text:
    return sequences.symbols.numpy(), sequences.starts.numpy()


@inlined
def _times_matrix(rows: ndarray, at: int, matrix: ndarray, width: int, products: ndarray) -> None:
    """Write `products` [4, width]: the four rows that follow offset `at`, times `matrix` [state, width]."""
    for column in range(0, width, WIDE):
        a = b = c = d = broadcast_wide(0)
        for state in range(len(matrix)):
            row = load_wide(matrix, state * width + column)
            a = multiply_add(broadcast_wide(rows.flat[at + state]), row, a)
            b = multiply_add(broadcast_wide(rows.flat[at + width + state]), row, b)
            c = multiply_add(broadcast_wide(rows.flat[at + 2 * width + state]), row, c)
            d = multiply_add(broadcast_wide(rows.flat[at + 3 * width + state]), row, d)
        store(products, column, a)
        store(products, width + column, b)
        store(products, 2 * width + column, c)
        store(products, 3 * width + column, d)


@inlined
def _inverse(x: float) -> float:
    return np.float32(1) / x if x > 0 else np.float32(0)  # type: ignore[return-value]


@compiled
def _forward_backward(
    tables: tuple[ndarray, ...], text: Text, order: ndarray, totals: ndarray, by_token: bool, blocks: tuple
) -> float:
    """Add the posteriors of the sequences in `order`, longest first, and return their total log likelihood.

    `totals` is [token, width] if `by_token`, and else [symbol, width]. `blocks` is from `_state_blocks`.
    A step's forward weights are divided by the sum of the step before, so that no step waits for a division.
    """
    start, transitions, end, emissions, transposed = tables
    symbols, starts = text
    width = len(blocks) * WIDE
    longest = starts[order[0] + 1] - starts[order[0]]
    forward = np.zeros((longest, ABREAST, width), np.float32)
    scales = np.ones((longest + 1, ABREAST), np.float32)  # 1 over the sum of the step before
    # The weights of the states after the transitions from the neighbouring step, and before those to it.
    arriving, leaving = np.zeros((ABREAST, width), np.float32), np.zeros((ABREAST, width), np.float32)
    firsts, lengths = np.zeros(ABREAST, np.int64), np.zeros(ABREAST, np.int64)
    log_likelihood = 0.0
    for group in range(0, len(order), ABREAST):
        lengths[:] = 0
        for k, sequence in enumerate(order[group : group + ABREAST]):
            firsts[k] = starts[sequence]
            lengths[k] = starts[sequence + 1] - starts[sequence]
            for column in range(0, width, WIDE):
                store(arriving, k * width + column, load_wide(start, column))

        likelihood = 1.0  # a product, whose logarithm is taken only when it nears the end of its range
        for step in range(lengths[0]):
            if step:
                _times_matrix(forward, (step - 1) * ABREAST * width, transitions, width, arriving)
            for k in range(ABREAST):
                if step < lengths[k]:
                    here = (step * ABREAST + k) * width
                    row = symbols[firsts[k] + step] * width
                    scale = broadcast_wide(scales[step, k])
                    sums = broadcast_wide(0)
                    for column in range(0, width, WIDE):
                        emitted = load_wide(emissions, row + column) * scale
                        weights = load_wide(arriving, k * width + column) * emitted
                        store(forward, here + column, weights)
                        sums += weights
                    scales[step + 1, k] = _inverse(total(sums))
                    likelihood *= total(sums)
            if not 1e-100 < likelihood < 1e100:
                log_likelihood += math.log(likelihood)
                likelihood = 1.0

        for step in range(lengths[0] - 1, -1, -1):
            _times_matrix(leaving, 0, transposed, width, arriving)
            for k in range(ABREAST):
                if step < lengths[k]:
                    here = (step * ABREAST + k) * width
                    token = firsts[k] + step
                    row = symbols[token] * width
                    factor = scales[step + 1, k]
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
                        weights = load_wide(forward, here + column)
                        so_far = load_wide(totals, target + column)
                        store(totals, target + column, multiply_add(weights, backward, so_far))
        log_likelihood += math.log(likelihood)
    return log_likelihood


@compiled
def _viterbi(tables: tuple[ndarray, ...], symbols: ndarray, starts: ndarray, path: ndarray) -> None:
    """Write the best states to `path` [token], for the sequences that run from each of `starts` to the next.

    The `tables` hold logarithms, and only the emissions that are not 0. Those of symbol x are from
    `symbol_starts[x]` to `symbol_starts[x + 1]`, and `states` says which state each belongs to.

    The forward pass keeps a score for each token and each state that can emit it, but no back pointers:
    finding one predecessor again is cheaper than noting every state's.
    """
    start, transitions, end, emissions, symbol_starts, states = tables
    width = len(start)
    arriving = start.copy()
    scores = np.empty(0, np.float32)
    for sequence in range(len(starts) - 1):
        first, last = starts[sequence], starts[sequence + 1] - 1
        n_cells = 0
        for symbol in symbols[first : last + 1]:
            n_cells += symbol_starts[symbol + 1] - symbol_starts[symbol]
        if n_cells > len(scores):
            scores = np.empty(2 * n_cells, np.float32)

        cell = 0
        arriving[:] = start
        for token in range(first, last + 1):
            first_emission = symbol_starts[symbols[token]]
            n_emitters = symbol_starts[symbols[token] + 1] - first_emission
            peak = np.float32(-1e30)  # taken off, or a long sequence would outgrow single precision
            for i in range(n_emitters):
                scores[cell + i] = arriving[states[first_emission + i]] + emissions[first_emission + i]
                peak = max(peak, scores[cell + i])
            for column in range(0, width, WIDE):
                best = broadcast_wide(-np.inf)
                for i in range(n_emitters):
                    moves = load_wide(transitions, states[first_emission + i] * width + column)
                    best = maximum(best, moves + broadcast_wide(scores[cell + i] - peak))
                store(arriving, column, best)
            cell += n_emitters

        for token in range(last, first - 1, -1):
            first_emission = symbol_starts[symbols[token]]
            n_emitters = symbol_starts[symbols[token] + 1] - first_emission
            cell -= n_emitters
            top, winner = -np.inf, NO_STATE
            for i in range(n_emitters):
                state = states[first_emission + i]
                onward = end[state] if token == last else transitions[state, path[token + 1]]
                score = scores[cell + i] + onward
                if score > top:
                    top, winner = score, state
            if winner == NO_STATE:
                path[first : last + 1] = NO_STATE
                break
            path[token] = winner
