"""The plan of one pass of online EM, for several training runs at once."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp.checks import all_below, all_between, check_integers, check_tensor, check_type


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

    def checked(self, n_words: int, n_runs: int, device: torch.device) -> "PassSchedule":
        """Check the schedule against these sizes, and return it on `device`, as the loops take it."""
        for name in ("pairs", "shuffles", "batch_sizes"):
            check_integers(name, getattr(self, name))
        check_tensor("step_sizes", self.step_sizes)
        if self.pairs.shape[2:] != (2,) or not self.pairs.shape[1]:
            raise ValueError("the schedule's pairs must have the shape [shuffle, pair, 2], and not be empty")
        run_shapes = {self.shuffles.shape, self.batch_sizes.shape, self.step_sizes.shape[:-1]}
        if not n_runs or run_shapes != {(n_runs,)}:
            raise ValueError("there must be at least one run, and each needs a shuffle, batch and step sizes")
        if not all_between(self.step_sizes, 0, 1):
            raise ValueError("step sizes must be from 0 to 1")
        if not (all_below(self.pairs, n_words) and all_below(self.shuffles, len(self.pairs))):
            raise ValueError("the schedule refers to words or shuffles that do not exist")
        if (self.batch_sizes.long() * self.step_sizes.shape[1] < self.pairs.shape[1]).any():
            raise ValueError("every minibatch needs a step size")
        types = torch.int32, torch.int32, torch.int64, torch.float32
        typed = zip(self, types, strict=True)
        return PassSchedule(*(tensor.detach().to(device, dtype).contiguous() for tensor, dtype in typed))


def check_schedule(schedule: PassSchedule) -> None:
    check_type("schedule", schedule, PassSchedule, "Schedule(pairs, shuffles, batch_sizes, step_sizes)")
