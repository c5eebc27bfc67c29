"""Hidden Markov models over sequences of symbols: forward-backward (Rabiner 1989) and Viterbi.

Axes: a `run` is one of several models that see the same sequences; a `token` is a place in their symbols.
"""

import sys
from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.checks import all_between, check_type
from torchcog.dp.cpu import hmm as cpu
from torchcog.dp.sequences import Sequences

# A token's posteriors may add up to 1 this badly by rounding alone.
POSTERIOR_TOLERANCE = 0.01
OUT_OF_RANGE = "the weights are too small or too large for single precision; scale them toward 1"


class HMM(NamedTuple):
    """Probabilities or other finite weights from 0, not logarithms. `expected_counts` adds a `run` axis."""

    start: Tensor  # [state]
    transitions: Tensor  # [state, next state]
    end: Tensor  # [state]
    emissions: Tensor  # [symbol, state]


class Expected(NamedTuple):
    counts: Tensor  # [run, symbol, state]: how often each state emits each symbol
    log_likelihood: Tensor  # [run], of all sequences


def expected_counts(hmm: HMM, sequences: Sequences) -> Expected:
    """The E-step of every run. A sequence that a run cannot produce adds no counts, and -inf."""
    _check(hmm, sequences, has_runs=True)
    home = hmm.emissions.device
    loops, device = backend.hmm_loops_for(hmm.emissions)
    counts, log_likelihood = loops.count_emissions(_in_single_precision(hmm, device), sequences.to(device))
    if not (counts.sum() + log_likelihood.sum()).isfinite():
        _check_lost_runs(hmm, sequences, counts, log_likelihood)
    return Expected(counts.to(home), log_likelihood.to(home))


def posteriors(hmm: HMM, sequences: Sequences) -> Tensor:
    """[token, state]: the probability of each state, given the whole sequence, which must be possible."""
    _check(hmm, sequences)
    found = cpu.posteriors(_in_single_precision(hmm, torch.device("cpu")), sequences.to("cpu"))
    # Whatever goes wrong in a sequence reaches its first token on the way back.
    totals = found[sequences.starts[:-1].cpu()].sum(1)
    if not all_between(totals, 1 - POSTERIOR_TOLERANCE, 1 + POSTERIOR_TOLERANCE):
        viterbi(hmm, sequences)  # it works on logarithms, and names a sequence that is truly impossible
        raise ValueError(OUT_OF_RANGE)
    return found.to(hmm.emissions.device)


def viterbi(hmm: HMM, sequences: Sequences) -> Tensor:
    """[token]: the likeliest states. Every sequence must be possible.

    The emissions may be a sparse tensor; their zeros cost no time.
    """
    _check(hmm, sequences)
    sequences = sequences.to("cpu")
    path = _best_path(hmm, sequences)
    impossible = (path[sequences.starts[:-1]] == cpu.NO_STATE).nonzero()
    if len(impossible):
        raise ValueError(
            f"sequence {int(impossible[0])} has probability 0: it has a symbol that no state emits, "
            "or no path from start to end; smooth the weights"
        )
    return path.to(hmm.emissions.device)


def _best_path(hmm: HMM, sequences: Sequences) -> Tensor:
    """[token]: the likeliest states, or `NO_STATE` throughout a sequence of probability 0."""
    start, transitions, end = (weights.detach().cpu().to_dense() for weights in hmm[:-1])
    emissions = hmm.emissions.detach().cpu()
    if emissions.dense_dim():
        emissions = emissions.to_dense()
    emissions = emissions.to_sparse().coalesce()
    symbols, states = emissions.indices()
    rows = torch.searchsorted(symbols, torch.arange(len(emissions) + 1))
    logs = [weights.double().log().float() for weights in (start, transitions, end, emissions.values())]
    return cpu.viterbi(logs, rows, states, sequences)


def _in_single_precision(hmm: HMM, device: torch.device) -> list[Tensor]:
    return [weights.detach().to_dense().to(device, torch.float32) for weights in hmm]


def _check_lost_runs(hmm: HMM, sequences: Sequences, counts: Tensor, log_likelihood: Tensor) -> None:
    """Refuse results that are not finite, unless that is because a sequence is impossible."""
    if not (counts.isfinite().all() and (log_likelihood < torch.inf).all()):
        raise ValueError(OUT_OF_RANGE)
    for run in log_likelihood.isneginf().nonzero().flatten().tolist():
        path = _best_path(HMM(*(weights.to_dense()[run] for weights in hmm)), sequences.to("cpu"))
        n_possible_tokens = int((path != cpu.NO_STATE).sum())
        n_lost_tokens = n_possible_tokens - float(counts[run].sum())
        if n_possible_tokens == len(path) or n_lost_tokens > POSTERIOR_TOLERANCE * n_possible_tokens:
            raise ValueError(OUT_OF_RANGE)


def _check(hmm: HMM, sequences: Sequences, has_runs: bool = False) -> None:
    check_type("hmm", hmm, HMM, "HMM(start, transitions, end, emissions)")
    check_type("sequences", sequences, Sequences, "Sequences.of(lists) or Sequences.from_padded")
    for name, weights in zip(hmm._fields, hmm, strict=True):
        _check_weights(name, weights)
    _check_shapes(hmm, has_runs)
    n_symbols = hmm.emissions.shape[-2]
    if sequences.n_symbols > n_symbols:
        raise ValueError(f"symbols must be below {n_symbols}, the number of rows of the emissions")


def _check_weights(name: str, weights: Tensor) -> None:
    check_type(name, weights, Tensor, "torch.as_tensor")
    values = weights if weights.layout == torch.strided else weights.to_sparse().coalesce().values()
    if values.is_complex() or not all_between(values.detach(), 0, sys.float_info.max):
        raise ValueError(
            f"{name} must be probabilities: finite, from 0 and not NaN; for log probabilities use .exp()"
        )


def _check_shapes(hmm: HMM, has_runs: bool) -> None:
    shapes = [list(weights.shape) for weights in hmm]
    if hmm.emissions.ndim == 2 + has_runs and hmm.emissions.numel():
        *runs, _, n_states = shapes[-1]
        if shapes[:-1] == [[*runs, n_states], [*runs, n_states, n_states], [*runs, n_states]]:
            return
    run = "run, " * has_runs
    raise ValueError(
        f"start, transitions, end and emissions must have the shapes [{run}state], [{run}state, state], "
        f"[{run}state] and [{run}symbol, state] with no empty axis, not {shapes}"
    )
