"""Local alignment in which a sound may also match two, as in ALINE (Kondrak 2000). It has a CPU loop only."""

from importlib import import_module
from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp.checks import check_symmetric, check_type, checked_number, checked_scores, checked_table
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

    def checked(self, device: torch.device) -> "LocalScoring":
        """Check the scores, and return them as float32 tensors on `device`, as the inner loop takes them."""
        table = checked_table(self.table, device)
        halves = checked_table(self.halves, device)
        costs = checked_scores("costs", self.costs, device)
        if halves.shape != table.shape or costs.shape != table.shape[:1]:
            raise ValueError("the tables and costs must be for the same sounds")
        check_symmetric(table, allow_rounding=True)
        check_symmetric(halves, allow_rounding=True)
        skip = checked_number("skip", self.skip)
        if skip > 0:
            raise ValueError("skip must be at most 0: it is a score, not a cost")
        return LocalScoring(table, skip, halves, costs)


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
    scoring = scoring.checked(cpu)
    on_cpu = pairs.checked(len(scoring.table), cpu)
    scores = import_module("torchcog.dp.cpu.local").local_pairs(on_cpu, *scoring)
    return scores.to(pairs.words.device)
