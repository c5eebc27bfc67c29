"""The pair HMM of Mackay and Kondrak (2005), as in Rama et al. (2017), section 3.2."""

import math
from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor

from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.models.base import untrained_buffer
from torchcog.cognates.models.distances import DistanceFunction, paired_distances, sigmoid_distance
from torchcog.cognates.models.em import BatchEM, EMModel, EMPlan, OnlineEM, run_em
from torchcog.core.settings import setting
from torchcog.dp import PairHMM, Pairs, Words, pair_hmm
from torchcog.dp.schedule import PassSchedule

N_SOUNDS = len(ALPHABET)


class PHMM(EMModel):
    """The distance is 1 - sigmoid(log odds of the best alignment against two unrelated words + logit(prior)).

    Attributes:
        matches: [sound, sound] The probability that the match state emits these two sounds.
        gaps: [sound] The probability that a gap state emits the sound.
        transitions: [state, next state] As in `dp.PairHMM`.
        frequencies: [sound] Each sound's share of the training words, by which unrelated words are emitted.
    """

    cpu_training_rate = 5e6

    separate_start: bool = setting(False, "Whether the begin state has transitions of its own")
    # The default is the share of probable cognates among the synonyms within ASJP 17's families.
    prior: float = setting(
        0.13,
        "The prior probability that two words for a concept are cognate; the paper has 0.5",
        low=1e-6,
        high=1 - 1e-6,
        needs_training=False,
    )
    smoothing: float = setting(
        0.01, "The weight of a prior in the emissions, for sounds that training lacks", low=1e-4, high=0.5
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.matches = untrained_buffer(N_SOUNDS, N_SOUNDS)
        self.gaps = untrained_buffer(N_SOUNDS)
        self.transitions = untrained_buffer(3, 4)
        self.frequencies = untrained_buffer(N_SOUNDS)

    @property
    def hmm(self) -> PairHMM:
        """The trained probabilities, for the functions of `dp.pair_hmm`. Sounds follow `ALPHABET`."""
        self.check_trained()
        return PairHMM(self.matches, self.gaps, self.transitions)

    def forward(self, a: Words, b: Words) -> Tensor:
        """Return the distance [pair] of each word `a[i]` from `b[i]`. Both are in ASJP classes."""
        return paired_distances(a, b, self.distance_function)

    def distance_function(self, words: Words) -> DistanceFunction:
        """Tabulate the null model for these words, and return the function that scores pairs against it.

        The null model is the paper's equation 2. Its log probability has a term for the sounds of each word,
        and one for the two words' total length.
        """
        hmm = self.hmm
        words = words.checked(N_SOUNDS)
        log_frequencies = self.frequencies.double().log().to(words.device)
        sound_terms = (log_frequencies[words.sounds.int()] * words.mask()).sum(1).float()  # [word]
        total_lengths = torch.arange(2 * words.width + 1, dtype=torch.float64, device=words.device)
        end_probabilities = 1 / (total_lengths / 2 + 1)
        length_terms = (2 * end_probabilities.log() + total_lengths.xlogy(1 - end_probabilities)).float()
        prior_logit = math.log(self.prior / (1 - self.prior))

        def distances(indices: Tensor) -> Tensor:
            a, b = indices.to(words.device).T
            lengths = words.lengths.index_select(0, a) + words.lengths.index_select(0, b)
            sounds = sound_terms.index_select(0, a) + sound_terms.index_select(0, b)
            null_scores = length_terms.index_select(0, lengths) + sounds
            log_odds = pair_hmm.viterbi_scores(Pairs(words, indices), hmm) - null_scores
            return sigmoid_distance(log_odds.add_(prior_logit))

        return distances

    @classmethod
    def train_runs(cls, models: Sequence[Self], pairs: Pairs, plans: Sequence[EMPlan]) -> None:
        """Run Baum-Welch for each model, starting from uniform emissions."""
        words, indices = pairs.words, pairs.indices
        uniform = PairHMM.uniform(N_SOUNDS).to(words.device)
        hmms = PairHMM(*(torch.stack([table] * len(models)) for table in uniform))  # [run, ...]
        separate_start = torch.tensor([model.separate_start for model in models])

        def one_pass(runs: list[int], schedule: PassSchedule) -> Tensor:
            before = PairHMM(*(tables[runs] for tables in hmms))
            after, mean_scores = pair_hmm.em_pass(words, schedule, before, separate_start[runs])
            for tables, updated in zip(hmms, after, strict=True):
                tables[runs] = updated
            return mean_scores

        # The model is symmetric, and the kernel wastes less work on pairs whose longer word comes first.
        a_lengths, b_lengths = words.lengths[indices].T
        run_em(indices.where((a_lengths >= b_lengths)[:, None], indices.flip(1)), plans, one_pass)

        # Each sound of a word counts once for every pair that the word is in.
        n_uses = indices.flatten().bincount(minlength=len(words)).repeat_interleave(words.lengths)
        counts = n_uses.new_zeros(N_SOUNDS).index_add_(0, words.sounds[words.mask()].int(), n_uses)
        for model, *tables in zip(models, *hmms.to("cpu"), strict=True):
            model._store_smoothed(PairHMM(*tables), counts.cpu() / max(int(counts.sum()), 1))

    def _store_smoothed(self, hmm: PairHMM, frequencies: Tensor) -> None:
        """Store a result with some imagined data, so that a sound that training never met acts as a rare one.

        In that data all sounds are equally common. A sound is matched with itself half of the time, and
        otherwise with a random sound.
        """
        uniform = torch.full_like(frequencies, 1 / N_SOUNDS)
        frequencies = frequencies.lerp(uniform, self.smoothing)
        random_matches = uniform.outer(frequencies)
        imagined_matches = uniform.diag() / 2 + (random_matches + random_matches.T) / 4
        self.matches.copy_((1 - self.smoothing) * hmm.matches + self.smoothing * imagined_matches)
        self.gaps.copy_(hmm.gaps.lerp(uniform, self.smoothing))
        self.transitions.copy_(hmm.transitions)
        self.frequencies.copy_(frequencies)


class BatchPHMM(BatchEM, PHMM):
    """A pair HMM that is updated after each whole pass over the probable cognates.

    Its keyword arguments are the settings of `model=batch_phmm`, and `hmm` holds what it has learned.
    """

    name = "batch_phmm"


class OnlinePHMM(OnlineEM, PHMM):
    """A pair HMM that is updated after every `m` probable cognates.

    Its keyword arguments are the settings of `model=online_phmm`, and `hmm` holds what it has learned.
    """

    name = "online_phmm"
