"""The EM driver: shuffling, step sizes, passes and stopping (Rama et al. 2017, section 4).

Batch EM is the case of one minibatch with a step size of 1. A model supplies the kernel for one pass.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.models.base import CognateModel
from torchcog.core.device import choose_device
from torchcog.core.progress import progress_bar
from torchcog.core.settings import seed_setting, setting
from torchcog.dp import Pairs
from torchcog.dp.schedule import Schedule

RUNS_PER_GPU_CALL, RUNS_PER_THREAD = 1024, 8


class Plan(NamedTuple):
    """One run of EM. Step k, counted from 0 across passes, has the size (k + 2) ** -alpha."""

    batch_size: int
    alpha: float
    passes: int
    seed: int = 0
    tolerance: float = 0.0  # stop once a pass moves the mean score by less


# Updates the parameters of the runs with these indices, and returns their mean scores.
OnePass = Callable[[list[int], Schedule], Tensor]
# Takes every run through its passes over these pairs.
Training = Callable[[Tensor, OnePass], None]


class EMModel(CognateModel):
    cpu_training_rate: ClassVar[float]  # pairs per second and run

    @abstractmethod
    def plan(self, n_pairs: int) -> Plan: ...

    @classmethod
    @abstractmethod
    def train_runs(cls, models: Sequence[Self], pairs: Pairs, training: Training) -> None:
        """Start a run per model, hand the kernel of a pass to `training`, and keep the results."""

    @classmethod
    def fit_together(cls, models: Sequence[Self], examples: WordPairs, device: str = "auto") -> None:
        n_pairs, n_threads = len(examples.nonempty()), torch.get_num_threads()
        plans = [model.plan(n_pairs) for model in models]
        # An online run is sequential on either device, so the GPU gains by taking many at once.
        cpu_seconds = n_pairs * sum(plan.passes for plan in plans) / cls.cpu_training_rate / n_threads
        place = choose_device(device, cpu_seconds)
        runs_per_call = RUNS_PER_GPU_CALL if place.type == "cuda" else RUNS_PER_THREAD * n_threads
        pairs = Pairs(examples.words.to(place), examples.indices.to(place))
        cls.train_runs(models, pairs, lambda listed, one_pass: run_em(listed, plans, one_pass, runs_per_call))
        for model in models:
            model.trained_on = f"{examples.size} from {Path(examples.source).name}"


class BatchEM(EMModel):
    """Goes through all pairs before each update, until their mean score settles."""

    passes: int = setting(30, "The most passes over the training pairs", low=1)
    tolerance: float = setting(1e-4, "Stop once a pass moves the mean score by less", low=0, high=100)

    def plan(self, n_pairs: int) -> Plan:
        return Plan(batch_size=n_pairs, alpha=0, passes=self.passes, tolerance=self.tolerance)


class OnlineEM(EMModel):
    """Updates after every `m` pairs, by steps that shrink faster the larger `alpha` is."""

    m: int = setting(256, "Pairs per minibatch", low=1)
    alpha: float = setting(0.7, "Step k has the size (k + 2) ** -alpha", low=0.5, high=1)
    passes: int = setting(5, "Passes over the training pairs", low=1)
    seed: int = seed_setting()

    def plan(self, n_pairs: int) -> Plan:
        return Plan(self.m, self.alpha, self.passes, self.seed)


def run_em(pairs: Tensor, plans: Sequence[Plan], one_pass: OnePass, runs_per_call: int) -> None:
    """Take all runs through their passes. A run that has finished leaves the batch."""
    active, scores = list(range(len(plans))), [np.nan] * len(plans)
    with progress_bar("training", sum(plan.passes for plan in plans), "passes") as bar:
        for pass_index in range(max(plan.passes for plan in plans)):
            unfinished = []
            for start in range(0, len(active), runs_per_call):
                runs = active[start : start + runs_per_call]
                schedule = _schedule(pairs, [plans[run] for run in runs], pass_index)
                for run, score in zip(runs, one_pass(runs, schedule).tolist(), strict=True):
                    converged, scores[run] = abs(score - scores[run]) < plans[run].tolerance, score
                    bar.update(plans[run].passes - pass_index if converged else 1)
                    if not converged and pass_index + 1 < plans[run].passes:
                        unfinished.append(run)
            active = unfinished


def _schedule(pairs: Tensor, plans: list[Plan], pass_index: int) -> Schedule:
    n_steps = [-(-len(pairs) // plan.batch_size) for plan in plans]
    step_sizes = np.zeros((len(plans), max(n_steps)), np.float32)
    for sizes, plan, n in zip(step_sizes, plans, n_steps, strict=True):
        sizes[:n] = (pass_index * n + np.arange(n) + 2.0) ** -plan.alpha
    seeds = list(dict.fromkeys(plan.seed for plan in plans))
    shuffled = pairs.expand(len(seeds), -1, -1)  # within one minibatch the order does not matter
    if max(n_steps) > 1:
        orders = [np.random.default_rng([seed, pass_index]).permutation(len(pairs)) for seed in seeds]
        shuffled = pairs.index_select(0, torch.from_numpy(np.concatenate(orders)).to(pairs.device))
    return Schedule(
        pairs=shuffled.view(len(seeds), -1, 2),
        shuffles=torch.tensor([seeds.index(plan.seed) for plan in plans]),
        batch_sizes=torch.tensor([plan.batch_size for plan in plans]),
        step_sizes=torch.from_numpy(step_sizes),
    )
