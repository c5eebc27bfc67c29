"""B-cubed scores (Amigó et al. 2009), per concept and then averaged, as in the cognate paper."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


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
    n_words = np.bincount(concepts)
    precision = np.bincount(concepts, shared / predicted_sizes) / n_words
    recall = np.bincount(concepts, shared / gold_sizes) / n_words
    f = 2 * precision * recall / (precision + recall)
    return BCubed(float(precision.mean()), float(recall.mean()), float(f.mean()))


def _intersect(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per word, the set of words that share both its labels, and that set's size."""
    _, sets, sizes = np.unique(first * len(second) + second, return_inverse=True, return_counts=True)
    return sets, sizes[sets]
