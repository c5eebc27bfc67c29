"""Doculects whose words are all compared with each other."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.models.adaptive.budget import MAX_BYTES
from torchcog.cognates.models.adaptive.vocabulary import Vocabulary
from torchcog.dp import SimilarPairs

MAX_DOCULECTS = 250
MAX_PAIRS = 3_000_000
# What scoring a pair takes. For long words, the columns of their alignment take more than all the rest.
BYTES_PER_PAIR = 330
BYTES_PER_SOUND = 24
MAX_SYNONYMS = 8  # more are put with another doculect, which bounds the words of a concept
FINGERPRINT_SIZE = 4096
MAX_LEAVES = 13_000  # a tree of that many doculects takes 1.6 GB; ASJP 21 has 11,540
ROWS_PER_PRODUCT = 512


@dataclass(frozen=True, eq=False, repr=False)
class Block:
    """Words ordered by concept and doculect, both numbered from 0. Each is paired with those before it."""

    words: Vocabulary
    doculects: ndarray  # [word]
    starts: ndarray  # [concept + 1] among the words
    first: ndarray  # [pair] ascending
    second: ndarray  # [pair] of the same concept, below `first`

    @classmethod
    def of(cls, words: Vocabulary) -> Self:
        sizes = np.unique(words.concepts, return_counts=True)[1]
        starts = np.concatenate([[0], sizes.cumsum()])
        ranks = np.arange(len(words)) - starts[:-1].repeat(sizes)
        first = np.arange(len(words), dtype=np.int32).repeat(ranks)
        second = (np.arange(len(first)) - (ranks.cumsum() - np.arange(len(words))).repeat(ranks)).astype(
            np.int32
        )
        return cls(words, np.unique(words.doculects, return_inverse=True)[1], starts, first, second)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def concepts(self) -> ndarray:
        """[pair]"""
        return np.arange(len(self.starts) - 1, dtype=np.int32).repeat(np.diff(self.starts))[self.first]

    @cached_property
    def doculect_pairs(self) -> ndarray:
        """[pair]"""
        return self.doculects[self.first] * (self.doculects.max() + 1) + self.doculects[self.second]

    @cached_property
    def are_synonyms(self) -> ndarray:
        return self.doculects[self.first] == self.doculects[self.second]

    def links(self, distances: ndarray, members: ndarray, max_distance: float = 1.0) -> SimilarPairs:
        """Each word's links to those before it, and then to itself. `members` numbers the words."""
        ends, own = np.bincount(self.first, minlength=len(members)).cumsum(), np.arange(len(members))
        rows, columns = np.insert(self.first, ends, own), np.insert(self.second, ends, own)
        distances = np.insert(distances, ends, 0)
        kept = slice(None) if max_distance >= 1 else distances <= np.float32(max_distance)
        arrays = members, self.starts, rows[kept], columns[kept], distances[kept]
        return SimilarPairs(*map(torch.from_numpy, arrays))

    @cached_property
    def known(self) -> tuple[ndarray, ndarray]:
        """The pairs of which both words are coded, and whether they are cognate."""
        a, b = self.words.codes[self.first], self.words.codes[self.second]
        pairs = np.flatnonzero((a >= 0) & (b >= 0))
        return pairs, a[pairs] == b[pairs]


def divide(words: Vocabulary, max_doculects: int = MAX_DOCULECTS) -> list[ndarray]:
    """The words of each block, in their order, which is by concept and doculect. Relatives stay together."""
    doculects = np.unique(words.doculects, return_inverse=True)[1]
    slots = words.concepts * (doculects.max() + 1) + doculects
    nth = np.arange(len(words)) - np.searchsorted(slots, slots)
    doculects = np.unique(nth // MAX_SYNONYMS * len(words) + doculects, return_inverse=True)[1]
    n_doculects, n_pairs = doculects.max() + 1, (np.bincount(words.concepts) ** 2).sum() / 2
    room = max(2, min(max_doculects, int(n_doculects * (MAX_PAIRS / n_pairs) ** 0.5)))
    blocks = np.zeros(len(words), int)
    if n_doculects > room:
        n_trees = -(-n_doculects // MAX_LEAVES)
        trees = doculects * n_trees // n_doculects
        for tree in range(n_trees):
            members = np.flatnonzero(trees == tree)
            leaves = doculects[members] - doculects[members].min()
            vectors = _fingerprints(words[members], leaves)
            blocks[members] = tree * n_doculects + _gather_relatives(vectors, room)[leaves]
    order = blocks.argsort(kind="stable")
    return [
        part
        for members in np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1)
        for part in _halved_to_fit(words, doculects, members)
    ]


def scoring_bytes(words: Vocabulary, members: ndarray) -> int:
    """About how much memory it takes to score these words as one block."""
    concepts = words.concepts[members]
    n_partners = np.bincount(concepts)[concepts] - 1
    n_sounds = int(n_partners @ words.classes.lengths.numpy()[members])
    return max(BYTES_PER_PAIR * int(n_partners.sum()) // 2, BYTES_PER_SOUND * n_sounds)


def _halved_to_fit(words: Vocabulary, doculects: ndarray, members: ndarray) -> list[ndarray]:
    """Divide a block further if its words are very long, or its doculects much larger than the others."""
    present = np.unique(doculects[members])
    if len(present) == 1 or scoring_bytes(words, members) <= MAX_BYTES:
        return [members]
    is_early = doculects[members] < present[len(present) // 2]
    halves = members[is_early], members[~is_early]
    return [part for half in halves for part in _halved_to_fit(words, doculects, half)]


def _fingerprints(words: Vocabulary, doculects: ndarray) -> ndarray:
    """[doculect, feature] Hashed counts of each concept with each two sounds in a row."""
    sounds = words.classes.sounds.numpy().astype(np.int64) + 1
    owners, positions = np.nonzero(words.classes.mask().numpy())
    before = np.where(positions > 0, sounds[owners, positions - 1], 0)
    keys, features = np.unique(
        (words.concepts[owners] * 64 + before) * 64 + sounds[owners, positions], return_inverse=True
    )
    random = np.random.default_rng(0)
    places, signs = random.integers(FINGERPRINT_SIZE, size=len(keys)), random.choice([-1, 1], len(keys))
    vectors = np.zeros((doculects.max() + 1, FINGERPRINT_SIZE), np.float32)
    np.add.at(vectors, (doculects[owners], places[features]), signs[features].astype(np.float32))
    return vectors


def _cosine_distances(vectors: ndarray) -> ndarray:
    """Between every two vectors, in SciPy's condensed form and dtype, so that it need not convert them."""
    # Sums of whole numbers are exact, in whatever order the threads add them.
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors).clip(1))
    distances = np.empty(len(vectors) * (len(vectors) - 1) // 2)
    n_filled = 0
    for start in range(0, len(vectors), ROWS_PER_PRODUCT):
        products = vectors[start : start + ROWS_PER_PRODUCT] @ vectors[start:].T
        for row, values in enumerate(products, start):
            cosines = values[row - start + 1 :] / (norms[row] * norms[row + 1 :])
            distances[n_filled : n_filled + len(cosines)] = (1 - cosines).clip(0)
            n_filled += len(cosines)
    return distances


def _gather_relatives(vectors: ndarray, room: int) -> ndarray:
    """Each doculect's block: whole branches of an average-linkage tree, packed in the order of its leaves."""
    from scipy.cluster.hierarchy import linkage  # slow to import

    merges = linkage(_cosine_distances(vectors), "average").astype(int)
    n_leaves = len(vectors)
    blocks, block, free = np.empty(n_leaves, int), 0, room
    pending = [(2 * n_leaves - 2, False)]
    while pending:
        node, is_placed = pending.pop()
        size = 1 if node < n_leaves else merges[node - n_leaves, 3]
        if not is_placed and size <= room:
            block, free = (block, free - size) if size <= free else (block + 1, room - size)
        if node < n_leaves:
            blocks[node] = block
        else:
            pending += [(child, size <= room) for child in merges[node - n_leaves, :2]]
    return blocks
