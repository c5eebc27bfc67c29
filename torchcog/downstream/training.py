"""The training loop of the name tagger and the parser."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import torch
from torch import Generator, Tensor, nn

from torchcog.core.progress import log, progress_bar
from torchcog.core.threads import one_thread, threaded_map
from torchcog.downstream.batches import batches_of

N_CHECKS, WARM_UP, MAX_NORM = 10, 0.03, 5.0


class Schedule(NamedTuple):
    steps: int
    shards: int  # batches in a step; each has a thread, so the result does not depend on how many there are
    tokens: int  # in a batch
    learning_rate: float


def train(
    network: nn.Module,
    loss: Callable[[Tensor, Generator], Tensor],
    starts: np.ndarray,
    schedule: Schedule,
    seed: int,
    score: Callable[[], float] | None = None,
) -> None:
    """Adam on the `loss` that is summed over a batch's tokens, with a step size that falls to 0.

    With `score`, the network ends with the weights of its best check.
    """
    weights, random = list(network.parameters()), np.random.default_rng(seed)
    device, best = weights[0].device, (-np.inf, 0, network.state_dict())
    optimiser = torch.optim.Adam(weights, betas=(0.9, 0.98), fused=True)
    batches: Iterator[Tensor] = chain.from_iterable(
        batches_of(starts, schedule.tokens, random) for _ in count()
    )
    generators = [Generator(device).manual_seed(int(x)) for x in random.integers(2**62, size=schedule.shards)]
    checks = {schedule.steps * (check + 1) // N_CHECKS for check in range(N_CHECKS)}

    def gradients(shard: tuple[Generator, Tensor]) -> tuple[Tensor, ...]:
        with one_thread(), torch.enable_grad():
            share = loss(shard[1].to(device), shard[0]) / (schedule.shards * schedule.tokens)
            return torch.autograd.grad(share, weights, materialize_grads=True)

    with progress_bar("training", schedule.steps, "steps") as bar:
        for step in range(1, schedule.steps + 1):
            shards = list(map_on(device)(gradients, zip(generators, batches, strict=False)))
            progress = step / (schedule.steps + 1)
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * min(progress / WARM_UP, 1 - progress)
            with one_thread():
                for weight, first, *others in zip(weights, *shards, strict=True):
                    weight.grad = sum(others, first).contiguous()
                nn.utils.clip_grad_norm_(weights, MAX_NORM)
                optimiser.step()
            if score and step in checks and (found := score()) >= best[0]:
                best = found, step, deepcopy(network.state_dict())
            bar.update()
    optimiser.zero_grad()
    if score:
        network.load_state_dict(best[2])
        log.info(f"kept the weights of step {best[1]:,}, which score {best[0]:.4f} on the development set")


def map_on(device: torch.device) -> Callable:
    """Batches share the CPU's threads, but take turns on a GPU."""
    return threaded_map if device.type == "cpu" else map
