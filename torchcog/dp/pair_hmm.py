"""Forward-backward, Viterbi and EM for a pair HMM (Rama et al. 2017, sections 3.2 and 4).

The loops keep each cell of the lattice as a ratio to its diagonal neighbour, so words may have any length.
"""

import torch
from torch import Tensor

from torchcog.dp import backend, cpu
from torchcog.dp.checks import check_tensor
from torchcog.dp.pair_hmm_parameters import (
    COUNT_SCALE,
    GAP_STATE,
    TO_GAP,
    TO_OTHER_GAP,
    PairHMM,
    checked_pair_hmm,
)
from torchcog.dp.pairwise import Alignments, trimmed_alignments
from torchcog.dp.schedule import PassSchedule, checked_schedule
from torchcog.dp.words import GAP, Pairs, Words, check_pairs, check_words


def log_likelihoods(pairs: Pairs, hmm: PairHMM) -> Tensor:
    """Run the forward algorithm, which sums over all alignments of a pair.

    Args:
        pairs: The pairs of words.
        hmm: One model, whose alphabet holds the words' sounds.

    Returns:
        The natural logarithm of each pair's probability, as float32 [pair].
    """
    scores, _, _ = _run_loop(pairs, hmm, best_only=False)
    return scores


def viterbi_scores(pairs: Pairs, hmm: PairHMM) -> Tensor:
    """Score the most probable alignment of each pair.

    Args:
        pairs: The pairs of words.
        hmm: One model, whose alphabet holds the words' sounds.

    Returns:
        The natural logarithm of each alignment's probability, as float32 [pair].
    """
    scores, _, _ = _run_loop(pairs, hmm, best_only=True)
    return scores


def viterbi(pairs: Pairs, hmm: PairHMM) -> Alignments:
    """Find the most probable alignment of each pair.

    Args:
        pairs: The pairs of words.
        hmm: One model, whose alphabet holds the words' sounds.

    Returns:
        The alignments, whose scores are their log probabilities.
    """
    scores, _, aligned = _run_loop(pairs, hmm, best_only=True, with_alignments=True)
    # The column that ends at cell (i, j) stands at i + j - 1, so a match leaves a hole before it.
    holes_last = (aligned == GAP).all(1, keepdim=True).byte().argsort(stable=True)
    return trimmed_alignments(scores, aligned.gather(2, holes_last.expand_as(aligned)))


def expected_counts(pairs: Pairs, hmm: PairHMM) -> tuple[PairHMM, Tensor]:
    """Run Baum-Welch's E-step, which counts how often each emission and transition is expected.

    Args:
        pairs: The pairs of words.
        hmm: One model, whose alphabet holds the words' sounds.

    Returns:
        The float64 counts over all pairs, in the shapes of the model, and the log likelihoods [pair].
        Mirror images, such as matching x with y and y with x, each get the mean of their counts.
    """
    scores, counts, _ = _run_loop(pairs, hmm, best_only=False, with_counts=True)
    matches, gaps, transitions = (scaled.double() / COUNT_SCALE for scaled in counts)
    transitions[:GAP_STATE, [TO_GAP, TO_OTHER_GAP]] = transitions[:GAP_STATE, TO_GAP, None] / 2
    return PairHMM((matches + matches.T) / 2, gaps, transitions), scores


def em_pass(
    words: Words, schedule: PassSchedule, hmms: PairHMM, separate_start: Tensor
) -> tuple[PairHMM, Tensor]:
    """Run one pass of online EM for several models at once.

    Each step moves a model's probabilities toward the relative expected counts of one minibatch.

    Args:
        words: The words that the schedule's pairs index.
        schedule: Each run's order of pairs, batch size and step sizes.
        hmms: The models before the pass, with a first axis `run`. They are not changed.
        separate_start: Booleans [run]. Where false, the begin and match states pool their counts.

    Returns:
        The models after the pass, and the mean log likelihood of the pairs during it, as float64 [run].
    """
    check_words(words)
    check_tensor("separate_start", separate_start)
    hmms = checked_pair_hmm(hmms, torch.device("cpu"))
    if hmms.gaps.ndim != 2 or separate_start.shape != hmms.gaps.shape[:1]:
        raise ValueError("give a batch of pair HMMs, and separate_start for each")
    words = words.checked(hmms.gaps.shape[1])
    loops, device = backend.loops_for(words)
    schedule = checked_schedule(schedule, len(words), len(separate_start), device)
    n_pairs = schedule.pairs.shape[1]
    if (schedule.batch_sizes >= n_pairs).all():
        totals = _batch_steps(words, schedule, hmms, separate_start)
    else:
        hmms = hmms.to(device)
        totals = loops.hmm_pass(words.to(device), schedule, hmms, separate_start.to(device, torch.int32))
    return hmms.to(words.device), (totals / n_pairs).to(words.device)


def _batch_steps(words: Words, schedule: PassSchedule, hmms: PairHMM, separate_start: Tensor) -> Tensor:
    """Update `hmms` in place by one step on all pairs, and return the total log likelihoods [run].

    The result is that of an online pass with one minibatch, but here each E-step can use the whole device.
    """
    totals = []
    for run, hmm in enumerate(map(PairHMM, *hmms)):
        pairs = Pairs(words, schedule.pairs[int(schedule.shuffles[run])])
        scores, counts, _ = _run_loop(pairs, hmm, best_only=False, with_counts=True)
        totals.append(scores.sum(dtype=torch.float64))
        cpu.hmm_step(hmm, counts.to("cpu"), float(schedule.step_sizes[run, 0]), bool(separate_start[run]))
    return torch.stack(totals)


def _run_loop(
    pairs: Pairs, hmm: PairHMM, best_only: bool, with_counts: bool = False, with_alignments: bool = False
) -> tuple[Tensor, PairHMM, Tensor]:
    """Score each pair's best alignment if `best_only`, or else the sum of all its alignments.

    Alignments can be asked for only with `best_only`, and counts only without it.

    Returns:
        The log probabilities [pair]. Then the expected counts times `COUNT_SCALE`, with both ways of opening
        a gap under `TO_GAP`, which are 0 unless asked for. Then the best alignments [pair, side, column],
        with a hole before each match, which are empty unless asked for.
    """
    check_pairs(pairs)
    input_device = pairs.words.device
    loops, device = backend.loops_for(pairs.words)
    hmm = checked_pair_hmm(hmm, device)
    if hmm.gaps.ndim != 1:
        raise ValueError("give one pair HMM, not a batch")
    pairs = pairs.checked(len(hmm.gaps), device)
    scores = torch.empty(len(pairs), dtype=torch.float32, device=device)
    counts = hmm.zero_counts()
    n_aligned = len(pairs) if with_alignments else 0
    aligned = torch.full((n_aligned, 2, 2 * pairs.words.width), GAP, dtype=torch.int16, device=device)
    outputs = scores, counts if with_counts else None, aligned if with_alignments else None
    loops.hmm_pairs(pairs, hmm, best_only, *outputs)
    return scores.to(input_device), counts.to(input_device), aligned.to(input_device)
