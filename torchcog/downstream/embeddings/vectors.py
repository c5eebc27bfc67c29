"""A table of word vectors, which also estimates the vectors of words that it lacks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from torchcog.core.state import json_from_tensor, json_to_tensor
from torchcog.tagging.data.bigrams import Bigrams, normalised
from torchcog.tagging.data.corpus import Corpus

# An unknown word is compared with only this many of the commonest words, and only if both are this short.
MAX_COMPARED_WORDS = 30_000
MAX_COMPARED_LETTERS = 40
DIGIT = re.compile(r"\d")


def vector_key(word: str) -> str:
    """The key of a word's vector. It ignores case, normal form, digits' values and kinds of apostrophe."""
    return DIGIT.sub("0", normalised(word).lower().replace("’", "'"))


def keyed_bigrams(corpus: Corpus) -> Bigrams:
    """The vocabulary and the bigram counts of a text, with each word replaced by its `vector_key`."""
    return Bigrams.of(replace(corpus, words=list(map(vector_key, corpus.words))))


class WordVectors(nn.Module):
    """Vectors that training does not change.

    Attributes:
        words: A buffer with the JSON of `vocabulary`.
        table: A buffer [word, feature], which starts in half precision.
    """

    words: Tensor
    table: Tensor

    def __init__(self, vocabulary: list[str], table: np.ndarray) -> None:
        super().__init__()
        self.register_buffer("words", json_to_tensor(vocabulary))
        self.register_buffer("table", torch.from_numpy(np.asarray(table, np.float16)))

    @classmethod
    def empty(cls) -> Self:
        return cls([], np.empty((0, 0)))

    @property
    def vocabulary(self) -> list[str]:
        """The `vector_key` of each row's word, the commonest first."""
        return json_from_tensor(self.words)

    @property
    def width(self) -> int:
        return self.table.shape[1]

    def shallow_copy(self) -> Self:
        """A module that shares these tensors, but can be moved or converted without affecting this one."""
        copy = self.empty()
        copy.words = self.words
        copy.table = self.table
        return copy

    def look_up(self, words: Sequence[str]) -> Tensor:
        """The vectors [word, feature] of any words, in single precision and on the CPU.

        An unknown word gets the mean of the known ones that are one edit away, or zeros if there are none.
        That is the robust projection of Guo et al. (2015).
        """
        row_of = {key: row for row, key in enumerate(self.vocabulary)}
        if not row_of:
            return torch.zeros(len(words), self.width)
        pairs = []  # of an index in `words`, and a row that goes into that word's mean
        for index, key in enumerate(map(vector_key, words)):
            pairs += [(index, row) for row in ([row_of[key]] if key in row_of else self._rows_near(key))]
        indices, rows = np.array(pairs, int).reshape(-1, 2).T
        used_rows, columns = np.unique(rows, return_inverse=True)
        weights = 1 / np.bincount(indices)[indices]
        means = csr_array((weights, (indices, columns)), (len(words), len(used_rows)), np.float32)
        return torch.from_numpy(means @ self.table[used_rows].float().cpu().numpy())

    def _rows_near(self, key: str) -> list[int]:
        """The rows of the words that are one edit away, in ascending order."""
        return sorted({row for pattern in _edit_patterns(key) for row in self._pattern_rows.get(pattern, ())})

    @cached_property
    def _pattern_rows(self) -> dict[str, list[int]]:
        """For each of the `_edit_patterns` of the commonest words, the rows of the words that have it."""
        rows = defaultdict(list)
        for row, key in enumerate(self.vocabulary[:MAX_COMPARED_WORDS]):
            for pattern in _edit_patterns(key):
                rows[pattern].append(row)
        return rows


def _edit_patterns(word: str) -> Iterator[str]:
    """The word with a wildcard inserted at each position, and with one in place of each letter.

    Two words share a pattern if and only if they are at most one edit apart.
    """
    if len(word) <= MAX_COMPARED_LETTERS:
        yield from (f"{word[:i]}\n{word[i:]}" for i in range(len(word) + 1))
        yield from (f"{word[:i]}\n{word[i + 1 :]}" for i in range(len(word)))
