"""What the words of related doculects say about a pair. They stand in for a tree of the languages."""

from typing import NamedTuple

import numpy as np
from numpy import float32, ndarray

from torchcog.cognates.models.adaptive.block import Block
from torchcog.core.jit import compiled

NEARNESS = 6.0  # a doculect's weight as a relative grows by this power of e with the share of cognates


class Witnesses(NamedTuple):
    """Where each word of the pair gives a value, there is the lower and the higher."""

    relatives_low: ndarray  # how like one word are the words of the other's relatives
    relatives_high: ndarray
    stability_low: ndarray  # how like a word are the words of its own relatives
    stability_high: ndarray
    rival: ndarray  # how like one word are the synonyms of the other


def witnesses(block: Block, chances: ndarray, relatedness: ndarray) -> Witnesses:
    """`relatedness` is that of each pair's doculects."""
    found = np.empty((len(Witnesses._fields), len(block)), float32)
    nearness = np.exp(NEARNESS * relatedness, dtype=float32) * ~block.are_synonyms
    _survey(np.diff(block.starts), chances, nearness, found)
    return Witnesses(*found)


@compiled
def _survey(sizes: ndarray, chances: ndarray, nearness: ndarray, found: ndarray) -> None:
    pair = 0
    for n in sizes:
        alike, near = _square(chances[pair:], n), _square(nearness[pair:], n)
        synonyms, stability = np.empty((n, n), float32), np.zeros(n, float32)
        for i in range(n):
            total = near[i].sum() + float32(1e-9)
            for j in range(n):
                synonyms[i, j] = near[i, j] == 0 and i != j
                near[i, j] /= total
                stability[i] += near[i, j] * alike[i, j]
        relatives, rivals = _product(near, alike), _product(synonyms, alike)
        for i in range(n):
            for j in range(i):
                # A word is no witness for itself, so its share goes to the other relatives.
                one = relatives[i, j] / max(1 - near[i, j], 0.05)
                other = relatives[j, i] / max(1 - near[j, i], 0.05)
                found[0, pair], found[1, pair] = min(one, other), max(one, other)
                found[2, pair], found[3, pair] = (
                    min(stability[i], stability[j]),
                    max(stability[i], stability[j]),
                )
                found[4, pair] = min(max(rivals[i, j], rivals[j, i]), 1)
                pair += 1


@compiled
def _square(triangle: ndarray, n: int) -> ndarray:
    square, pair = np.zeros((n, n), float32), 0
    for i in range(n):
        for j in range(i):
            square[i, j] = square[j, i] = triangle[pair]
            pair += 1
    return square


@compiled
def _product(left: ndarray, right: ndarray) -> ndarray:
    """Unlike BLAS, it skips zeros and rounds alike on any number of threads."""
    product = np.zeros(right.shape, float32)
    for i in range(len(left)):
        row = product[i]
        for k in range(len(left)):
            weight, other = left[i, k], right[k]
            if weight:
                for j in range(len(row)):
                    row[j] += weight * other[j]
    return product
