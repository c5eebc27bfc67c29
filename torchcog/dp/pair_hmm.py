"""Forward-backward, Viterbi and EM for a pair HMM (Rama et al. 2017, sections 3.2 and 4).

Cell (i, j) of the lattice holds the forward weight of each state after i sounds of one word and j of the
other. The loops keep it divided by what cell (i - 1, j - 1) sends to the match state. Such ratios stay
bounded however long the words are, so there is no underflow, and no logarithm per cell.
"""

from importlib import import_module
from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.checks import check_tensor
from torchcog.dp.hmm_parameters import GAP_STATE, ONE, TO_GAP, TO_OTHER_GAP, PairHMM, check_pair_hmm
from torchcog.dp.pairwise import Alignments
from torchcog.dp.schedule import Schedule, check_schedule
from torchcog.dp.words import GAP, Pairs, Words, check_pairs, check_words


def log_likelihoods(pairs: Pairs, hmm: PairHMM) -> Tensor:
    """The log probability of each pair, summed over its alignments."""
    return _run(pairs, hmm, best=False).scores


def viterbi_scores(pairs: Pairs, hmm: PairHMM) -> Tensor:
    """The log probability of each pair's most probable alignment."""
    return _run(pairs, hmm, best=True).scores


def viterbi(pairs: Pairs, hmm: PairHMM) -> Alignments:
    """Each pair's most probable alignment."""
    scores, _, aligned = _run(pairs, hmm, best=True, traced=True)
    # The column that ends at cell (i, j) stands at i + j - 1, so a match leaves a hole before it.
    holes, columns = (
        (aligned == GAP).all(1),
        torch.full((len(pairs),), aligned.shape[2], device=scores.device),
    )
    a, b = (Words(side, columns).without(holes) for side in aligned.unbind(1))
    n_columns = int(a.lengths.max()) if len(a) else 0
    return Alignments(scores, a.sounds[:, :n_columns], b.sounds[:, :n_columns], a.lengths.int())


def expected_counts(pairs: Pairs, hmm: PairHMM) -> tuple[PairHMM, Tensor]:
    """The E-step: how often each event is expected in all pairs, and each pair's log likelihood.

    Mirror images, such as matching x with y and y with x, get their mean.
    """
    scores, counts, _ = _run(pairs, hmm, best=False, traced=True)
    matches, gaps, transitions = (x.double() / ONE for x in counts)
    transitions[:GAP_STATE, [TO_GAP, TO_OTHER_GAP]] = transitions[:GAP_STATE, TO_GAP, None] / 2
    return PairHMM((matches + matches.T) / 2, gaps, transitions), scores


def em_pass(
    words: Words, schedule: Schedule, hmms: PairHMM, separate_start: Tensor
) -> tuple[PairHMM, Tensor]:
    """Each run's parameters after a pass of online EM, and the mean log likelihood of the pairs during it.

    A step moves the probabilities toward the relative expected counts of one minibatch. Where a run does not
    have `separate_start`, the begin and match states pool their counts.
    """
    check_words(words)
    check_schedule(schedule)
    check_pair_hmm(hmms)
    check_tensor("separate_start", separate_start)
    home = words.device
    hmms = hmms.checked(torch.device("cpu"))
    if hmms.gaps.ndim != 2 or separate_start.shape != hmms.gaps.shape[:1]:
        raise ValueError("give a batch of pair HMMs, and separate_start for each")
    words = words.checked(hmms.gaps.shape[1])
    loops, device = backend.loops_for(words)
    schedule = schedule.checked(len(words), len(separate_start), device)
    n_pairs = schedule.pairs.shape[1]
    if (schedule.batch_sizes >= n_pairs).all():
        totals = _batch_steps(words, schedule, hmms, separate_start)
    else:
        hmms = hmms.to(device)
        totals = loops.hmm_pass(words.to(device), schedule, hmms, separate_start.to(device, torch.int32))
    return hmms.to(home), (totals / n_pairs).to(home)


def _batch_steps(words: Words, schedule: Schedule, hmms: PairHMM, separate_start: Tensor) -> Tensor:
    """With a single minibatch, one run's E-step can fill the device. The result is the same."""
    totals = []
    for run, hmm in enumerate(map(PairHMM, *hmms)):
        pairs = Pairs(words, schedule.pairs[int(schedule.shuffles[run])])
        scores, counts, _ = _run(pairs, hmm, best=False, traced=True)
        totals.append(scores.sum(dtype=torch.float64))
        step, separate = float(schedule.step_sizes[run, 0]), bool(separate_start[run])
        import_module("torchcog.dp.cpu").hmm_step(hmm, counts.to("cpu"), step, separate)
    return torch.stack(totals)


class _Found(NamedTuple):
    scores: Tensor
    counts: PairHMM  # in units of 1 / ONE; both ways of opening a gap are under TO_GAP
    aligned: Tensor  # [pair, side, column]


def _run(pairs: Pairs, hmm: PairHMM, best: bool, traced: bool = False) -> _Found:
    """If `traced`, the way back gives the `best` alignment, or else the counts of all alignments."""
    check_pairs(pairs)
    check_pair_hmm(hmm)
    home = pairs.words.device
    loops, device = backend.loops_for(pairs.words)
    hmm = hmm.checked(device)
    if hmm.gaps.ndim != 1:
        raise ValueError("give one pair HMM, not a batch")
    pairs = pairs.checked(len(hmm.gaps), device)
    scores, counts = torch.empty(len(pairs), dtype=torch.float32, device=device), hmm.zero_counts()
    shape = len(pairs) * (traced and best), 2, 2 * pairs.words.width
    aligned = torch.full(shape, GAP, dtype=torch.int16, device=device)
    outputs = counts if traced and not best else None, aligned if traced and best else None
    loops.hmm_pairs(pairs, hmm, best, scores, *outputs)
    return _Found(scores.to(home), counts.to(home), aligned.to(home))
