"""What an EM driver tells the kernel of one online pass."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp.checks import all_below, all_between, check_integers, check_tensor, check_type


class Schedule(NamedTuple):
    """The order in which each run meets its pairs in one pass, and how far each minibatch moves it."""

    pairs: Tensor  # [shuffle, pair, 2] indices of words
    shuffles: Tensor  # [run] which shuffle the run follows
    batch_sizes: Tensor  # [run]
    step_sizes: Tensor  # [run, minibatch]

    def checked(self, n_words: int, n_runs: int, device: torch.device) -> "Schedule":
        """The schedule as the inner loops take it."""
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
        return Schedule(
            *(x.detach().to(device, dtype).contiguous() for x, dtype in zip(self, types, strict=True))
        )


def check_schedule(schedule: Schedule) -> None:
    check_type("schedule", schedule, Schedule, "Schedule(pairs, shuffles, batch_sizes, step_sizes)")
