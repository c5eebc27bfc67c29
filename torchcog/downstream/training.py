"""The training loop of the name tagger and the parser."""

from collections.abc import Callable
from itertools import chain, count, islice
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np
import torch
from torch import Generator, Tensor, nn

from torchcog.core.checkpoint import load_checkpoint, model_file, part_of, prefixed, save_checkpoint
from torchcog.core.progress import log, progress_bar
from torchcog.core.threads import one_thread
from torchcog.downstream.batches import batches_of, map_on

N_DEV_CHECKS = 10
WARM_UP = 0.03  # the share of the steps over which the learning rate rises
MAX_GRADIENT_NORM = 5.0
SECONDS_PER_SNAPSHOT = 30


class StepSchedule(NamedTuple):
    """How long a network is trained, and on how much at a time."""

    steps: int
    batches_per_step: int  # each is computed on one thread, so the number of threads changes no result
    tokens_per_batch: int
    learning_rate: float  # at its peak


class TrainingState:
    """All that changes in training, and so all that a snapshot holds."""

    def __init__(self, network: nn.Module, dropout_seeds: list[int]) -> None:
        self.network = network
        self.device = next(network.parameters()).device
        self.optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), fused=True)
        self.generators = [Generator(self.device).manual_seed(seed) for seed in dropout_seeds]
        self.step = self.best_step = 0
        self.best_score = -np.inf
        self.best_weights: dict[str, Tensor] = {}

    def keep_if_best(self, score: float) -> None:
        """Remember the present weights unless earlier ones scored higher."""
        if score >= self.best_score:
            self.best_step = self.step
            self.best_score = score
            self.best_weights = {name: weight.clone() for name, weight in self.network.state_dict().items()}

    def save(self, path: Path) -> None:
        """Write a snapshot, in the format of a model file."""
        parts = {"network": self.network.state_dict(), "best": self.best_weights}
        parts["random"] = {str(index): random.get_state() for index, random in enumerate(self.generators)}
        parts |= {f"adam{index}": moments for index, moments in self.optimiser.state_dict()["state"].items()}
        counters = self.step, self.best_step, self.best_score
        save_checkpoint(path, prefixed(parts), {"device": self.device.type, "counters": counters})

    def restore(self, path: Path) -> None:
        """Read a snapshot. The generators start afresh if it comes from another type of device."""
        tensors, description = load_checkpoint(path)
        self.step, self.best_step, self.best_score = description["counters"]
        self.best_weights = part_of(tensors, "best")
        self.network.load_state_dict(part_of(tensors, "network"))
        n_weights = len(list(self.network.parameters()))
        moments = {index: part_of(tensors, f"adam{index}") for index in range(n_weights)}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        if description["device"] == self.device.type:
            for index, generator in enumerate(self.generators):
                generator.set_state(tensors[f"random.{index}"])
        log.info(f"going on after step {self.step:,}")


def train_network(
    network: nn.Module,
    loss: Callable[[Tensor, Generator], Tensor],
    starts: np.ndarray,
    schedule: StepSchedule,
    seed: int,
    dev_score: Callable[[], float] | None = None,
    snapshot: str | Path | None = None,
) -> None:
    """Train a network with Adam, at a learning rate that rises briefly and then falls to 0.

    Args:
        network: It is trained in place, on the device where it is.
        loss: Takes a batch of token indices [sentence, position] and a generator for dropout, and returns the
            sum of those tokens' losses.
        starts: [sentence + 1] The index of each sentence's first token, and then the number of tokens.
        schedule: The number and the size of the steps.
        seed: The seed of the order of sentences, and of dropout.
        dev_score: Scores the present weights on held-out text. The network ends with those that scored best.
        snapshot: A file for the state of training, from which an interrupted one goes on to the same result.
    """
    weights = list(network.parameters())
    random = np.random.default_rng(seed)
    state = TrainingState(network, random.integers(2**62, size=schedule.batches_per_step).tolist())
    snapshot = model_file(snapshot) if snapshot else None
    if snapshot and snapshot.exists():
        state.restore(snapshot)
    saved_at = monotonic()
    epochs = (batches_of(starts, schedule.tokens_per_batch, random) for _ in count())
    batches = islice(chain.from_iterable(epochs), state.step * schedule.batches_per_step, None)
    check_steps = {schedule.steps * (check + 1) // N_DEV_CHECKS for check in range(N_DEV_CHECKS)}

    def gradients_of(task: tuple[Generator, Tensor]) -> tuple[Tensor, ...]:
        generator, batch = task
        tokens_per_step = schedule.batches_per_step * schedule.tokens_per_batch
        with one_thread(), torch.enable_grad():
            mean_loss = loss(batch.to(state.device), generator) / tokens_per_step
            return torch.autograd.grad(mean_loss, weights, materialize_grads=True)

    with progress_bar("training", schedule.steps - state.step, "steps") as bar:
        while state.step < schedule.steps:
            state.step += 1
            gradients = list(map_on(state.device)(gradients_of, zip(state.generators, batches, strict=False)))
            done = state.step / (schedule.steps + 1)
            state.optimiser.param_groups[0]["lr"] = schedule.learning_rate * min(done / WARM_UP, 1 - done)
            with one_thread():
                for weight, first_gradient, *other_gradients in zip(weights, *gradients, strict=True):
                    weight.grad = sum(other_gradients, first_gradient).contiguous()
                nn.utils.clip_grad_norm_(weights, MAX_GRADIENT_NORM)
                state.optimiser.step()
            if dev_score and state.step in check_steps:
                state.keep_if_best(dev_score())
            if snapshot and monotonic() - saved_at >= SECONDS_PER_SNAPSHOT:
                state.save(snapshot)
                saved_at = monotonic()
            bar.update()
    state.optimiser.zero_grad()
    if state.best_weights:
        network.load_state_dict(state.best_weights)
        log.info(f"kept the weights of step {state.best_step:,}, which score {state.best_score:.4f} on dev")
    if snapshot:
        snapshot.unlink(missing_ok=True)
