"""List's (2012) sound classes, their prosodic contexts, and how readily one class turns into another."""

from functools import cache

import torch
from torch import Tensor

from torchcog.cognates.data.sounds import ipa
from torchcog.cognates.data.sounds.phones import LETTERS, N_PHONES
from torchcog.dp import GAP, Words

VOWELS, TONES = "AEIOUY", "123456"
# By rising sonority. Tones come last, so that they close a syllable.
_BY_SONORITY = "PTK!", "C", "BDSGH", "MN", "LR", "WJ", VOWELS, TONES
CLASSES = "".join(_BY_SONORITY)
FIRST_VOWEL, FIRST_TONE = CLASSES.index(VOWELS), CLASSES.index(TONES)

CONTEXTS = INITIAL, ASCENDING, DESCENDING, FINAL, OPENING_VOWEL, VOWEL, FINAL_VOWEL, TONE = range(8)
# How firmly a sound holds in each context: onsets are rarely lost, codas often.
GAP_WEIGHTS = 2.0, 1.75, 1.1, 0.8, 1.5, 1.3, 0.8, 1.0

# Common changes, from one class to another, and what each takes off the score of a match.
_CHANGES = {
    **dict.fromkeys(["PB", "BW", "TD", "TC", "KC", "KG", "CS", "DS", "GH"], 4),
    **dict.fromkeys(["BH", "SH", "GS", "LR"], 6),
    **dict.fromkeys(["GJ", "CJ", "SR", "MN"], 8),
    "WJ": 9,
}
_GLIDES_OF_VOWELS = "IJ", "YW", "UW"
_FULL_MATCH, _ANY_VOWELS, _ANY_TONES = 10.0, 4.0, 1.0


def class_scores() -> Tensor:
    """[class, class]. Two consonants score a full match less the cheapest chain of changes between them."""
    costs = torch.full((FIRST_VOWEL, FIRST_VOWEL), _FULL_MATCH).fill_diagonal_(0)
    for change, cost in _CHANGES.items():
        costs[*map(CLASSES.index, change)] = cost
    for via in range(len(costs)):
        costs = costs.minimum(costs[:, via, None] + costs[via])
    scores = torch.full((len(CLASSES), len(CLASSES)), -_FULL_MATCH)
    scores[:FIRST_VOWEL, :FIRST_VOWEL] = _FULL_MATCH - costs.minimum(costs.T)
    scores[FIRST_VOWEL:FIRST_TONE, FIRST_VOWEL:FIRST_TONE] = _ANY_VOWELS + torch.eye(len(VOWELS))
    scores[FIRST_TONE:, FIRST_TONE:] = _ANY_TONES + torch.eye(len(TONES))
    for vowel, glide in (map(CLASSES.index, pair) for pair in _GLIDES_OF_VOWELS):
        scores[vowel, glide] = scores[glide, vowel] = 0
    return scores


def symbol_scores(gap: float = -2.0, context_bonus: float = 0.3) -> Tensor:
    """The table for words `in_context`, with a last row and column for the gap."""
    matches = torch.kron(class_scores(), 1 + context_bonus * torch.eye(len(CONTEXTS)))
    table = torch.nn.functional.pad(matches, (0, 1, 0, 1))
    table[GAP, :GAP] = table[:GAP, GAP] = gap * torch.tensor(GAP_WEIGHTS).repeat(len(CLASSES))
    return table


def classes_of(phones: Tensor) -> Tensor:
    return _class_of_letter().to(phones.device)[(phones % len(LETTERS)).int()]


def in_context(phones: Words) -> Words:
    """Each phone as the symbol `class * len(CONTEXTS) + context`."""
    phones = phones.checked(N_PHONES)
    mask, classes = phones.mask(), classes_of(phones.sounds)
    sonority = classes.new_tensor([level for level, alike in enumerate(_BY_SONORITY) for _ in alike])[classes]
    is_tone = mask & (classes >= FIRST_TONE)
    is_sound, is_vowel = mask & ~is_tone, mask & ~is_tone & (classes >= FIRST_VOWEL)
    is_last = is_sound.cumsum(1, dtype=torch.int16) == is_sound.sum(1, keepdim=True)
    n_vowels = is_vowel.cumsum(1, dtype=torch.int16)
    rises = (sonority < sonority.roll(-1, 1)) & ~is_tone.roll(-1, 1)
    ascends = rises | is_tone.roll(1, 1) | (n_vowels == 0)

    contexts = torch.full_like(phones.sounds, DESCENDING).masked_fill_(ascends, ASCENDING)
    contexts.masked_fill_(is_last, FINAL)
    contexts[:, :1] = INITIAL
    contexts.masked_fill_(is_vowel, VOWEL).masked_fill_(is_vowel & is_last, FINAL_VOWEL)
    contexts.masked_fill_(is_vowel & (n_vowels == 1), OPENING_VOWEL)
    return Words((classes * len(CONTEXTS) + contexts.masked_fill_(is_tone, TONE)).short(), phones.lengths)


@cache
def _class_of_letter() -> Tensor:
    """linse has the classes. A letter that it lacks goes with the others of its ASJP class."""
    from linse.models import MODELS  # slow to import

    known, found = MODELS["sca"].converter, []
    for letter in LETTERS:
        spellings = letter, *ipa.SPELLINGS.get(ipa.classes(letter), "").split(), letter[0]
        found.append(CLASSES.index(next(known[spelling] for spelling in spellings if spelling in known)))
    return torch.tensor(found, dtype=torch.int32)
