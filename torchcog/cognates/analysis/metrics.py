"""B-cubed scores (Amigó et al. 2009), per concept and then averaged, as in the cognate paper."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from torchcog.cognates.data.codes import Codes


class BCubed(NamedTuple):
    precision: float
    recall: float
    f: float


def b_cubed(gold: ArrayLike, predicted: ArrayLike, concepts: ArrayLike) -> BCubed:
    """Each argument has one label per word. Sets never reach across concepts."""
    gold, predicted, concepts = (np.unique(x, return_inverse=True)[1] for x in (gold, predicted, concepts))
    if not len(gold) == len(predicted) == len(concepts) > 0:
        raise ValueError("B-cubed needs at least one word, and three labels for each")
    gold_sets, gold_sizes = _intersect(concepts, gold)
    _, predicted_sizes = _intersect(concepts, predicted)
    _, shared = _intersect(gold_sets, predicted)
    return _averaged(shared / predicted_sizes, shared / gold_sizes, concepts)


def b_cubed_against(codes: Codes, predicted: np.ndarray, concepts: np.ndarray) -> BCubed:
    """The same over the words that experts have coded. Two words are cognate if they share any set."""
    codes = codes.whole_words
    coded, words = np.unique(codes.words, return_inverse=True)
    if not codes.overlap:
        return b_cubed(codes.sets, predicted[coded], concepts[coded])
    from scipy.sparse import csr_array  # slow to import

    concepts = np.unique(concepts[coded], return_inverse=True)[1]
    predicted, predicted_sizes = _intersect(concepts, np.unique(predicted[coded], return_inverse=True)[1])
    sets = np.unique(concepts[words] * len(codes.labels) + codes.sets, return_inverse=True)[1]
    membership = csr_array((np.ones(len(words), np.int32), (words, sets)))
    word, cognate = (membership @ membership.T).nonzero()
    shared = np.bincount(word, predicted[word] == predicted[cognate])
    return _averaged(shared / predicted_sizes, shared / np.bincount(word), concepts)


def _averaged(word_precisions: np.ndarray, word_recalls: np.ndarray, concepts: np.ndarray) -> BCubed:
    n_words = np.bincount(concepts)
    precision = np.bincount(concepts, word_precisions) / n_words
    recall = np.bincount(concepts, word_recalls) / n_words
    f = 2 * precision * recall / (precision + recall)
    return BCubed(float(precision.mean()), float(recall.mean()), float(f.mean()))


def _intersect(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per word, the set of words that share both its labels, and that set's size."""
    _, sets, sizes = np.unique(first * len(second) + second, return_inverse=True, return_counts=True)
    return sets, sizes[sets]
