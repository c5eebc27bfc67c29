"""ALINE (Kondrak 2000): local alignment by weighted articulatory features."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from torchcog.cognates.data.sounds.features import features
from torchcog.cognates.data.sounds.phones import N_PHONES
from torchcog.cognates.models.base import ListingModel
from torchcog.cognates.models.distances import downey_measure
from torchcog.core.errors import check_number
from torchcog.core.settings import setting
from torchcog.dp import LocalScoring, Words, local_scores

# The salience of each feature that counts: between two vowels, and in any other pair.
_ALWAYS = {"syllabic": 5, "nasal": 10, "retroflex": 10}
VOWEL_SALIENCES = _ALWAYS | {"high": 5, "back": 5, "round": 5, "long": 1}
CONSONANT_SALIENCES = _ALWAYS | {"manner": 50, "place": 40, "voice": 10, "lateral": 10, "aspirated": 5}


class ALINE(ListingModel):
    name = "aline"
    learns, reads_phones = False, True
    cpu_pairs_per_second = math.inf  # there is no GPU loop to gain from

    skip: float = setting(-10.0, "The score of leaving a sound out", low=-1000, high=0)
    substitution: float = setting(35.0, "The most that matching two sounds scores", low=1, high=1000)
    expansion: float = setting(45.0, "The most that matching one sound with two scores", low=-1000, high=1000)
    vowel_cost: float = setting(10.0, "Taken off a match for each side that is a vowel", low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("vowel_cost", self.vowel_cost, 0, (self.substitution - 1) / 2)

    def scoring(self, phones: Tensor) -> LocalScoring:
        """The scores among these phones."""
        values = {name: column[phones] for name, column in features().items()}
        apart = {name: (column[:, None] - column).abs() for name, column in values.items()}
        of_vowels, of_others = (
            torch.stack([salience * apart[name] for name, salience in saliences.items()]).sum(0)
            for saliences in (VOWEL_SALIENCES, CONSONANT_SALIENCES)
        )
        is_vowel = values["syllabic"] > 0
        differences, costs = of_vowels.where(is_vowel.outer(is_vowel), of_others), self.vowel_cost * is_vowel
        table = self.substitution - differences - (costs[:, None] + costs)
        return LocalScoring(table, self.skip, self.expansion / 2 - differences, costs)

    def measure(self, words: Words) -> Callable[[Tensor], Tensor]:
        words = words.checked(N_PHONES)
        is_tone = (features()["place"] == 0).to(words.device)
        words = words.without(is_tone[words.sounds.int()])
        heard = words.sounds.flatten().bincount(minlength=1) > 0
        heard[0] = True  # the table needs a row even without words
        scoring = self.scoring(heard.nonzero()[:, 0].cpu())
        renumbered = Words((heard.cumsum(0) - 1).short()[words.sounds.int()], words.lengths.int())
        return downey_measure(renumbered, lambda pairs: local_scores(pairs, scoring))
