"""A text as the clusterers see it: its vocabulary, commonest word first, and what follows what."""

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


def normalised(word: str) -> str:
    return unicodedata.normalize("NFC", word)


@dataclass(frozen=True, eq=False)
class Bigrams:
    corpus: Corpus
    words: list[str]
    entries: np.ndarray  # the place in `words` of each of the corpus's words
    counts: np.ndarray  # [word]
    table: csr_array  # [word + 1, next word + 1]; the last is the boundary between sentences

    @classmethod
    def of(cls, corpus: Corpus, rare: int = 0) -> Self:
        """Words seen up to `rare` times are merged by their shape, unless they are plain words."""
        own_counts = corpus.word_counts()
        words, entries = number(list(map(normalised, corpus.words)))
        for index in np.flatnonzero(np.bincount(entries, own_counts) <= rare).tolist():
            if (shape := shape_of(words[index], corpus.letters)) not in (PLAIN, CAPITALISED):
                words[index] = shape
        words, merged = number(words)
        counts = np.bincount(merged[entries], own_counts).astype(np.int64)
        order = np.argsort(-counts, kind="stable")
        entries = np.argsort(order).astype(np.int32)[merged[entries]]
        table = count_bigrams(corpus.blocks(entries[corpus.tokens]), len(words)).astype(np.int32)
        return cls(corpus, [words[index] for index in order], entries, counts[order], table)

    def sides(self) -> tuple[tuple[np.ndarray, np.ndarray, np.ndarray], ...]:
        """For compiled loops: row starts, neighbours and counts, of the words after and of those before."""
        return tuple(
            (side.indptr.astype(np.int64), side.indices.astype(np.int32, copy=False), side.data)
            for side in (self.table, self.table.tocsc())
        )

    def between(self, clusters: np.ndarray) -> np.ndarray:
        """The same table for these clusters [word]."""
        n = clusters.max() + 2
        members = eye_array(n, dtype=np.int64, format="csr")[np.append(clusters, n - 1)]
        return (members.T.tocsr() @ self.table @ members).toarray()


def count_bigrams(blocks: Iterable[Sequences], n_symbols: int) -> csr_array:
    """[symbol + 1, next symbol + 1], with the boundary between sequences last."""
    table = csr_array((n_symbols + 1, n_symbols + 1), dtype=np.int64)
    for block in blocks:
        stream = np.insert(block.symbols.numpy(), block.starts.numpy(), n_symbols)
        table += csr_array((np.ones(len(stream) - 1, np.int64), (stream[:-1], stream[1:])), table.shape)
    return table


def renumbered(block: Sequences) -> tuple[np.ndarray, Sequences]:
    """The symbols that occur, and the sequences with their places among those."""
    symbols = block.symbols.numpy()
    occurs = np.bincount(symbols) > 0
    return np.flatnonzero(occurs), Sequences(torch.from_numpy((occurs.cumsum() - 1)[symbols]), block.starts)


def bigram_hmm(counts: Tensor, smoothing: float, emissions: Tensor) -> HMM:
    """The HMM whose states follow each other as in `counts`, with `smoothing` added to each."""
    smoothed = counts.double() + smoothing
    smoothed[..., -1, -1] = 0  # no sentence is empty
    moves = (smoothed / smoothed.sum(-1, keepdim=True)).float()
    return HMM(moves[..., -1, :-1], moves[..., :-1, :-1], moves[..., :-1, -1], emissions)
