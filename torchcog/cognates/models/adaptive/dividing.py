"""Dividing a large family into blocks of related doculects, each small enough to compare all its words."""

import math

import numpy as np
from numpy import ndarray

from torchcog.cognates.models.adaptive.budget import MAX_BYTES
from torchcog.cognates.models.adaptive.vocabulary import Vocabulary

MAX_PAIRS = 3_000_000  # in a block
# What scoring a pair takes. For long words, the columns of their alignment take more than all the rest.
BYTES_PER_PAIR = 330
BYTES_PER_SOUND = 24
MAX_SYNONYMS = 8  # further ones count as another doculect, which bounds the words of a concept in a block
N_HASH_BUCKETS = 4096
MAX_LEAVES = 13_000  # a tree of that many doculects takes 1.6 GB; ASJP 21 has 11,540
ROWS_PER_PRODUCT = 512


def divide_into_blocks(words: Vocabulary, max_doculects: int) -> list[ndarray]:
    """Divide a family's words into blocks, keeping each doculect whole and close relatives together.

    Args:
        words: The words, ordered by concept and then by doculect.
        max_doculects: The most doculects in a block. Long lists get fewer.

    Returns:
        The indices of each block's words, in ascending order.
    """
    doculects = np.unique(words.doculects, return_inverse=True)[1]
    slots = words.concepts * (doculects.max() + 1) + doculects
    nth_synonym = np.arange(len(words)) - np.searchsorted(slots, slots)
    doculects = np.unique(nth_synonym // MAX_SYNONYMS * len(words) + doculects, return_inverse=True)[1]
    n_doculects = doculects.max() + 1
    n_pairs = (np.bincount(words.concepts) ** 2).sum() / 2
    capacity = max(2, min(max_doculects, int(n_doculects * (MAX_PAIRS / n_pairs) ** 0.5)))
    block_ids = np.zeros(len(words), int)
    if n_doculects > capacity:
        # Doculects that are too many for one tree are first split by their names.
        trees = doculects * math.ceil(n_doculects / MAX_LEAVES) // n_doculects
        for tree, members in enumerate(split_by(trees, np.arange(len(words)))):
            leaves = doculects[members] - doculects[members].min()
            vectors = _hashed_bigrams(words[members], leaves)
            block_ids[members] = tree * n_doculects + _pack_relatives(vectors, capacity)[leaves]
    blocks = split_by(block_ids, np.arange(len(words)))
    return [part for members in blocks for part in _halved_to_fit(words, doculects, members)]


def split_by(keys: ndarray, indices: ndarray) -> list[ndarray]:
    """Split the indices into one array for each value of `keys[indices]`, keeping their order within each."""
    ordered = indices[keys[indices].argsort(kind="stable")]
    return np.split(ordered, np.flatnonzero(np.diff(keys[ordered])) + 1) if len(ordered) else []


def scoring_bytes(words: Vocabulary, members: ndarray) -> int:
    """Estimate the memory that it takes to score the words with these indices as one block."""
    concepts = words.concepts[members]
    n_partners = np.bincount(concepts)[concepts] - 1
    n_sounds = int(n_partners @ words.classes.lengths.numpy()[members])
    return max(BYTES_PER_PAIR * int(n_partners.sum()) // 2, BYTES_PER_SOUND * n_sounds)


def _halved_to_fit(words: Vocabulary, doculects: ndarray, members: ndarray) -> list[ndarray]:
    """Halve a block by its doculects until each part fits in memory, as very long words may require."""
    present = np.unique(doculects[members])
    if len(present) == 1 or scoring_bytes(words, members) <= MAX_BYTES:
        return [members]
    is_early = doculects[members] < present[len(present) // 2]
    halves = members[is_early], members[~is_early]
    return [part for half in halves for part in _halved_to_fit(words, doculects, half)]


def _hashed_bigrams(words: Vocabulary, doculects: ndarray) -> ndarray:
    """Return vectors [doculect, bucket] that are alike for related doculects, given the `doculects` [word].

    Every two sounds in a row, together with their word's concept, add 1 or -1 to a random bucket.
    """
    sounds = words.classes.sounds.numpy().astype(np.int64) + 1  # 0 is the start of a word
    owners, positions = np.nonzero(words.classes.mask().numpy())
    previous = np.where(positions > 0, sounds[owners, positions - 1], 0)
    keys = (words.concepts[owners] * 64 + previous) * 64 + sounds[owners, positions]  # 64 exceeds any sound
    distinct, bigrams = np.unique(keys, return_inverse=True)
    rng = np.random.default_rng(0)
    buckets = rng.integers(N_HASH_BUCKETS, size=len(distinct))
    signs = rng.choice([-1, 1], len(distinct)).astype(np.float32)
    vectors = np.zeros((doculects.max() + 1, N_HASH_BUCKETS), np.float32)
    np.add.at(vectors, (doculects[owners], buckets[bigrams]), signs[bigrams])
    return vectors


def _cosine_distances(vectors: ndarray) -> ndarray:
    """Return the distance of every two rows, in SciPy's condensed form and dtype, to spare it a copy."""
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


def _pack_relatives(vectors: ndarray, capacity: int) -> ndarray:
    """Return the block [doculect] of each of the `vectors` [doculect, bucket].

    The doculects form a tree by average linkage. Its largest branches of at most `capacity` doculects go
    into the blocks whole, one after the other.
    """
    from scipy.cluster.hierarchy import linkage, to_tree  # slow to import

    block_ids = np.empty(len(vectors), int)
    block_sizes = [0]
    branches = [to_tree(linkage(_cosine_distances(vectors), "average"))]
    while branches:
        branch = branches.pop()
        if branch.count > capacity:
            branches += [branch.left, branch.right]
            continue
        if block_sizes[-1] + branch.count > capacity:
            block_sizes.append(0)
        block_sizes[-1] += branch.count
        block_ids[branch.pre_order()] = len(block_sizes) - 1
    return block_ids
