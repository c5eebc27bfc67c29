"""The support that a pair of words gets from related doculects, which takes the place of a family tree."""

import numpy as np
from numpy import float32, ndarray

from torchcog.cognates.models.adaptive.block import Block
from torchcog.core.jit import compiled

RELATEDNESS_SCALE = 6.0  # a doculect's weight as a relative is exp(this * its relatedness)


def support_from_relatives(block: Block, probabilities: ndarray, relatedness: ndarray) -> ndarray:
    """Describe each pair by the other words for its concept.

    Args:
        block: The words and their pairs.
        probabilities: [pair] The probability that the two words are cognate.
        relatedness: [pair] The share of cognates between the two words' doculects.

    Returns:
        [5, pair] Rows 0 and 1 hold a word's support: its mean probability of being cognate with the words of
        the other one's relatives. Rows 2 and 3 hold its stability, which is the same for its own relatives.
        The lower of the two words' values comes first. Row 4 is the probability that either word is cognate
        with a synonym of the other.
    """
    features = np.empty((5, len(block)), float32)
    weights = np.exp(RELATEDNESS_SCALE * relatedness, dtype=float32) * ~block.are_synonyms
    _fill_support(np.diff(block.starts), probabilities, weights, features)
    return features


@compiled
def _fill_support(
    concept_sizes: ndarray, probabilities: ndarray, weights: ndarray, features: ndarray
) -> None:
    """Fill in the `features` [5, pair], a concept at a time. The `weights` [pair] are 0 only for synonyms."""
    pair = 0
    for n_words in concept_sizes:
        cognacy = _symmetric_matrix(probabilities[pair:], n_words)
        shares = _symmetric_matrix(weights[pair:], n_words)  # [word, relative] scaled below to sum to 1
        are_synonyms = np.empty((n_words, n_words), float32)
        stability = np.zeros(n_words, float32)
        for i in range(n_words):
            total = shares[i].sum() + float32(1e-9)
            for j in range(n_words):
                are_synonyms[i, j] = shares[i, j] == 0 and i != j
                shares[i, j] /= total
                stability[i] += shares[i, j] * cognacy[i, j]
        support = _matrix_product(shares, cognacy)
        rivals = _matrix_product(are_synonyms, cognacy)
        for i in range(n_words):
            for j in range(i):
                # A word cannot support itself, so its share goes to the other relatives.
                support_j = support[i, j] / max(1 - shares[i, j], 0.05)
                support_i = support[j, i] / max(1 - shares[j, i], 0.05)
                features[0, pair] = min(support_j, support_i)
                features[1, pair] = max(support_j, support_i)
                features[2, pair] = min(stability[i], stability[j])
                features[3, pair] = max(stability[i], stability[j])
                features[4, pair] = min(max(rivals[i, j], rivals[j, i]), 1)
                pair += 1


@compiled
def _symmetric_matrix(triangle: ndarray, size: int) -> ndarray:
    """Return the matrix [size, size] that has the first values of `triangle` below a diagonal of zeros."""
    matrix = np.zeros((size, size), float32)
    pair = 0
    for i in range(size):
        for j in range(i):
            matrix[i, j] = matrix[j, i] = triangle[pair]
            pair += 1
    return matrix


@compiled
def _matrix_product(left: ndarray, right: ndarray) -> ndarray:
    """Return `left @ right`. Unlike BLAS, this skips zeros and rounds alike on any number of threads."""
    product = np.zeros(right.shape, float32)
    for i in range(len(left)):
        row = product[i]
        for k in range(len(left)):
            weight = left[i, k]
            if weight:
                right_row = right[k]
                for j in range(len(row)):
                    row[j] += weight * right_row[j]
    return product
