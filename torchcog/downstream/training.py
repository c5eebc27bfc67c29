"""The training loop of the name tagger and the parser."""

from collections.abc import Callable
from itertools import chain, count, islice
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np
import torch
from torch import Generator, Tensor, nn

from torchcog.core.checkpoint import load_checkpoint, part_of, prefixed, save_checkpoint
from torchcog.core.progress import log, progress_bar
from torchcog.core.threads import one_thread, threaded_map
from torchcog.downstream.batches import batches_of

N_CHECKS, WARM_UP, MAX_NORM = 10, 0.03, 5.0
SECONDS_PER_SNAPSHOT = 30


class Schedule(NamedTuple):
    steps: int
    shards: int  # batches in a step; each has a thread, so the result does not depend on how many there are
    tokens: int  # in a batch
    learning_rate: float


class Progress:
    """All that changes in training."""

    def __init__(self, network: nn.Module, seeds: np.ndarray) -> None:
        self.network, self.device = network, next(network.parameters()).device
        self.optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), fused=True)
        self.generators = [Generator(self.device).manual_seed(seed) for seed in seeds.tolist()]
        self.step, self.best_step, self.best_score, self.best = 0, 0, -np.inf, dict[str, Tensor]()

    def check(self, score: float) -> None:
        if score >= self.best_score:
            self.best_step, self.best_score = self.step, score
            self.best = {name: x.clone() for name, x in self.network.state_dict().items()}

    def save(self, path: Path) -> None:
        parts = {"network": self.network.state_dict(), "best": self.best}
        parts["random"] = {str(index): x.get_state() for index, x in enumerate(self.generators)}
        parts |= {f"adam{index}": own for index, own in self.optimiser.state_dict()["state"].items()}
        counters = self.step, self.best_step, self.best_score
        save_checkpoint(path, prefixed(parts), {"device": self.device.type, "counters": counters})

    def restore(self, path: Path) -> None:
        tensors, facts = load_checkpoint(path)
        (self.step, self.best_step, self.best_score), self.best = facts["counters"], part_of(tensors, "best")
        self.network.load_state_dict(part_of(tensors, "network"))
        moments = {
            index: part_of(tensors, f"adam{index}") for index, _ in enumerate(self.network.parameters())
        }
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        for index, generator in enumerate(self.generators if facts["device"] == self.device.type else ()):
            generator.set_state(tensors[f"random.{index}"])
        log.info(f"going on after step {self.step:,}")


def train(
    network: nn.Module,
    loss: Callable[[Tensor, Generator], Tensor],
    starts: np.ndarray,
    schedule: Schedule,
    seed: int,
    score: Callable[[], float] | None = None,
    snapshot: str | Path | None = None,
) -> None:
    """Adam on the `loss` that is summed over a batch's tokens, with a step size that falls to 0.

    With `score`, the network ends with the weights of its best check. An interrupted training goes on from
    its `snapshot`, to the same result.
    """
    weights, random, saved_at = list(network.parameters()), np.random.default_rng(seed), monotonic()
    state, file = Progress(network, random.integers(2**62, size=schedule.shards)), snapshot and Path(snapshot)
    if file and file.exists():
        state.restore(file)
    epochs = (batches_of(starts, schedule.tokens, random) for _ in count())
    batches = islice(chain.from_iterable(epochs), state.step * schedule.shards, None)
    checks = {schedule.steps * (check + 1) // N_CHECKS for check in range(N_CHECKS)}

    def gradients(shard: tuple[Generator, Tensor]) -> tuple[Tensor, ...]:
        with one_thread(), torch.enable_grad():
            share = loss(shard[1].to(state.device), shard[0]) / (schedule.shards * schedule.tokens)
            return torch.autograd.grad(share, weights, materialize_grads=True)

    with progress_bar("training", schedule.steps - state.step, "steps") as bar:
        for state.step in range(state.step + 1, schedule.steps + 1):  # noqa: B020
            shards = list(map_on(state.device)(gradients, zip(state.generators, batches, strict=False)))
            done = state.step / (schedule.steps + 1)
            state.optimiser.param_groups[0]["lr"] = schedule.learning_rate * min(done / WARM_UP, 1 - done)
            with one_thread():
                for weight, first, *others in zip(weights, *shards, strict=True):
                    weight.grad = sum(others, first).contiguous()
                nn.utils.clip_grad_norm_(weights, MAX_NORM)
                state.optimiser.step()
            if score and state.step in checks:
                state.check(score())
            if file and monotonic() - saved_at >= SECONDS_PER_SNAPSHOT:
                state.save(file)
                saved_at = monotonic()
            bar.update()
    state.optimiser.zero_grad()
    if state.best:
        network.load_state_dict(state.best)
        log.info(f"kept the weights of step {state.best_step:,}, which score {state.best_score:.4f} on dev")
    if file:
        file.unlink(missing_ok=True)


def map_on(device: torch.device) -> Callable:
    """Batches share the CPU's threads, but take turns on a GPU."""
    return threaded_map if device.type == "cpu" else map
