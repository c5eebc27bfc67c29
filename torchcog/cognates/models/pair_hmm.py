"""The pair HMM of Mackay and Kondrak (2005), as in Rama et al. (2017), section 3.2."""

import math
from collections.abc import Callable, Sequence
from typing import Self

import torch
from torch import Tensor

from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.models.base import ListingModel
from torchcog.cognates.models.distances import sigmoid_distance
from torchcog.cognates.models.em import BatchEM, EMModel, OnlineEM, Training
from torchcog.core.settings import setting
from torchcog.dp import PairHMM, Pairs, Words, pair_hmm
from torchcog.dp.schedule import Schedule

N_SOUNDS = len(ALPHABET)


class PHMM(ListingModel, EMModel):
    """The distance is 1 - sigmoid(log odds of the best alignment against two unrelated words + logit(prior)).

    `prior` is the share of synonyms taken to be cognate before looking at them. The paper's distance has 0.5.
    """

    cpu_training_rate = 5e6

    separate_start: bool = setting(False, "Whether the begin state has transitions of its own")
    # The default is the share of probable cognates among the synonyms within ASJP 17's families.
    prior: float = setting(
        0.13,
        "The share of synonyms taken to be cognate; the paper has 0.5",
        low=1e-6,
        high=1 - 1e-6,
        needs_training=False,
    )
    smoothing: float = setting(0.01, "The share of imagined data in the emissions", low=1e-4, high=0.5)

    def __post_init__(self) -> None:
        super().__post_init__()
        untrained = (torch.nn.Buffer(x.fill_(torch.nan)) for x in PairHMM.uniform(N_SOUNDS))
        self.matches, self.gaps, self.transitions = untrained
        self.frequencies = torch.nn.Buffer(self.gaps.clone())

    @property
    def hmm(self) -> PairHMM:
        self.check_trained()
        return PairHMM(self.matches, self.gaps, self.transitions)

    def log_odds(self, words: Words) -> Callable[[Tensor], Tensor]:
        """Like `measure`, before the sigmoid. The null model is the paper's equation 2."""
        hmm, words = self.hmm, words.checked(N_SOUNDS)
        log_frequencies = self.frequencies.double().log().to(words.device)
        of_sounds = (log_frequencies[words.sounds.int()] * words.mask()).sum(1).float()
        n_sounds = torch.arange(2 * words.width + 1, dtype=torch.float64, device=words.device)
        stop = 1 / (n_sounds / 2 + 1)
        of_lengths = (2 * stop.log() + n_sounds.xlogy(1 - stop)).float()

        def score(indices: Tensor) -> Tensor:
            a, b = indices.to(words.device).T
            lengths, sounds = (
                x.index_select(0, a) + x.index_select(0, b) for x in (words.lengths, of_sounds)
            )
            null = of_lengths.index_select(0, lengths) + sounds
            return pair_hmm.viterbi_scores(Pairs(words, indices), hmm) - null

        return score

    def measure(self, words: Words) -> Callable[[Tensor], Tensor]:
        log_odds, prior_odds = self.log_odds(words), math.log(self.prior / (1 - self.prior))
        return lambda indices: sigmoid_distance(log_odds(indices).add_(prior_odds))

    @classmethod
    def train_runs(cls, models: Sequence[Self], pairs: Pairs, training: Training) -> None:
        words, indices = pairs.words, pairs.indices
        start = PairHMM.uniform(N_SOUNDS).to(words.device)
        hmms = PairHMM(*(torch.stack([x] * len(models)) for x in start))
        separate_start = torch.tensor([model.separate_start for model in models])

        def one_pass(runs: list[int], schedule: Schedule) -> Tensor:
            before = PairHMM(*(x[runs] for x in hmms))
            after, mean_scores = pair_hmm.em_pass(words, schedule, before, separate_start[runs])
            for kept, new in zip(hmms, after, strict=True):
                kept[runs] = new
            return mean_scores

        # The model is symmetric, and pairs with the longer word first waste less of a bundle of lanes.
        a_lengths, b_lengths = words.lengths[indices].T
        training(indices.where((a_lengths >= b_lengths)[:, None], indices.flip(1)), one_pass)
        uses = indices.flatten().bincount(minlength=len(words)).repeat_interleave(words.lengths)
        heard = uses.new_zeros(N_SOUNDS).index_add_(0, words.sounds[words.mask()].int(), uses)
        for model, hmm in zip(models, map(PairHMM, *hmms.to("cpu")), strict=True):
            model._keep(hmm, heard.cpu() / max(int(heard.sum()), 1))

    def _keep(self, hmm: PairHMM, frequencies: Tensor) -> None:
        """Mix in a little imagined data, so that a sound that training never met behaves like a rare one.

        In it all sounds are equally common. Half of a sound's matches are with itself, and half by chance.
        """
        even = torch.full_like(frequencies, 1 / N_SOUNDS)
        self.frequencies.copy_(frequencies.lerp(even, self.smoothing))
        by_chance = even.outer(self.frequencies)
        imagined = even.diag() / 2 + (by_chance + by_chance.T) / 4
        self.matches.copy_((1 - self.smoothing) * hmm.matches + self.smoothing * imagined)
        self.gaps.copy_(hmm.gaps.lerp(even, self.smoothing))
        self.transitions.copy_(hmm.transitions)


class BatchPHMM(BatchEM, PHMM):
    name = "batch_phmm"


class OnlinePHMM(OnlineEM, PHMM):
    name = "online_phmm"
