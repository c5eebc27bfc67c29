"""The plan of one pass of online EM, for several training runs at once."""

from typing import NamedTuple

import torch
from numpy import ndarray
from torch import Tensor

from torchcog.dp.checks import all_below, all_between, check_integers, check_tensor, check_type

RunSchedule = tuple[ndarray, int, ndarray]  # one run's pairs [pair, 2], batch size and step sizes [minibatch]


class PassSchedule(NamedTuple):
    """The order in which each run meets the pairs of words, and how far each minibatch moves its model.

    Attributes:
        pairs: Indices of words [shuffle, pair, 2]. Each shuffle is one order of the pairs, which runs can
            share.
        shuffles: The shuffle that each run follows [run].
        batch_sizes: The number of pairs in each run's minibatches [run].
        step_sizes: The weight of each minibatch's estimate against the model so far [run, minibatch], 0 to 1.
    """

    pairs: Tensor
    shuffles: Tensor
    batch_sizes: Tensor
    step_sizes: Tensor

    def of_run(self, run: int) -> RunSchedule:
        """Return one run's part of a schedule on the CPU."""
        pairs = self.pairs[int(self.shuffles[run])]
        return pairs.numpy(), int(self.batch_sizes[run]), self.step_sizes[run].numpy()


def checked_schedule(schedule: PassSchedule, n_words: int, n_runs: int, device: torch.device) -> PassSchedule:
    """Check the schedule against these sizes, and return it on `device`, as the loops take it."""
    check_type("schedule", schedule, PassSchedule, "PassSchedule(pairs, shuffles, batch_sizes, step_sizes)")
    pairs, shuffles, batch_sizes, step_sizes = schedule
    for name in ("pairs", "shuffles", "batch_sizes"):
        check_integers(name, getattr(schedule, name))
    check_tensor("step_sizes", step_sizes)
    if pairs.shape[2:] != (2,) or not pairs.shape[1]:
        raise ValueError("the schedule's pairs must have the shape [shuffle, pair, 2], and not be empty")
    if not n_runs or {shuffles.shape, batch_sizes.shape, step_sizes.shape[:-1]} != {(n_runs,)}:
        raise ValueError("there must be at least one run, and each needs a shuffle, batch and step sizes")
    if not all_between(step_sizes, 0, 1):
        raise ValueError("step sizes must be from 0 to 1")
    if not (all_below(pairs, n_words) and all_below(shuffles, len(pairs))):
        raise ValueError("the schedule refers to words or shuffles that do not exist")
    if (batch_sizes.long() * step_sizes.shape[1] < pairs.shape[1]).any():
        raise ValueError("every minibatch needs a step size")
    typed = pairs.int(), shuffles.int(), batch_sizes.long(), step_sizes.detach().float()
    return PassSchedule(*(tensor.to(device).contiguous() for tensor in typed))
