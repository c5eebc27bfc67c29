"""Local alignment in which a sound may also match two, as in ALINE (Kondrak 2000). It has a CPU loop only."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp.checks import check_symmetric, check_type, checked_number, checked_scores, checked_table
from torchcog.dp.cpu.local import local_pairs
from torchcog.dp.words import Pairs, check_pairs


class LocalScoring(NamedTuple):
    """The scores of a local alignment in which one sound may match two (an expansion).

    Matching x with the two sounds y z scores
    `halves[x, y] + halves[x, z] - costs[x] - max(costs[y], costs[z])`.

    Attributes:
        table: Symmetric scores [sound, sound] of matching one sound with one.
        skip: The score of skipping a sound, at most 0.
        halves: Symmetric scores [sound, sound] of each half of an expansion.
        costs: What each sound takes off the score of an expansion [sound].
    """

    table: Tensor
    skip: float
    halves: Tensor
    costs: Tensor


def local_scores(pairs: Pairs, scoring: LocalScoring) -> Tensor:
    """Score the best alignment of any stretch of one word with any stretch of the other.

    Args:
        pairs: The pairs of words. They are aligned on the CPU, whatever their device.
        scoring: The scores of matches, skips and expansions.

    Returns:
        The scores, which are at least 0, as float32 [pair].
    """
    cpu = torch.device("cpu")
    check_pairs(pairs)
    check_type("scoring", scoring, LocalScoring, "LocalScoring(table, skip, halves, costs)")
    table = checked_table(scoring.table, cpu)
    halves = checked_table(scoring.halves, cpu)
    costs = checked_scores("costs", scoring.costs, cpu)
    if halves.shape != table.shape or costs.shape != table.shape[:1]:
        raise ValueError("the tables and costs must be for the same sounds")
    check_symmetric(table, allow_rounding=True)
    check_symmetric(halves, allow_rounding=True)
    skip = checked_number("skip", scoring.skip)
    if skip > 0:
        raise ValueError("skip must be at most 0: it is a score, not a cost")
    return local_pairs(pairs.checked(len(table), cpu), table, skip, halves, costs).to(pairs.words.device)
