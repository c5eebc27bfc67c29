"""Bigram counts of words, clusters or tags. A table's last row and column are the sentence boundary."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array
from torch import Tensor

from torchcog.core.numbering import number
from torchcog.dp import HMM, Sequences
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import CAPITALISED, PLAIN, shape_of

# For the words after each word, and then for those before it: the arrays of a CSR matrix, which are the start
# of each word's entries, and the neighbour and the count of each entry.
NeighbourLists = tuple[tuple[np.ndarray, np.ndarray, np.ndarray], ...]


def normalised(word: str) -> str:
    """The word in the Unicode normal form in which vocabularies hold it."""
    return unicodedata.normalize("NFC", word)


@dataclass(frozen=True, eq=False)
class Bigrams:
    """A text as the clusterers see it: its vocabulary, and how often each word follows each other."""

    corpus: Corpus
    words: list[str]  # the vocabulary, commonest word first
    word_indices: np.ndarray  # [word of the corpus] its index in `words`
    counts: np.ndarray  # [word] its tokens
    table: csr_array  # [word + 1, next word + 1] bigram counts

    @classmethod
    def of(cls, corpus: Corpus, rare: int = 0) -> Self:
        """Count a corpus. A word seen up to `rare` times becomes its shape, unless it is all letters."""
        corpus_counts = corpus.word_counts()
        words, indices = number(list(map(normalised, corpus.words)))
        for index in np.flatnonzero(np.bincount(indices, corpus_counts) <= rare).tolist():
            shape = shape_of(words[index], corpus.letters)
            if shape not in (PLAIN, CAPITALISED):
                words[index] = shape
        words, merged = number(words)
        counts = np.bincount(merged[indices], corpus_counts).astype(np.int64)
        order = np.argsort(-counts, kind="stable")
        indices = np.argsort(order).astype(np.int32)[merged[indices]]
        table = count_bigrams(corpus.blocks(indices[corpus.tokens]), len(words)).astype(np.int32)
        return cls(corpus, [words[index] for index in order], indices, counts[order], table)

    def neighbour_lists(self) -> NeighbourLists:
        """`table` and its transpose, in a form that compiled loops can read."""
        return tuple(
            (side.indptr.astype(np.int64), side.indices.astype(np.int32, copy=False), side.data)
            for side in (self.table, self.table.tocsc())
        )

    def cluster_bigrams(self, clusters: np.ndarray) -> np.ndarray:
        """The bigram counts [cluster + 1, next cluster + 1] if the words are in these `clusters` [word]."""
        boundary = clusters.max() + 1
        members = eye_array(boundary + 1, dtype=np.int64, format="csr")[np.append(clusters, boundary)]
        return (members.T.tocsr() @ self.table @ members).toarray()


def count_bigrams(blocks: Iterable[Sequences], n_symbols: int) -> csr_array:
    """The bigram counts [symbol + 1, next symbol + 1] of the sentences in all the blocks."""
    table = csr_array((n_symbols + 1, n_symbols + 1), dtype=np.int64)
    for block in blocks:
        stream = np.insert(block.symbols.numpy(), block.starts.numpy(), n_symbols)
        table += csr_array((np.ones(len(stream) - 1, np.int64), (stream[:-1], stream[1:])), table.shape)
    return table


def used_symbols(block: Sequences) -> tuple[np.ndarray, Sequences]:
    """The symbols that occur in the sequences, and the same sequences as indices into those symbols."""
    symbols = block.symbols.numpy()
    occurs = np.bincount(symbols) > 0
    return np.flatnonzero(occurs), Sequences(torch.from_numpy((occurs.cumsum() - 1)[symbols]), block.starts)


def bigram_hmm(counts: Tensor, smoothing: float, emissions: Tensor) -> HMM:
    """The HMM with these `emissions` [..., symbol, state] and the transitions of a bigram model.

    `counts` [..., state + 1, next state + 1] are the states' bigram counts, to which `smoothing` is added.
    """
    smoothed = counts.double() + smoothing
    smoothed[..., -1, -1] = 0  # no sentence is empty
    moves = (smoothed / smoothed.sum(-1, keepdim=True)).float()
    return HMM(moves[..., -1, :-1], moves[..., :-1, :-1], moves[..., :-1, -1], emissions)
