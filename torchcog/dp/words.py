"""Words as padded tensors, and the scores that align them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.dp.checks import (
    MAX_SCORE,
    all_below,
    all_between,
    check_integers,
    check_type,
    checked_number,
    checked_table,
    flattened,
)

GAP = -1
MAX_SOUNDS = torch.iinfo(torch.int16).max
MAKING_WORDS = "Words.pad(lists) or Words(sounds, lengths)"


@dataclass(frozen=True)
class Words:
    """Word `w` is `sounds[w, :lengths[w]]`: integers from 0. The padding after it may hold anything."""

    sounds: Tensor  # [word, position]
    lengths: Tensor  # [word]

    def __post_init__(self) -> None:
        for name, value in (("sounds", self.sounds), ("lengths", self.lengths)):
            check_type(name, value, Tensor, "tensors, or Words.pad(lists)")

    @classmethod
    def pad(cls, words: Sequence[Sequence[int]]) -> Self:
        """From a list of sounds for each word."""
        flat, lengths = flattened("words", words)
        is_small = all_below(torch.from_numpy(flat), MAX_SOUNDS)
        sounds = np.zeros((len(lengths), lengths.max(initial=0)), np.int16 if is_small else np.int64)
        sounds[np.arange(sounds.shape[1]) < lengths[:, None]] = flat
        return cls(torch.from_numpy(sounds), torch.from_numpy(lengths))

    @classmethod
    def join(cls, parts: Sequence["Words"]) -> Self:
        """The words of all parts, one after the other."""
        if not len(parts):
            return cls.pad([])
        for part in parts:
            check_words(part, "each part")
        width = max(part.width for part in parts)
        sounds = [torch.nn.functional.pad(part.sounds, (0, width - part.width)) for part in parts]
        return cls(torch.cat(sounds), torch.cat([part.lengths for part in parts]))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: Tensor | slice) -> Self:
        return type(self)(self.sounds[index], self.lengths[index])

    @property
    def width(self) -> int:
        return self.sounds.shape[1]

    @property
    def device(self) -> torch.device:
        return self.sounds.device

    def to(self, device: torch.device | str) -> Self:
        return type(self)(self.sounds.to(device), self.lengths.to(device))

    def mask(self) -> Tensor:
        """Which positions hold a sound."""
        return torch.arange(self.width, device=self.device) < self.lengths.to(self.device)[:, None]

    def without(self, dropped: Tensor) -> Self:
        """The words with the sounds at these positions [word, position] taken out."""
        kept = self.mask() & ~dropped
        return type(self)(self.sounds.gather(1, (~kept).byte().argsort(stable=True)), kept.sum(1))

    def checked(self, n_sounds: int = MAX_SOUNDS) -> Self:
        """The words as the inner loops take them, with sounds below `n_sounds`."""
        check_words(self)
        sounds = self.sounds
        n_sounds = min(n_sounds, MAX_SOUNDS)
        if not all_below(sounds, n_sounds):
            sounds = sounds * self.mask()
            if not all_below(sounds, n_sounds):
                raise ValueError(
                    f"sounds must be from 0 to {n_sounds - 1}; number them from 0, as they are scored"
                )
        if self.width == 0:
            sounds = sounds.new_zeros(len(sounds), 1)
        return type(self)(sounds.short().contiguous(), self.lengths.to(self.device, torch.int32).contiguous())


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pair `p` is the words `indices[p, 0]` and `indices[p, 1]`. A word can be in many pairs."""

    words: Words
    indices: Tensor  # [pair, 2]

    def __post_init__(self) -> None:
        check_type("words", self.words, Words, MAKING_WORDS)
        check_type("indices", self.indices, Tensor, "a tensor [pair, 2], or Pairs.of(a, b)")

    @staticmethod
    def of(a: Words, b: Words) -> "Pairs":
        """Word `a[p]` with word `b[p]`."""
        check_sides(a, b)
        return Pairs(Words.join([a, b]), torch.arange(2 * len(a), device=a.device).view(2, len(a)).T)

    @staticmethod
    def with_themselves(words: Words) -> "Pairs":
        check_words(words)
        return Pairs(words, torch.arange(len(words), device=words.device)[:, None].expand(-1, 2))

    def __len__(self) -> int:
        return len(self.indices)

    def checked(self, n_sounds: int, device: torch.device) -> "Pairs":
        """The pairs as the inner loops take them."""
        indices = self.indices
        check_integers("indices", indices)
        if indices.shape[1:] != (2,) or not all_below(indices, len(self.words)):
            raise ValueError("indices must have the shape [pair, 2] and refer to words that exist")
        return Pairs(self.words.checked(n_sounds).to(device), indices.to(device, torch.int32).contiguous())


class Scoring(NamedTuple):
    """Aligning sound x with y scores `table[x, y]`; a gap of n sounds `gap_open + (n - 1) * gap_extend`."""

    table: Tensor
    gap_open: float
    gap_extend: float

    @classmethod
    def unit_cost(cls, n_sounds: int) -> "Scoring":
        """Under these scores, an alignment scores minus its number of edits."""
        return cls(torch.eye(n_sounds).sub_(1), -1.0, -1.0)

    def checked(self, device: torch.device) -> "Scoring":
        """The scores as the inner loops take them."""
        table = checked_table(self.table, device)
        gap_open = checked_number("gap_open", self.gap_open)
        gap_extend = checked_number("gap_extend", self.gap_extend)
        # Otherwise two short gaps in a row would beat one long gap, and the recurrence would split them.
        if not -MAX_SCORE <= gap_open <= gap_extend <= MAX_SCORE:
            raise ValueError(
                f"gap scores must be finite, within ±{MAX_SCORE:g}, with gap_open at most gap_extend"
            )
        return Scoring(table, gap_open, gap_extend)


def check_words(words: Words, name: str = "words") -> None:
    """Check everything but the range of the sounds."""
    check_type(name, words, Words, MAKING_WORDS)
    check_integers("sounds", words.sounds)
    check_integers("lengths", words.lengths)
    if words.sounds.ndim != 2 or words.lengths.shape != words.sounds.shape[:1]:
        raise ValueError("sounds must have the shape [word, position] and lengths the shape [word]")
    if not all_between(words.lengths, 0, words.width):
        raise ValueError(f"lengths must be from 0 to the padded width, {words.width}")


def check_sides(a: Words, b: Words) -> None:
    check_words(a, "a")
    check_words(b, "b")
    if len(a) != len(b) or a.device != b.device:
        raise ValueError("a and b must hold the same number of words, on the same device")


def check_pairs(pairs: Pairs) -> None:
    check_type("pairs", pairs, Pairs, "Pairs.of(a, b) or Pairs(words, indices)")
    check_words(pairs.words)


def check_scoring(scoring: Scoring) -> None:
    """Enough to count the table's sounds. `Scoring.checked` does the rest."""
    check_type("scoring", scoring, Scoring, "Scoring(table, gap_open, gap_extend)")
    check_type("the table of scores", scoring.table, Tensor, "torch.as_tensor")
    if scoring.table.ndim != 2 or not len(scoring.table):
        raise ValueError("the table of scores must be square and not empty: [sound, sound]")


def checked_groups(groups: Tensor | None, words: Words) -> Tensor:
    """Each word's group, on the words' device. None puts all words in group 0."""
    if groups is None:
        return torch.zeros_like(words.lengths)
    check_integers("groups", groups)
    if groups.shape != words.lengths.shape:
        raise ValueError("groups must hold one integer per word")
    return groups.to(words.device)


def group_keys(groups: Tensor, width: int) -> Tensor:
    """Sort keys in the order of `groups`, far enough apart to add a length of up to `width` to each."""
    if not all_between(groups, -(2**31), 2**31):  # the product would overflow
        groups = groups.unique(return_inverse=True)[1]
    return groups.long() * (width + 1)
