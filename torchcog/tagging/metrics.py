"""Scores of tags and of clusters against gold tags. Untagged tokens are left out."""

from typing import NamedTuple

import numpy as np

from torchcog.tagging.data.tags import TAGS, UNTAGGED


class TagScore(NamedTuple):
    precision: float
    recall: float
    f: float
    tokens: int  # that have this gold tag


def contingency(gold: np.ndarray, labels: np.ndarray, n_labels: int = len(TAGS)) -> np.ndarray:
    """[gold tag, label]: tokens. With tags as the labels, it is the confusion matrix."""
    cells = gold[gold != UNTAGGED].astype(np.int64) * n_labels + labels[gold != UNTAGGED]
    return np.bincount(cells, minlength=len(TAGS) * n_labels).reshape(len(TAGS), n_labels)


def accuracy(confusion: np.ndarray) -> float:
    return float(confusion.trace() / confusion.sum())


def many_to_one(table: np.ndarray) -> float:
    """The accuracy if each label stood for its commonest gold tag (Johnson 2007)."""
    return float(table.max(0).sum() / table.sum())


def one_to_one(table: np.ndarray) -> float:
    """The same if no two labels could stand for one tag, under the best assignment."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def purity(gold: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    table = contingency(gold, clusters, int(clusters.max()) + 1)
    return {"many_to_one": many_to_one(table), "one_to_one": one_to_one(table)}


def per_tag(confusion: np.ndarray) -> dict[str, TagScore]:
    """For the tags that are in the gold or were given."""
    counts = zip(
        TAGS, *(x.tolist() for x in (confusion.diagonal(), confusion.sum(0), confusion.sum(1))), strict=True
    )
    return {
        tag: TagScore(right / max(given, 1), right / max(gold, 1), 2 * right / (given + gold), gold)
        for tag, right, given, gold in counts
        if given or gold
    }


def mutual_information(bigrams: np.ndarray) -> float:
    """Between a cluster and the next, in bits."""
    joint = bigrams / bigrams.sum()
    independent = np.outer(joint.sum(1), joint.sum(0))
    return float((joint[joint > 0] * np.log2(joint[joint > 0] / independent[joint > 0])).sum())
