"""A table of word vectors, which also has an answer for words that it lacks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from torchcog.core.checkpoint import words_from_tensor, words_to_tensor
from torchcog.tagging.data.bigrams import Bigrams, normalised
from torchcog.tagging.data.corpus import Corpus

MAX_MODELS, MAX_LETTERS = 30_000, 40  # of the known words that an unknown one is compared with
DIGIT = re.compile(r"\d")


def key_of(word: str) -> str:
    """Words that differ only in case, normal form, digits or the kind of apostrophe share a vector."""
    return DIGIT.sub("0", normalised(word).lower().replace("’", "'"))


def keyed_bigrams(corpus: Corpus) -> Bigrams:
    return Bigrams.of(replace(corpus, words=list(map(key_of, corpus.words))))


@dataclass(frozen=True, eq=False)
class Vectors:
    words: list[str]  # keys, the commonest first
    table: np.ndarray  # [word, feature] in half precision, as it is stored

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", np.asarray(self.table, np.float16))

    @classmethod
    def none(cls) -> Self:
        return cls([], np.empty((0, 0)))

    @property
    def width(self) -> int:
        return self.table.shape[1]

    def of(self, words: Sequence[str]) -> Tensor:
        """[word, feature] An unknown word gets the mean of the known ones that are one edit away, or 0.

        That is the robust projection of Guo et al. (2015).
        """
        if not self.words:
            return torch.zeros(len(words), self.width)
        place = {word: index for index, word in enumerate(self.words)}
        keys = list(map(key_of, words))
        pairs = {(row, place[key]) for row, key in enumerate(keys) if key in place}
        unknown = ((row, key) for row, key in enumerate(keys) if key not in place)
        pairs |= {(row, x) for row, key in unknown for p in _patterns(key) for x in self._alike.get(p, ())}
        rows, columns = np.array(sorted(pairs), int).reshape(-1, 2).T
        used, columns = np.unique(columns, return_inverse=True)
        shares = csr_array((1 / np.bincount(rows)[rows], (rows, columns)), (len(keys), len(used)), np.float32)
        return torch.from_numpy(shares @ self.table[used].astype(np.float32))

    @cached_property
    def _alike(self) -> dict[str, list[int]]:
        alike = defaultdict(list)
        for index, word in enumerate(self.words[:MAX_MODELS]):
            for pattern in _patterns(word):
                alike[pattern].append(index)
        return alike

    def to_tensors(self) -> dict[str, Tensor]:
        return {"words": words_to_tensor(self.words), "table": torch.from_numpy(self.table)}

    @classmethod
    def from_tensors(cls, tensors: dict[str, Tensor]) -> Self:
        return cls(words_from_tensor(tensors["words"]), tensors["table"].numpy())


def _patterns(word: str) -> Iterator[str]:
    """Two words share one of these if and only if they are at most one edit apart."""
    if len(word) <= MAX_LETTERS:
        yield from (f"{word[:i]}\n{word[i:]}" for i in range(len(word) + 1))
        yield from (f"{word[:i]}\n{word[i + 1 :]}" for i in range(len(word)))
