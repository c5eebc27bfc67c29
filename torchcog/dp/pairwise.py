"""Needleman-Wunsch with affine gaps (Gotoh 1982) for a list of pairs: word `a[p]` against word `b[p]`."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.scoring import Scoring, checked_scoring
from torchcog.dp.words import GAP, Words, check_sides


class Alignments(NamedTuple):
    """One best alignment for each pair of words.

    Attributes:
        scores: The score of each alignment, as float32 [pair].
        a: The first word's sound or `GAP` in each column, as int16 [pair, column], padded with `GAP`.
        b: The same for the second word.
        lengths: The number of columns of each alignment, as int32 [pair].
    """

    scores: Tensor
    a: Tensor
    b: Tensor
    lengths: Tensor


def alignment_scores(a: Words, b: Words, scoring: Scoring) -> Tensor:
    """Score the best global alignment of each pair of words.

    Args:
        a: The first word of each pair.
        b: The second word of each pair: as many words as in `a`, on the same device.
        scoring: The scores of matches and gaps.

    Returns:
        The scores, as float32 [pair].
    """
    scores, _, _ = _run_loop(a, b, scoring)
    return scores


def align(a: Words, b: Words, scoring: Scoring) -> Alignments:
    """Find the best global alignment of each pair of words.

    Args:
        a: The first word of each pair.
        b: The second word of each pair: as many words as in `a`, on the same device.
        scoring: The scores of matches and gaps.

    Returns:
        The alignments and their scores. On a tie, a match is preferred to a gap in the later column.
    """
    scores, _, aligned = _run_loop(a, b, scoring, with_alignments=True)
    return trimmed_alignments(scores, aligned)


def aligned_counts(a: Words, b: Words, scoring: Scoring) -> Tensor:
    """Count the pairs of sounds that the best global alignments match.

    Args:
        a: The first word of each pair.
        b: The second word of each pair: as many words as in `a`, on the same device.
        scoring: The scores of matches and gaps.

    Returns:
        Counts as int64 [sound, sound], where `counts[x, y]` is how often x in `a` is matched with y in `b`.
    """
    _, counts, _ = _run_loop(a, b, scoring, with_counts=True)
    return counts


def trimmed_alignments(scores: Tensor, aligned: Tensor) -> Alignments:
    """Cut `aligned` [pair, side, column], which is padded with `GAP`, to its longest alignment."""
    lengths = (aligned[:, 0].maximum(aligned[:, 1]) != GAP).sum(1, dtype=torch.int32)
    n_columns = int(lengths.max()) if len(lengths) else 0
    return Alignments(scores, aligned[:, 0, :n_columns], aligned[:, 1, :n_columns], lengths)


def _run_loop(
    a: Words, b: Words, scoring: Scoring, with_counts: bool = False, with_alignments: bool = False
) -> list[Tensor]:
    """Return scores [pair], counts [sound, sound] and alignments [pair, side, column].

    Counts and alignments that were not asked for are empty.
    """
    check_sides(a, b)
    loops, device = backend.loops_for(a, b)
    scoring = checked_scoring(scoring, device)
    n_sounds = len(scoring.table)
    a, b = a.checked(n_sounds), b.checked(n_sounds)
    scores = torch.empty(len(a), dtype=torch.float32, device=device)
    counts = torch.zeros(n_sounds if with_counts else 0, n_sounds, dtype=torch.int64, device=device)
    n_aligned = len(a) if with_alignments else 0
    aligned = torch.full((n_aligned, 2, a.width + b.width), GAP, dtype=torch.int16, device=device)
    outputs = scores, counts if with_counts else None, aligned if with_alignments else None
    loops.align_pairs(a.to(device), b.to(device), scoring, *outputs)
    return [tensor.to(a.device) for tensor in (scores, counts, aligned)]
