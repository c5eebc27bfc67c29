"""Words as the name tagger's character CNN sees them."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.tagging.data.bigrams import normalised

MAX_LETTERS = 16  # of a longer word, the middle is left out
# Letters are numbered after the two reserved numbers.
PADDING = 0
UNKNOWN = 1
N_RESERVED = 2
# By Unicode category: 1 is a capital, 2 another letter and 3 a digit. Anything else is 4.
LETTER_KINDS = {"Lu": 1, "Lt": 1, "Ll": 2, "Lo": 2, "Lm": 2, "Mn": 2, "Mc": 2, "Nd": 3}
N_LETTER_KINDS = 4
N_CASES = 5


class Spellings(NamedTuple):
    """The letters of words, padded to `MAX_LETTERS` positions."""

    letters: Tensor  # [word, position] an index in the alphabet plus N_RESERVED, or UNKNOWN, or PADDING
    kinds: Tensor  # [word, position] as in LETTER_KINDS, or PADDING
    cases: Tensor  # [word] as `_case_of` numbers them

    @classmethod
    def of(cls, words: Sequence[str], alphabet: str, device: torch.device) -> Self:
        """Encode the words. Each distinct character is looked up only once."""
        padded = "".join(_shortened(normalised(word)).ljust(MAX_LETTERS, "\n") for word in words)
        points, indices = np.unique(np.frombuffer(padded.encode("utf-32-le"), np.uint32), return_inverse=True)
        numbers = {letter: number for number, letter in enumerate(alphabet, N_RESERVED)}
        codes = np.array([_number_and_kind(chr(point), numbers) for point in points], np.int32)
        letters, kinds = torch.tensor(codes[indices].T.reshape(2, -1, MAX_LETTERS), device=device)
        return cls(letters, kinds, torch.tensor(list(map(_case_of, words)), device=device))


def alphabet_of(words: Sequence[str]) -> str:
    """The letters that occur twice or more. The rest stay unknown, so that training meets unknown ones."""
    counts = Counter("".join(map(normalised, words)))
    return "".join(sorted(letter for letter, count in counts.items() if count > 1))


def _shortened(word: str) -> str:
    return word if len(word) <= MAX_LETTERS else word[: MAX_LETTERS // 2] + word[-MAX_LETTERS // 2 :]


def _number_and_kind(letter: str, numbers: dict[str, int]) -> tuple[int, int]:
    """A character's entries in `Spellings.letters` and `Spellings.kinds`. A line break stands for padding."""
    if letter == "\n":
        return PADDING, PADDING
    return numbers.get(letter, UNKNOWN), LETTER_KINDS.get(unicodedata.category(letter), N_LETTER_KINDS)


def _case_of(word: str) -> int:
    """The first that fits of: 0 lower case, 1 upper case, 2 capitalised, 3 mixed case, 4 without case."""
    return [word.islower(), word.isupper(), word[0].istitle(), word != word.lower(), True].index(True)
