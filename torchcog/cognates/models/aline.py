"""ALINE (Kondrak 2000): local alignment by weighted articulatory features."""

import math

import torch
from torch import Tensor

from torchcog.cognates.data.sounds.articulation import articulatory_features
from torchcog.cognates.data.sounds.phones import N_PHONES
from torchcog.cognates.models.base import CognateModel
from torchcog.cognates.models.distances import DistanceFunction, downey_function, paired_distances
from torchcog.core.errors import check_number
from torchcog.core.settings import setting
from torchcog.dp import LocalScoring, Words, local_scores

# The weight of each feature that counts: between two vowels, and in any other pair.
SHARED_SALIENCES = {"syllabic": 5, "nasal": 10, "retroflex": 10}
VOWEL_SALIENCES = SHARED_SALIENCES | {"high": 5, "back": 5, "round": 5, "long": 1}
OTHER_SALIENCES = SHARED_SALIENCES | {"manner": 50, "place": 40, "voice": 10, "lateral": 10, "aspirated": 5}


class ALINE(CognateModel):
    """Local alignment of phones by their features, with Downey's distance. It needs no training.

    Its keyword arguments are the settings of `model=aline`. Tones are ignored.
    """

    name = "aline"
    reads_phones = True
    cpu_pairs_per_second = math.inf  # there is no GPU loop to gain from

    skip: float = setting(-10.0, "The score of leaving a sound out", low=-1000, high=0)
    substitution: float = setting(35.0, "The most that matching two sounds scores", low=1, high=1000)
    expansion: float = setting(45.0, "The most that matching one sound with two scores", low=-1000, high=1000)
    vowel_cost: float = setting(10.0, "Taken off a match for each side that is a vowel", low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("vowel_cost", self.vowel_cost, 0, (self.substitution - 1) / 2)

    def scoring(self, phones: Tensor) -> LocalScoring:
        """Return the scores for `dp.local_scores`, in which sound i is the phone `phones[i]`."""
        is_vowel = articulatory_features()["syllabic"][phones] > 0
        as_vowels = _differences(phones, VOWEL_SALIENCES)
        differences = as_vowels.where(is_vowel.outer(is_vowel), _differences(phones, OTHER_SALIENCES))
        vowel_costs = self.vowel_cost * is_vowel
        table = self.substitution - differences - (vowel_costs[:, None] + vowel_costs)
        return LocalScoring(table, self.skip, self.expansion / 2 - differences, vowel_costs)

    def forward(self, a: Words, b: Words) -> Tensor:
        """Return the distance [pair] of each word `a[i]` from `b[i]`. Both are in phones or ASJP classes."""
        return paired_distances(a, b, self.distance_function)

    def distance_function(self, words: Words) -> DistanceFunction:
        """Drop the tones, and tabulate the scores of only those phones that occur in the words."""
        words = words.checked(N_PHONES)
        is_tone = (articulatory_features()["place"] == 0).to(words.device)
        words = words.without(is_tone[words.sounds.int()])
        occurs = words.sounds.flatten().bincount(minlength=1) > 0  # [phone]
        occurs[0] = True  # the table needs a row even without words
        scoring = self.scoring(occurs.nonzero()[:, 0].cpu())
        renumbered = Words((occurs.cumsum(0) - 1).short()[words.sounds.int()], words.lengths.int())
        return downey_function(renumbered, lambda pairs: local_scores(pairs, scoring))


def _differences(phones: Tensor, saliences: dict[str, int]) -> Tensor:
    """Return the weighted sum [phone, phone] of the differences in these features."""
    values = torch.stack([articulatory_features()[name][phones] for name in saliences])  # [feature, phone]
    weights = torch.tensor(list(saliences.values()))
    return (weights[:, None, None] * (values[:, :, None] - values[:, None]).abs()).sum(0)
