"""Training by expectation maximisation: shuffling, step sizes and stopping (Rama et al. 2017, section 4).

A run is the training of one model, and many runs go through their passes side by side. Batch EM is the case
of one minibatch with a step size of 1. Each kind of model supplies the function that makes one pass.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.models.base import CognateModel, describe_examples
from torchcog.core.device import choose_device
from torchcog.core.progress import progress_bar
from torchcog.core.settings import seed_setting, setting
from torchcog.dp import Pairs
from torchcog.dp.schedule import PassSchedule

RUNS_PER_GPU_CALL = 1024
RUNS_PER_THREAD = 8


class EMPlan(NamedTuple):
    """How one run goes through the training pairs."""

    batch_size: int  # pairs per step
    alpha: float  # step k, counted from 0 across passes, has the size (k + 2) ** -alpha
    passes: int
    seed: int = 0  # of the order of the pairs
    tolerance: float = 0.0  # the run stops once a pass moves the mean score by less


class EMModel(CognateModel):
    """A model that EM trains on probable cognates."""

    cpu_training_rate: ClassVar[float]  # pairs per second and run, by which `device="auto"` chooses

    @abstractmethod
    def plan(self, n_pairs: int) -> EMPlan:
        """Return the plan that the model's settings give for this many training pairs."""

    @classmethod
    @abstractmethod
    def train_runs(cls, models: Sequence[Self], pairs: Pairs, plans: Sequence[EMPlan]) -> None:
        """Start a run for each model, take the runs through `run_em`, and store the results in the models."""

    @classmethod
    def fit_together(cls, models: Sequence[Self], examples: WordPairs, device: str = "auto") -> None:
        """Train the models on these pairs in one batch, each to the result that it would reach alone."""
        n_pairs = len(examples.nonempty())
        plans = [model.plan(n_pairs) for model in models]
        # An online run is sequential on either device, so the GPU gains by taking many at once.
        thread_seconds = n_pairs * sum(plan.passes for plan in plans) / cls.cpu_training_rate
        chosen = choose_device(device, thread_seconds / torch.get_num_threads())
        cls.train_runs(models, Pairs(examples.words.to(chosen), examples.indices.to(chosen)), plans)
        for model in models:
            model.trained_on = describe_examples(examples)


class BatchEM(EMModel):
    """A model that goes through all pairs before each update, until their mean score settles."""

    passes: int = setting(30, "The most passes over the training pairs", low=1)
    tolerance: float = setting(1e-4, "Stop once a pass moves the mean score by less", low=0, high=100)

    def plan(self, n_pairs: int) -> EMPlan:
        return EMPlan(batch_size=n_pairs, alpha=0, passes=self.passes, tolerance=self.tolerance)


class OnlineEM(EMModel):
    """A model that is updated after every `m` pairs, by steps that shrink faster the larger `alpha` is."""

    m: int = setting(256, "Pairs per minibatch", low=1)
    alpha: float = setting(0.7, "Step k has the size (k + 2) ** -alpha", low=0.5, high=1)
    passes: int = setting(5, "Passes over the training pairs", low=1)
    seed: int = seed_setting()

    def plan(self, n_pairs: int) -> EMPlan:
        return EMPlan(self.m, self.alpha, self.passes, self.seed)


def run_em(
    pairs: Tensor, plans: Sequence[EMPlan], one_pass: Callable[[list[int], PassSchedule], Tensor]
) -> None:
    """Take all runs through their passes. A run that has finished leaves the batch.

    Args:
        pairs: [pair, 2] The indices of the words to train on.
        plans: The plan of each run.
        one_pass: Updates the weights of the runs with the given numbers, and returns their mean scores.
    """
    runs_per_call = RUNS_PER_GPU_CALL if pairs.is_cuda else RUNS_PER_THREAD * torch.get_num_threads()
    last_scores = dict.fromkeys(range(len(plans)), math.nan)  # of the runs that have not finished
    with progress_bar("training", sum(plan.passes for plan in plans), "passes") as bar:
        for pass_index in range(max(plan.passes for plan in plans)):
            unfinished = list(last_scores)
            for start in range(0, len(unfinished), runs_per_call):
                runs = unfinished[start : start + runs_per_call]
                schedule = _schedule(pairs, [plans[run] for run in runs], pass_index)
                for run, score in zip(runs, one_pass(runs, schedule).tolist(), strict=True):
                    has_converged = abs(score - last_scores.pop(run)) < plans[run].tolerance
                    bar.update(plans[run].passes - pass_index if has_converged else 1)
                    if not has_converged and pass_index + 1 < plans[run].passes:
                        last_scores[run] = score


def _schedule(pairs: Tensor, plans: list[EMPlan], pass_index: int) -> PassSchedule:
    """Work out each run's order of the pairs and step sizes for one pass. Runs of one seed share an order."""
    step_counts = [math.ceil(len(pairs) / plan.batch_size) for plan in plans]
    step_sizes = np.zeros((len(plans), max(step_counts)), np.float32)
    for sizes, plan, n_steps in zip(step_sizes, plans, step_counts, strict=True):
        sizes[:n_steps] = (pass_index * n_steps + np.arange(n_steps) + 2.0) ** -plan.alpha
    seeds = list(dict.fromkeys(plan.seed for plan in plans))
    shuffled = pairs.expand(len(seeds), -1, -1)  # within one minibatch the order does not matter
    if max(step_counts) > 1:
        orders = [np.random.default_rng([seed, pass_index]).permutation(len(pairs)) for seed in seeds]
        shuffled = pairs.index_select(0, torch.from_numpy(np.concatenate(orders)).to(pairs.device))
    return PassSchedule(
        pairs=shuffled.view(len(seeds), -1, 2),
        shuffles=torch.tensor([seeds.index(plan.seed) for plan in plans]),
        batch_sizes=torch.tensor([plan.batch_size for plan in plans]),
        step_sizes=torch.from_numpy(step_sizes),
    )
