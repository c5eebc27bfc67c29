"""Words as padded tensors, pairs of them, and the checks of both."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from torchcog.dp.checks import all_below, all_between, check_integers, check_padded, check_type, flattened

GAP = -1  # stands for a gap in an alignment
MAX_SOUNDS = torch.iinfo(torch.int16).max
HOW_TO_MAKE_WORDS = "Words.pad(lists) or Words(sounds, lengths)"

WordArrays = tuple[np.ndarray, np.ndarray]  # sounds [word, position] and lengths [word]


@dataclass(frozen=True)
class Words:
    """A batch of words, in which word `w` is `sounds[w, :lengths[w]]`.

    Attributes:
        sounds: Integers [word, position], from 0 to 32,766. The padding after a word may hold anything.
        lengths: Integers [word], from 0 to the padded width.
    """

    sounds: Tensor
    lengths: Tensor

    def __post_init__(self) -> None:
        check_type("sounds", self.sounds, Tensor, "tensors, or Words.pad(lists)")
        check_type("lengths", self.lengths, Tensor, "tensors, or Words.pad(lists)")

    @classmethod
    def pad(cls, words: Sequence[Sequence[int]]) -> Self:
        """Make a batch from lists.

        Args:
            words: A list of sounds for each word.

        Returns:
            The words on the CPU, padded with 0 to the length of the longest.
        """
        flat, lengths = flattened("words", words)
        is_small = all_below(torch.from_numpy(flat), MAX_SOUNDS)
        sounds = np.zeros((len(lengths), lengths.max(initial=0)), np.int16 if is_small else np.int64)
        sounds[np.arange(sounds.shape[1]) < lengths[:, None]] = flat
        return cls(torch.from_numpy(sounds), torch.from_numpy(lengths))

    @classmethod
    def join(cls, parts: Sequence["Words"]) -> Self:
        """Concatenate batches.

        Args:
            parts: Batches of any widths, on one device.

        Returns:
            The words of all parts in order, padded to the greatest width.
        """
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
        """Select words by a slice, a tensor of indices or a mask [word]."""
        return type(self)(self.sounds[index], self.lengths[index])

    @property
    def width(self) -> int:
        """The number of positions, padding included."""
        return self.sounds.shape[1]

    @property
    def device(self) -> torch.device:
        """The device of the sounds, which chooses the inner loops."""
        return self.sounds.device

    def to(self, device: torch.device | str) -> Self:
        """Return the same words on `device`."""
        return type(self)(self.sounds.to(device), self.lengths.to(device))

    def arrays(self) -> WordArrays:
        """Return the sounds and the lengths of words on the CPU as NumPy arrays, without copying them."""
        return self.sounds.numpy(), self.lengths.numpy()

    def mask(self) -> Tensor:
        """Return booleans [word, position] that are true at sounds and false in the padding."""
        return torch.arange(self.width, device=self.device) < self.lengths.to(self.device)[:, None]

    def without(self, dropped: Tensor) -> Self:
        """Remove sounds from the words.

        Args:
            dropped: Booleans [word, position] that are true at the sounds to remove.

        Returns:
            The shortened words, padded to the same width.
        """
        kept = self.mask() & ~dropped
        return type(self)(self.sounds.gather(1, (~kept).byte().argsort(stable=True)), kept.sum(1))

    def checked(self, n_sounds: int = MAX_SOUNDS) -> Self:
        """Check that every sound is below `n_sounds`, and return the words as the inner loops take them.

        The sounds are then int16 and in range even in the padding, the lengths int32, and the width above 0.
        """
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
    """Pairs of words, given as indices so that a word can be in many pairs without being copied.

    Attributes:
        words: The words that the pairs are made of.
        indices: Integers [pair, 2], the index in `words` of each pair's first and second word.
    """

    words: Words
    indices: Tensor

    def __post_init__(self) -> None:
        check_type("words", self.words, Words, HOW_TO_MAKE_WORDS)
        check_type("indices", self.indices, Tensor, "a tensor [pair, 2], or Pairs.of(a, b)")

    @staticmethod
    def of(a: Words, b: Words) -> "Pairs":
        """Pair two batches word by word.

        Args:
            a: The first word of each pair.
            b: The second word of each pair, on the same device.

        Returns:
            The pairs, of which pair `p` is `a[p]` with `b[p]`.
        """
        check_sides(a, b)
        return Pairs(Words.join([a, b]), torch.arange(2 * len(a), device=a.device).view(2, len(a)).T)

    @staticmethod
    def with_themselves(words: Words) -> "Pairs":
        """Return a pair for each of the `words`, with that word on both sides."""
        check_words(words)
        return Pairs(words, torch.arange(len(words), device=words.device)[:, None].expand(-1, 2))

    def __len__(self) -> int:
        return len(self.indices)

    def checked(self, n_sounds: int, device: torch.device) -> "Pairs":
        """Check the indices and that every sound is below `n_sounds`, and return the pairs on `device`."""
        indices = self.indices
        check_integers("indices", indices)
        if indices.shape[1:] != (2,) or not all_below(indices, len(self.words)):
            raise ValueError("indices must have the shape [pair, 2] and refer to words that exist")
        return Pairs(self.words.checked(n_sounds).to(device), indices.to(device, torch.int32).contiguous())


def check_words(words: Words, name: str = "words") -> None:
    """Check everything but the range of the sounds."""
    check_type(name, words, Words, HOW_TO_MAKE_WORDS)
    check_padded("sounds", words.sounds, words.lengths, "word", min_length=0)


def check_sides(a: Words, b: Words) -> None:
    """Require two batches that can be paired word by word."""
    check_words(a, "a")
    check_words(b, "b")
    if len(a) != len(b) or a.device != b.device:
        raise ValueError("a and b must hold the same number of words, on the same device")


def check_pairs(pairs: Pairs) -> None:
    check_type("pairs", pairs, Pairs, "Pairs.of(a, b) or Pairs(words, indices)")
    check_words(pairs.words)


def checked_groups(groups: Tensor | None, words: Words) -> Tensor:
    """Return each word's group [word] on the words' device. None puts all words in group 0."""
    if groups is None:
        return torch.zeros_like(words.lengths)
    check_integers("groups", groups)
    if groups.shape != words.lengths.shape:
        raise ValueError("groups must hold one integer per word")
    return groups.to(words.device)


def group_keys(groups: Tensor, width: int) -> Tensor:
    """Return sort keys [word] in the order of `groups`, spaced for adding a length of up to `width`."""
    if not all_between(groups, -(2**31), 2**31):  # the product would overflow
        groups = groups.unique(return_inverse=True)[1]
    return groups.long() * (width + 1)
