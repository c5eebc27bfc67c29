"""Needleman-Wunsch with affine gaps (Gotoh 1982) for a list of pairs: word `a[p]` against word `b[p]`."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.renumbering import renumbered_by_pair
from torchcog.dp.words import GAP, Scoring, Words, check_scoring, check_sides


class Alignments(NamedTuple):
    """One best alignment per pair. `a` and `b` hold sounds or `GAP`, and are padded with `GAP`."""

    scores: Tensor  # [pair]
    a: Tensor  # [pair, column]
    b: Tensor  # [pair, column]
    lengths: Tensor  # [pair]


def alignment_scores(a: Words, b: Words, scoring: Scoring) -> Tensor:
    """The score of each pair's best global alignment."""
    return _run(a, b, scoring)[0]


def levenshtein(a: Words, b: Words) -> Tensor:
    """Each pair's edit distance. The sounds may be any integers."""
    check_sides(a, b)
    a, b, n_sounds = renumbered_by_pair(a, b)
    return -alignment_scores(a, b, Scoring.unit_cost(n_sounds)).int()


def align(a: Words, b: Words, scoring: Scoring) -> Alignments:
    """Each pair's best global alignment."""
    scores, _, aligned = _run(a, b, scoring, spell=True)
    lengths = (aligned[:, 0].maximum(aligned[:, 1]) != GAP).sum(1, dtype=torch.int32)
    n_columns = int(lengths.max()) if len(a) else 0
    return Alignments(scores, aligned[:, 0, :n_columns], aligned[:, 1, :n_columns], lengths)


def aligned_counts(a: Words, b: Words, scoring: Scoring) -> Tensor:
    """`counts[x, y]`: how often the best alignments match sound x of an `a` with sound y of its `b`."""
    return _run(a, b, scoring, count=True)[1]


def _run(a: Words, b: Words, scoring: Scoring, count: bool = False, spell: bool = False) -> list[Tensor]:
    """Scores, counts and alignments [pair, side, column]. What is not asked for comes back empty."""
    check_sides(a, b)
    check_scoring(scoring)
    home, n_sounds = a.device, len(scoring.table)
    a, b = a.checked(n_sounds), b.checked(n_sounds)
    loops, device = backend.loops_for(a, b)
    scoring = scoring.checked(device)
    scores = torch.empty(len(a), dtype=torch.float32, device=device)
    counts = torch.zeros(n_sounds * count, n_sounds, dtype=torch.int64, device=device)
    aligned = torch.full((len(a) * spell, 2, a.width + b.width), GAP, dtype=torch.int16, device=device)
    outputs = scores, counts if count else None, aligned if spell else None
    loops.align_pairs(a.to(device), b.to(device), scoring, *outputs)
    return [tensor.to(home) for tensor in (scores, counts, aligned)]
