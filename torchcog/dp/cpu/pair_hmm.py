"""The pair HMM for a list of pairs, and a pass of its online training with one run per thread.

The compiled loops take a `PairHMM` as `Parameters`: the arrays of its matches, gaps and transitions.
"""

import numpy as np
import torch
from numpy import float32, float64, ndarray
from torch import Tensor

from torchcog.core.jit import compiled
from torchcog.core.threads import run_in_shares, threaded_map
from torchcog.dp.cpu.pair_hmm_lattice import Parameters, new_bundle, process_pairs
from torchcog.dp.cpu.pairwise import TYPICAL_CELLS
from torchcog.dp.pair_hmm_parameters import (
    BEGIN,
    GAP_STATE,
    MATCH,
    MIN_GAP,
    MIN_MATCH,
    MIN_TRANSITION,
    TO_GAP,
    TO_OTHER_GAP,
    PairHMM,
)
from torchcog.dp.schedule import PassSchedule, RunSchedule
from torchcog.dp.words import Pairs, WordArrays, Words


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

    def process_share(share: slice) -> PairHMM:
        share_counts = hmm.zero_counts()
        count_arrays = None if counts is None else _arrays(share_counts)
        share_aligned = None if aligned is None else aligned.numpy()[share]
        inputs = *pairs.words.arrays(), pairs.indices.numpy()[share], _arrays(hmm), best_only
        outputs = scores.numpy()[share], count_arrays, share_aligned
        process_pairs(new_bundle(pairs.words.width), *inputs, *outputs)
        return share_counts

    for share_counts in run_in_shares(process_share, len(pairs), n_cells=len(pairs) * TYPICAL_CELLS):
        for total, part in zip(counts or (), share_counts, strict=False):
            total += part


def hmm_pass(words: Words, schedule: PassSchedule, hmms: PairHMM, separate_start: Tensor) -> Tensor:
    """Update `hmms`, which have a first axis `run`, in place, and return the total log likelihoods [run].

    Where `separate_start` [run] is 0, the begin and match states pool their counts.
    """

    def run_pass(run: int) -> float:
        hmm = PairHMM(*(tensor[run] for tensor in hmms))
        counts = _arrays(hmm.zero_counts())
        separate = bool(separate_start[run])
        return _hmm_pass(words.arrays(), schedule.of_run(run), _arrays(hmm), counts, separate)

    return torch.tensor(list(threaded_map(run_pass, range(len(separate_start)))), dtype=torch.float64)


def hmm_step(hmm: PairHMM, counts: PairHMM, step: float, separate_start: bool) -> None:
    """Move one model, in place, by `step` toward the counts from `hmm_pairs`, and clear them."""
    _m_step(_arrays(hmm), _arrays(counts), float32(step), separate_start)


def _arrays(hmm: PairHMM) -> Parameters:
    return hmm.matches.numpy(), hmm.gaps.numpy(), hmm.transitions.numpy()


@compiled
def _hmm_pass(
    words: WordArrays, schedule: RunSchedule, hmm: Parameters, counts: Parameters, separate_start: bool
) -> float:
    """One run of `hmm_pass`: an E-step and an M-step for each minibatch. `counts` must start at 0."""
    sounds, lengths = words
    pairs, batch_size, step_sizes = schedule
    bundle = new_bundle(sounds.shape[1])
    scores = np.empty(len(pairs), float32)
    for start in range(0, len(pairs), batch_size):
        batch = slice(start, start + batch_size)
        process_pairs(bundle, sounds, lengths, pairs[batch], hmm, False, scores[batch], counts, None)
        _m_step(hmm, counts, step_sizes[start // batch_size], separate_start)
    return scores.astype(float64).sum()


@compiled
def _move_toward(probabilities: ndarray, counts: ndarray, step: float32, least: float) -> None:
    """Move one distribution toward these relative counts, raised so that none is below `least`."""
    total = counts.sum()
    if total:
        share = float32((1 - len(counts) * least) / total)
        for event in range(len(counts)):
            target = float32(counts[event]) * share + float32(least)
            probabilities[event] = (float32(1) - step) * probabilities[event] + step * target


@compiled
def _m_step(hmm: Parameters, counts: Parameters, step: float32, separate_start: bool) -> None:
    """Move the model by `step` toward the counts taken both ways round, and clear them."""
    matches, gaps, transitions = counts
    for x in range(len(gaps)):
        for y in range(x + 1):
            matches[x, y] = matches[y, x] = matches[x, y] + matches[y, x]
    _move_toward(hmm[0].ravel(), matches.ravel(), step, MIN_MATCH)
    _move_toward(hmm[1], gaps, step, MIN_GAP)
    if not separate_start:
        for to in range(transitions.shape[1]):
            transitions[BEGIN, to] = transitions[MATCH, to] = transitions[BEGIN, to] + transitions[MATCH, to]
    # TO_GAP has counted the openings of both gap states. Each gets that count, and all others are doubled.
    for state in range(len(transitions)):
        opened = transitions[state, TO_GAP]
        for to in range(transitions.shape[1]):
            is_opening = state != GAP_STATE and to in (TO_GAP, TO_OTHER_GAP)
            transitions[state, to] = opened if is_opening else 2 * transitions[state, to]
        _move_toward(hmm[2][state], transitions[state], step, MIN_TRANSITION)
    matches[:], gaps[:], transitions[:] = 0, 0, 0
