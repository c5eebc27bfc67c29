"""Words as the character CNN sees them."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.tagging.data.bigrams import normalised

MAX_LETTERS = 16  # of a longer word, the middle is left out
PADDING, UNKNOWN, N_RESERVED = 0, 1, 2
LETTER_KINDS = {"Lu": 1, "Lt": 1, "Ll": 2, "Lo": 2, "Lm": 2, "Mn": 2, "Mc": 2, "Nd": 3}
N_LETTER_KINDS, N_CASES = 4, 5


class Spellings(NamedTuple):
    letters: Tensor  # [word, position] places in the alphabet, after the reserved ones
    kinds: Tensor  # [word, position] capital, other letter, digit or anything else, from 1
    cases: Tensor  # [word]

    @classmethod
    def of(cls, words: Sequence[str], alphabet: str, device: torch.device) -> Self:
        short = "".join(_shortened(normalised(word)).ljust(MAX_LETTERS, "\n") for word in words)
        points, places = np.unique(np.frombuffer(short.encode("utf-32-le"), np.uint32), return_inverse=True)
        numbers = {letter: number for number, letter in enumerate(alphabet, N_RESERVED)}
        traits = np.array([_traits(chr(point), numbers) for point in points], np.int32)
        letters, kinds = traits[places].T.reshape(2, -1, MAX_LETTERS)
        return cls(*(torch.tensor(x, device=device) for x in (letters, kinds, list(map(_case, words)))))


def alphabet_of(words: Sequence[str]) -> str:
    """Letters that occur once stay unknown, so that the network learns what to do with such."""
    counts = Counter("".join(map(normalised, words)))
    return "".join(sorted(letter for letter, count in counts.items() if count > 1))


def _shortened(word: str) -> str:
    return word if len(word) <= MAX_LETTERS else word[: MAX_LETTERS // 2] + word[-MAX_LETTERS // 2 :]


def _traits(letter: str, numbers: dict[str, int]) -> tuple[int, int]:
    if letter == "\n":
        return PADDING, PADDING
    return numbers.get(letter, UNKNOWN), LETTER_KINDS.get(unicodedata.category(letter), N_LETTER_KINDS)


def _case(word: str) -> int:
    return [word.islower(), word.isupper(), word[0].istitle(), word != word.lower(), True].index(True)
