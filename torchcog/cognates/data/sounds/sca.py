"""List's (2012) sound classes, their prosodic contexts, and how readily one class turns into another.

These are the classes of SCA (sound-class-based alignment). A *symbol* is a class in a context, and has the
number `class * len(CONTEXTS) + context`, where `class` is an index into `CLASSES`.
"""

from functools import cache

import torch
from torch import Tensor

from torchcog.cognates.data.sounds import ipa
from torchcog.cognates.data.sounds.phones import LETTERS, N_PHONES
from torchcog.dp import GAP, Words

VOWELS = "AEIOUY"
TONES = "123456"
# By rising sonority. Tones come last, so that they close a syllable.
_BY_SONORITY = "PTK!", "C", "BDSGH", "MN", "LR", "WJ", VOWELS, TONES
CLASSES = "".join(_BY_SONORITY)
FIRST_VOWEL = CLASSES.index(VOWELS)
FIRST_TONE = CLASSES.index(TONES)

# A consonant is the word's first sound, in an onset, in a coda, or its last sound. A vowel is the word's
# first vowel, a later one, or its last sound.
CONTEXTS = INITIAL, ASCENDING, DESCENDING, FINAL, OPENING_VOWEL, VOWEL, FINAL_VOWEL, TONE = range(8)
# [context] What the cost of a gap is multiplied by: onsets are rarely lost, codas often.
GAP_WEIGHTS = 2.0, 1.75, 1.1, 0.8, 1.5, 1.3, 0.8, 1.0

# Common changes, from one class to another, and what each takes off the score of a match.
_CHANGES = {
    **dict.fromkeys(["PB", "BW", "TD", "TC", "KC", "KG", "CS", "DS", "GH"], 4),
    **dict.fromkeys(["BH", "SH", "GS", "LR"], 6),
    **dict.fromkeys(["GJ", "CJ", "SR", "MN"], 8),
    "WJ": 9,
}
_GLIDES_OF_VOWELS = "IJ", "YW", "UW"  # these pairs score 0
_FULL_MATCH = 10.0
_ANY_VOWELS = 4.0  # the score of two vowels; equal ones get 1 more
_ANY_TONES = 1.0  # likewise


def class_scores() -> Tensor:
    """[class, class] The symmetric scores of aligning two classes.

    Two consonants score a full match less the cheapest chain of changes between them, but at least 0.
    """
    costs = torch.full((FIRST_VOWEL, FIRST_VOWEL), _FULL_MATCH).fill_diagonal_(0)
    for change, cost in _CHANGES.items():
        costs[*map(CLASSES.index, change)] = cost
    for via in range(len(costs)):  # Floyd-Warshall
        costs = costs.minimum(costs[:, via, None] + costs[via])
    scores = torch.full((len(CLASSES), len(CLASSES)), -_FULL_MATCH)
    scores[:FIRST_VOWEL, :FIRST_VOWEL] = _FULL_MATCH - costs.minimum(costs.T)
    scores[FIRST_VOWEL:FIRST_TONE, FIRST_VOWEL:FIRST_TONE] = _ANY_VOWELS + torch.eye(len(VOWELS))
    scores[FIRST_TONE:, FIRST_TONE:] = _ANY_TONES + torch.eye(len(TONES))
    for vowel, glide in (map(CLASSES.index, pair) for pair in _GLIDES_OF_VOWELS):
        scores[vowel, glide] = scores[glide, vowel] = 0
    return scores


def symbol_scores(gap: float = -2.0, context_bonus: float = 0.3) -> Tensor:
    """[symbol + 1, symbol + 1] The scores of aligning two symbols, with a last row and column for the gap.

    The score of two classes grows by the share `context_bonus` if their contexts are the same. A gap scores
    `gap` times the weight of the context.
    """
    matches = torch.kron(class_scores(), 1 + context_bonus * torch.eye(len(CONTEXTS)))
    table = torch.nn.functional.pad(matches, (0, 1, 0, 1))
    table[GAP, :GAP] = table[:GAP, GAP] = gap * torch.tensor(GAP_WEIGHTS).repeat(len(CLASSES))
    return table


def classes_of(phones: Tensor) -> Tensor:
    """The class of each phone, in a tensor of the same shape."""
    return _class_of_letter().to(phones.device)[(phones % len(LETTERS)).int()]


def in_context(phones: Words) -> Words:
    """The same words with each phone replaced by its symbol. All tensors here are [word, position]."""
    phones = phones.checked(N_PHONES)
    classes = classes_of(phones.sounds)
    sonority = classes.new_tensor([level for level, names in enumerate(_BY_SONORITY) for _ in names])[classes]
    is_phone = phones.mask()
    is_tone = is_phone & (classes >= FIRST_TONE)
    is_sound = is_phone & ~is_tone
    is_vowel = is_sound & (classes >= FIRST_VOWEL)
    is_last = is_sound.cumsum(1, dtype=torch.int16) == is_sound.sum(1, keepdim=True)
    n_vowels_so_far = is_vowel.cumsum(1, dtype=torch.int16)
    sonority_rises = (sonority < sonority.roll(-1, 1)) & ~is_tone.roll(-1, 1)
    is_onset = sonority_rises | is_tone.roll(1, 1) | (n_vowels_so_far == 0)

    # Each rule overrides those before it.
    contexts = torch.full_like(phones.sounds, DESCENDING)
    contexts.masked_fill_(is_onset, ASCENDING)
    contexts.masked_fill_(is_last, FINAL)
    contexts[:, :1] = INITIAL
    contexts.masked_fill_(is_vowel, VOWEL)
    contexts.masked_fill_(is_vowel & is_last, FINAL_VOWEL)
    contexts.masked_fill_(is_vowel & (n_vowels_so_far == 1), OPENING_VOWEL)
    contexts.masked_fill_(is_tone, TONE)
    return Words((classes * len(CONTEXTS) + contexts).short(), phones.lengths)


@cache
def _class_of_letter() -> Tensor:
    """[letter] Its class in the linse package. A letter that linse lacks goes by its ASJP class."""
    from linse.models import MODELS  # slow to import

    class_of = MODELS["sca"].converter
    classes = []
    for letter in LETTERS:
        spellings = letter, *ipa.SPELLINGS.get(ipa.classes(letter), "").split(), letter[0]
        classes.append(next(class_of[spelling] for spelling in spellings if spelling in class_of))
    return torch.tensor([CLASSES.index(name) for name in classes], dtype=torch.int32)
