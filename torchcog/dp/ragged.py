"""Index arithmetic for runs of different lengths that lie end to end in one vector."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor


def running_total(sizes: Tensor) -> Tensor:
    """Return where consecutive runs of these sizes [run] start, and where the last one ends [run + 1]."""
    return torch.cat([sizes.new_zeros(1), sizes.cumsum(0)])


def enumerate_repeats(counts: Tensor) -> tuple[Tensor, Tensor]:
    """Return every (i, k) with k < counts[i] in order, as a vector of the i and a vector of the k."""
    owner = torch.repeat_interleave(counts)
    return owner, torch.arange(len(owner), device=counts.device) - running_total(counts)[owner]


def spans(totals: np.ndarray, budget: int) -> Iterator[range]:
    """Split items into consecutive ranges that cost at most `budget` or hold one item.

    `totals` [item + 1] is the running total of the items' costs.
    """
    start = 0
    while start < len(totals) - 1:
        stop = max(start + 1, int(np.searchsorted(totals, totals[start] + budget, side="right")) - 1)
        yield range(start, stop)
        start = stop
