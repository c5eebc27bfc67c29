"""Hidden Markov models over sequences of symbols: forward-backward (Rabiner 1989) and Viterbi.

The axis `token` runs over the symbols of all sequences end to end, and `run` over several models that see the
same sequences.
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
    """The weights of an HMM: probabilities or any other finite numbers from 0, but not logarithms.

    For `hmm.expected_counts`, each tensor has a further first axis, `run`.

    Attributes:
        start: The weight of starting in each state [state].
        transitions: The weight of going from one state to the next [state, next state].
        end: The weight of ending after each state [state].
        emissions: The weight with which each state emits each symbol [symbol, state].
    """

    start: Tensor
    transitions: Tensor
    end: Tensor
    emissions: Tensor


class ExpectedCounts(NamedTuple):
    """The result of the E-step.

    Attributes:
        counts: How often each state is expected to emit each symbol, as float64 [run, symbol, state].
        log_likelihood: The sum of the log probabilities of all sequences, as float64 [run].
    """

    counts: Tensor
    log_likelihood: Tensor


def expected_counts(hmm: HMM, sequences: Sequences) -> ExpectedCounts:
    """Run the E-step for the emissions of several models at once.

    Args:
        hmm: The models, with a first axis `run`. Weights whose products leave the range of single precision
            are a `ValueError`. CUDA tensors with up to 24 states run in Triton.
        sequences: The observed symbols.

    Returns:
        Each run's counts and log likelihood. A sequence of probability 0 adds no counts, and -inf.
    """
    _check_arguments(hmm, sequences, has_runs=True)
    input_device = hmm.emissions.device
    loops, device = backend.hmm_loops_for(hmm.emissions)
    counts, log_likelihood = loops.count_emissions(_in_single_precision(hmm, device), sequences.to(device))
    if not (counts.sum() + log_likelihood.sum()).isfinite():
        _check_range(hmm, sequences, counts, log_likelihood)
    return ExpectedCounts(counts.to(input_device), log_likelihood.to(input_device))


def posteriors(hmm: HMM, sequences: Sequences) -> Tensor:
    """Find the probability of each state at each token, given the whole sequence. It runs on the CPU.

    Args:
        hmm: One model, without a `run` axis. Weights whose products leave the range of single precision are a
            `ValueError`.
        sequences: The observed symbols. A sequence of probability 0 is a `ValueError`.

    Returns:
        The probabilities, as float32 [token, state] on the device of the emissions.
    """
    _check_arguments(hmm, sequences)
    probabilities = cpu.posteriors(_in_single_precision(hmm, torch.device("cpu")), sequences.to("cpu"))
    # The backward pass carries any underflow or overflow to the first token, so only that is checked.
    totals = probabilities[sequences.starts[:-1].cpu()].sum(1)
    if not all_between(totals, 1 - POSTERIOR_TOLERANCE, 1 + POSTERIOR_TOLERANCE):
        viterbi(hmm, sequences)  # it works on logarithms, and names a sequence that is truly impossible
        raise ValueError(OUT_OF_RANGE)
    return probabilities.to(hmm.emissions.device)


def viterbi(hmm: HMM, sequences: Sequences) -> Tensor:
    """Find the most probable states of each sequence. It runs on the CPU.

    Args:
        hmm: One model, without a `run` axis. The emissions may be a sparse tensor; their zeros cost no time.
        sequences: The observed symbols. A sequence of probability 0 is a `ValueError`.

    Returns:
        The states, as int32 [token] on the device of the emissions.
    """
    _check_arguments(hmm, sequences)
    sequences = sequences.to("cpu")
    path = cpu.viterbi(hmm, sequences)
    impossible = (path[sequences.starts[:-1]] == cpu.NO_STATE).nonzero()
    if len(impossible):
        raise ValueError(
            f"sequence {int(impossible[0])} has probability 0: it has a symbol that no state emits, "
            "or no path from start to end; smooth the weights"
        )
    return path.to(hmm.emissions.device)


def _in_single_precision(hmm: HMM, device: torch.device) -> list[Tensor]:
    return [weights.detach().to_dense().to(device, torch.float32) for weights in hmm]


def _check_range(hmm: HMM, sequences: Sequences, counts: Tensor, log_likelihood: Tensor) -> None:
    """Refuse results that are not finite, unless that is because a sequence is impossible."""
    if not (counts.isfinite().all() and (log_likelihood < torch.inf).all()):
        raise ValueError(OUT_OF_RANGE)
    for run in log_likelihood.isneginf().nonzero().flatten().tolist():
        path = cpu.viterbi([weights.to_dense()[run] for weights in hmm], sequences.to("cpu"))
        n_possible_tokens = int((path != cpu.NO_STATE).sum())
        n_lost_tokens = n_possible_tokens - float(counts[run].sum())
        if n_possible_tokens == len(path) or n_lost_tokens > POSTERIOR_TOLERANCE * n_possible_tokens:
            raise ValueError(OUT_OF_RANGE)


def _check_arguments(hmm: HMM, sequences: Sequences, has_runs: bool = False) -> None:
    """Check the types, weights and shapes, and that the emissions have a row for every symbol."""
    check_type("hmm", hmm, HMM, "HMM(start, transitions, end, emissions)")
    check_type("sequences", sequences, Sequences, "Sequences.of(lists) or Sequences.from_padded")
    for name, weights in zip(hmm._fields, hmm, strict=True):
        _check_weights(name, weights)
    _check_shapes(hmm, has_runs)
    n_symbols = hmm.emissions.shape[-2]
    if sequences.n_symbols > n_symbols:
        raise ValueError(f"symbols must be below {n_symbols}, the number of rows of the emissions")


def _check_weights(name: str, weights: Tensor) -> None:
    """Require a dense or sparse tensor of finite numbers from 0."""
    check_type(name, weights, Tensor, "torch.as_tensor")
    values = weights if weights.layout == torch.strided else weights.to_sparse().coalesce().values()
    if values.is_complex() or not all_between(values.detach(), 0, sys.float_info.max):
        raise ValueError(
            f"{name} must be probabilities: finite, from 0 and not NaN; for log probabilities use .exp()"
        )


def _check_shapes(hmm: HMM, has_runs: bool) -> None:
    """Require that the tensors agree on the number of states and, if `has_runs`, of runs."""
    shapes = [list(weights.shape) for weights in hmm]
    if hmm.emissions.ndim == (3 if has_runs else 2) and hmm.emissions.numel():
        *runs, _, n_states = shapes[-1]
        if shapes[:-1] == [[*runs, n_states], [*runs, n_states, n_states], [*runs, n_states]]:
            return
    run = "run, " if has_runs else ""
    raise ValueError(
        f"start, transitions, end and emissions must have the shapes [{run}state], [{run}state, state], "
        f"[{run}state] and [{run}symbol, state] with no empty axis, not {shapes}"
    )
