"""Hidden Markov models over sequences of symbols: forward-backward (Rabiner 1989) and Viterbi.

Axes: a `run` is one of several models that see the same sequences; a `token` is a place in their symbols.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.cpu import hmm as cpu
from torchcog.dp.sequences import Sequences


class HMM(NamedTuple):
    """Probabilities, or any weights from 0 up. For `expected_counts` each has a leading `run` axis."""

    start: Tensor  # [state]
    transitions: Tensor  # [state, next state]
    end: Tensor  # [state]
    emissions: Tensor  # [symbol, state]


class Expected(NamedTuple):
    counts: Tensor  # [run, symbol, state]: how often each state emits each symbol
    log_likelihood: Tensor  # [run], of all sequences


def expected_counts(hmm: HMM, sequences: Sequences) -> Expected:
    """The E-step of every run. A sequence that a run cannot produce adds no counts, and -inf."""
    hmm = _checked(hmm, sequences, hmm.start.shape[:1])
    if not len(hmm.start):
        raise ValueError("there must be at least one run")
    loops, device = backend.hmm_loops_for(hmm.emissions)
    found = loops.count_emissions([weights.to(device) for weights in hmm], sequences.to(device))
    return Expected(*(tensor.to(hmm.emissions.device) for tensor in found))


def posteriors(hmm: HMM, sequences: Sequences) -> Tensor:
    """[token, state]: the probability of each state, given the whole sequence."""
    hmm = _checked(hmm, sequences)
    return cpu.posteriors([weights.cpu() for weights in hmm], sequences.to("cpu")).to(hmm.emissions.device)


def viterbi(hmm: HMM, sequences: Sequences) -> Tensor:
    """[token]: the likeliest states. The emissions may be a sparse tensor; their zeros cost no time."""
    start, transitions, end, emissions = (weights.cpu() for weights in _checked(hmm, sequences))
    emissions = emissions.to_sparse().coalesce()
    symbols, states = emissions.indices()
    rows = torch.searchsorted(symbols, torch.arange(len(emissions) + 1))
    if (rows.diff() == 0).index_select(0, sequences.symbols.cpu()).any():
        raise ValueError("the sequences have a symbol that no state emits")
    logs = [weights.double().log().float() for weights in (start, transitions, end, emissions.values())]
    return cpu.viterbi(logs, rows, states, sequences.to("cpu")).to(hmm.emissions.device)


def _checked(hmm: HMM, sequences: Sequences, runs: tuple[int, ...] = ()) -> HMM:
    n_symbols, n = hmm.emissions.shape[-2:]
    shapes = [(*runs, *shape) for shape in ((n,), (n, n), (n,), (n_symbols, n))]
    if n == 0 or [weights.shape for weights in hmm] != shapes:
        raise ValueError(f"start, transitions, end and emissions must have the shapes {shapes}")
    if sequences.n_symbols > n_symbols:
        raise ValueError(f"symbols must be below {n_symbols}, the number of rows of the emissions")
    return HMM(*(weights.detach().float() for weights in hmm))
