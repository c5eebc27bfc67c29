"""B-cubed scores (Amigó et al. 2009), per concept and then averaged, as in the cognate paper."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from torchcog.cognates.data.codes import Codes


class BCubed(NamedTuple):
    """B-cubed scores from 0 to 1, each averaged over the concepts.

    Attributes:
        precision: The share of the words in a word's predicted set that are its cognates.
        recall: The share of a word's cognates that are in its predicted set.
        f: The harmonic mean of a concept's precision and recall.
    """

    precision: float
    recall: float
    f: float


def b_cubed(gold: ArrayLike, predicted: ArrayLike, concepts: ArrayLike) -> BCubed:
    """Score predicted cognate sets against the right ones. Sets never reach across concepts.

    Args:
        gold: [word] The label of each word's right set. Labels are numbers or strings.
        predicted: [word] The label of its predicted set.
        concepts: [word] The label of its concept.

    Returns:
        The precision, recall and F, each computed for every concept and then averaged.

    Raises:
        ValueError: If there are no words, or the arguments differ in length.
    """
    gold, predicted, concepts = map(_ranks, (gold, predicted, concepts))
    if not len(gold) == len(predicted) == len(concepts) > 0:
        raise ValueError("B-cubed needs at least one word, and three labels for each")
    gold_sets, gold_sizes = _intersect(concepts, gold)
    _, predicted_sizes = _intersect(concepts, predicted)
    _, n_right = _intersect(gold_sets, predicted)
    return _averaged(n_right / predicted_sizes, n_right / gold_sizes, concepts)


def b_cubed_against(codes: Codes, predicted: np.ndarray, concepts: np.ndarray) -> BCubed:
    """Like `b_cubed`, over the words that have experts' `codes`. Two words are cognate if they share any set.

    `predicted` and `concepts` [word] cover the whole list.
    """
    codes = codes.whole_words
    coded, word_of_judgement = np.unique(codes.words, return_inverse=True)
    if not codes.has_overlap:
        return b_cubed(codes.sets, predicted[coded], concepts[coded])
    from scipy.sparse import csr_array  # slow to import

    concepts = _ranks(concepts[coded])
    predicted, predicted_sizes = _intersect(concepts, _ranks(predicted[coded]))
    gold_sets = _ranks(concepts[word_of_judgement] * len(codes.labels) + codes.sets)
    membership = csr_array((np.ones(len(gold_sets), np.int32), (word_of_judgement, gold_sets)))  # [word, set]
    word, cognate = (membership @ membership.T).nonzero()
    n_right = np.bincount(word, predicted[word] == predicted[cognate])
    return _averaged(n_right / predicted_sizes, n_right / np.bincount(word), concepts)


def _averaged(word_precisions: np.ndarray, word_recalls: np.ndarray, concepts: np.ndarray) -> BCubed:
    """Average the words' scores within their `concepts` [word], numbered from 0, and then over concepts."""
    n_words = np.bincount(concepts)
    precision = np.bincount(concepts, word_precisions) / n_words
    recall = np.bincount(concepts, word_recalls) / n_words
    f = 2 * precision * recall / (precision + recall)
    return BCubed(float(precision.mean()), float(recall.mean()), float(f.mean()))


def _ranks(labels: ArrayLike) -> np.ndarray:
    """Each label's place among the distinct ones, from 0."""
    return np.unique(labels, return_inverse=True)[1]


def _intersect(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the set of words that share both its labels, and its size. Labels are `_ranks`."""
    _, sets, sizes = np.unique(first * len(second) + second, return_inverse=True, return_counts=True)
    return sets, sizes[sets]
