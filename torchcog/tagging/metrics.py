"""Scores of tags and of clusters against gold tags. Untagged tokens are left out."""

from typing import NamedTuple

import numpy as np

from torchcog.tagging.data.tags import TAGS, UNTAGGED


class TagScore(NamedTuple):
    """How well one tag was predicted."""

    precision: float
    recall: float
    f: float  # the harmonic mean of the two
    tokens: int  # how many have this gold tag


def contingency(gold: np.ndarray, labels: np.ndarray, n_labels: int = len(TAGS)) -> np.ndarray:
    """Count the tokens [gold tag, label] from the `gold` tag and the label of each token.

    With predicted tags as the labels, this is the confusion matrix.
    """
    is_tagged = gold != UNTAGGED
    cells = gold[is_tagged].astype(np.int64) * n_labels + labels[is_tagged]
    return np.bincount(cells, minlength=len(TAGS) * n_labels).reshape(len(TAGS), n_labels)


def accuracy(confusion: np.ndarray) -> float:
    """The share of tokens with the right tag, from their counts [gold tag, predicted tag]."""
    return float(confusion.trace() / confusion.sum())


def purity(gold: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    """Score the `clusters` [token] against the `gold` tags [token].

    `many_to_one` is the accuracy if each cluster stood for its commonest gold tag (Johnson 2007).
    `one_to_one` is the best accuracy if no two clusters could stand for the same tag.
    """
    from scipy.optimize import linear_sum_assignment  # slow to import

    table = contingency(gold, clusters, int(clusters.max()) + 1)
    return {
        "many_to_one": float(table.max(0).sum() / table.sum()),
        "one_to_one": float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum()),
    }


def per_tag(confusion: np.ndarray) -> dict[str, TagScore]:
    """The scores of each tag that occurs in the counts [gold tag, predicted tag], on either side."""
    counts = np.column_stack([confusion.diagonal(), confusion.sum(0), confusion.sum(1)]).tolist()
    return {
        tag: TagScore(right / max(predicted, 1), right / max(gold, 1), 2 * right / (predicted + gold), gold)
        for tag, (right, predicted, gold) in zip(TAGS, counts, strict=True)
        if predicted or gold
    }


def mutual_information(cluster_bigrams: np.ndarray) -> float:
    """The mutual information in bits between a cluster and the next, from counts [cluster, next cluster]."""
    joint = cluster_bigrams / cluster_bigrams.sum()
    independent = np.outer(joint.sum(1), joint.sum(0))
    return float((joint[joint > 0] * np.log2(joint[joint > 0] / independent[joint > 0])).sum())
