"""The features that the networks see of a word, and the mask with which `without=` hides groups of them."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy import float16, float32, ndarray

from torchcog.tagging.models.transfer.neighbour_graphs import GroupGraph
from torchcog.tagging.models.transfer.text_statistics import PROPAGATED, TextStatistics

BlockFeatures = Callable[[slice], ndarray]  # from a block of words to their features [word, feature]
# Those that `without=` can name. "company" is the statistics of the words on each side of a word.
FEATURE_GROUPS = ("case", "company", "paradigms", "contexts", "clusters", "affixes", "tag_order")
PROPAGATED_GROUPS = [group for group, columns in PROPAGATED.items() for _ in columns]
PROPAGATING_GRAPHS = 3  # of each group, which leaves out the graph of stems
TAG_PAIR_SMOOTHING = 2e-4  # added to the share of two tags in a row


class Columns(NamedTuple):
    """Some features of a block of words, labelled for the mask."""

    group: str
    values: ndarray  # [word, column]
    sources: Sequence[str] = ()  # [column] for means of word features, the group that each comes from


def static_features(statistics: TextStatistics, without: Collection[str]) -> BlockFeatures:
    """The features that every round sees: the word's own, and the means of its neighbours' in the graphs.

    They are in half precision, since training keeps them for a million words.
    """
    means = {
        group: [graph.block_means(statistics.propagated) for graph in graphs[:PROPAGATING_GRAPHS]]
        for group, graphs in statistics.graphs.items()
    }

    def features(words: slice) -> ndarray:
        columns = [Columns(group, values[words]) for group, values in statistics.features.items()]
        for group, graphs in statistics.graphs.items():
            columns += [Columns(group, mean(words), PROPAGATED_GROUPS) for mean in means[group]]
            supports = [graph.support for graph in graphs if isinstance(graph, GroupGraph)]
            columns += [Columns(group, support[words, None]) for support in supports]
        return _masked(columns, without, float16)

    return features


def tag_features(statistics: TextStatistics, guesses: ndarray, without: Collection[str]) -> BlockFeatures:
    """The features that later rounds add, from the probabilities `guesses` [word, tag] of the round before.

    They are the word's probabilities, the means of its neighbours' in the graphs, and how well each tag would
    fit between the words beside it, given the order of tags in this text.
    """
    tag_shares, tag_pmi = _tag_order(statistics, guesses)
    graphs = statistics.graphs
    means = [(group, graph.block_means(guesses)) for group in graphs for graph in graphs[group]]

    def features(words: slice) -> ndarray:
        probabilities = [("word", guesses[words]), *((group, mean(words)) for group, mean in means)]
        before, after = (values for group, values in probabilities if group == "neighbours")
        columns = [
            *(Columns(group, np.sqrt(values.clip(0))) for group, values in probabilities),
            Columns("tag_order", np.einsum("wa,ab->wb", before, tag_pmi)),
            Columns("tag_order", np.einsum("wb,ab->wa", after, tag_pmi)),
            Columns("tag_order", np.broadcast_to(np.sqrt(tag_shares), before.shape)),
        ]
        return _masked(columns, without, float32)

    return features


def _masked(columns: list[Columns], without: Collection[str], dtype: type) -> ndarray:
    """The columns side by side [word, feature], with 0 for all that come from a group in `without`."""
    features: ndarray = np.hstack([values for _, values, _ in columns], dtype=dtype)
    is_masked = [
        group in without or source in without
        for group, values, sources in columns
        for source in sources or [group] * values.shape[1]
    ]
    features[:, is_masked] = 0
    return features


def _tag_order(statistics: TextStatistics, guesses: ndarray) -> tuple[ndarray, ndarray]:
    """Each tag's share [tag] of the tokens, and the pointwise mutual information [tag, next tag] of pairs."""
    counts = statistics.bigrams.counts
    joint = guesses * (counts / counts.sum()).astype(float32)[:, None]  # P(word, tag)
    shares = joint.sum(0)
    _, next_words = statistics.graphs["neighbours"]
    pairs = np.einsum("wa,wb->ab", joint, next_words.mean(guesses))
    return shares, np.log((pairs + TAG_PAIR_SMOOTHING) / (np.outer(shares, shares) + TAG_PAIR_SMOOTHING))
