"""The exchange algorithm (Martin, Liermann and Ney 1998), with the objective and the start of MarLiN.

Each word in turn moves to the cluster that makes a class-bigram model likeliest. Side 0 of an array is about
a word and those after it, and side 1 about those before it. The sentence boundary is a last word, which stays
alone in a last cluster.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray

from torchcog.core.jit import compiled, inlined
from torchcog.tagging.clusterers.entropy import n_log_n, n_log_n_table
from torchcog.tagging.data.bigrams import Bigrams, NeighbourLists

MAX_PASSES = 30
MIN_GAIN_PER_TOKEN = 1e-4  # of a pass, in nats
MIN_GAIN_PER_MOVE = 1e-3  # above the rounding of the scores, so that words do not swap for ever


class ClassBigrams(NamedTuple):
    """The bigram counts of the clusters."""

    cells: ndarray  # [side, the neighbour's cluster, the word's cluster]
    gains_of_one: ndarray  # likewise: what n log n gains if the cell grows by 1
    table: ndarray  # for `n_log_n`


class WordLinks(NamedTuple):
    """The bigrams of one word with each cluster, apart from those with itself."""

    counts: ndarray  # [side, cluster]
    linked: ndarray  # [side, index] the clusters whose count is not 0
    n_linked: ndarray  # [side] how many those are


def exchange_clusters(bigrams: Bigrams, n_clusters: int) -> ndarray:
    """The cluster [word] of each word. The commonest words start alone, and all others together."""
    clusters = np.minimum(np.arange(len(bigrams.words)), n_clusters - 1)
    counts = bigrams.cluster_bigrams(clusters)
    clusters = np.append(clusters, len(counts) - 1)
    sizes = counts.sum(1)
    cells = np.array([counts.T, counts], order="C")
    gains_of_one = ((cells + 1) * np.log(cells + 1) - cells * np.log(np.maximum(cells, 1))).astype(np.float32)
    model = ClassBigrams(cells, gains_of_one, n_log_n_table())
    sides = bigrams.neighbour_lists()
    for _ in range(MAX_PASSES):
        gain = _exchange_pass(model, sides, bigrams.counts, clusters, sizes)
        if gain < MIN_GAIN_PER_TOKEN * bigrams.counts.sum():
            break
    return clusters[:-1]


@compiled
def _exchange_pass(
    model: ClassBigrams, sides: NeighbourLists, word_counts: ndarray, clusters: ndarray, sizes: ndarray
) -> float:
    """Move each word to its best cluster, and return the gain in log-likelihood.

    It updates `model`, `clusters` [word + 1] and `sizes` [cluster + 1], the tokens in each cluster.
    """
    n_clusters = len(sizes) - 1
    link_counts = np.zeros((2, n_clusters + 1), np.int64)
    linked = np.zeros((2, n_clusters + 2), np.int64)
    n_linked = np.zeros(2, np.int64)
    links = WordLinks(link_counts, linked, n_linked)
    scores = np.zeros(n_clusters)
    size_costs = np.zeros(n_clusters)
    total_gain = 0.0
    for word, count in enumerate(word_counts):
        if word == 0 or count != word_counts[word - 1]:  # words are sorted by count, so most share the costs
            for cluster in range(n_clusters):
                size_costs[cluster] = _size_cost(model.table, sizes[cluster], count)
        current = clusters[word]
        if sizes[current] == count:
            continue  # it is alone, and merging two clusters never gains
        repeats = 0  # how often the word follows itself
        for side in range(2):
            starts, neighbours, bigram_counts = sides[side]
            for entry in range(starts[word], starts[word + 1]):
                if neighbours[entry] == word:
                    repeats = bigram_counts[entry]
                    continue
                cluster = clusters[neighbours[entry]]
                linked[side, n_linked[side]] = cluster
                n_linked[side] += link_counts[side, cluster] == 0
                link_counts[side, cluster] += bigram_counts[entry]

        sizes[current] -= count
        size_costs[current] = _size_cost(model.table, sizes[current], count)
        _add_links(model, links, repeats, current, -1)
        _score_clusters(model, links, repeats, size_costs, scores)
        best = current
        to_beat = scores[current] + MIN_GAIN_PER_MOVE
        for cluster in range(n_clusters):
            if scores[cluster] > to_beat:
                best = cluster
                to_beat = scores[cluster] + MIN_GAIN_PER_MOVE
        total_gain += scores[best] - scores[current]
        clusters[word] = best
        sizes[best] += count
        size_costs[best] = _size_cost(model.table, sizes[best], count)
        _add_links(model, links, repeats, best, 1)

        for side in range(2):
            for index in range(n_linked[side]):
                link_counts[side, linked[side, index]] = 0
            n_linked[side] = 0
    return total_gain


@inlined
def _size_cost(table: ndarray, size: int, count: int) -> float:
    """What the log-likelihood loses when a cluster of `size` tokens grows by `count`, bigrams aside."""
    return 2 * (n_log_n(table, size + count) - n_log_n(table, size))


@compiled
def _add_links(model: ClassBigrams, links: WordLinks, repeats: int, cluster: int, sign: int) -> None:
    """Add a word's bigrams to those of a cluster if `sign` is 1, or take them away if it is -1."""
    cells, gains_of_one, table = model
    link_counts, linked, n_linked = links
    for side in range(2):
        for index in range(n_linked[side] + side):  # once more on side 1, for the word beside itself
            is_link = index < n_linked[side]
            other = linked[side, index] if is_link else cluster
            cell = cells[side, other, cluster] + sign * (link_counts[side, other] if is_link else repeats)
            gain = n_log_n(table, cell + 1) - n_log_n(table, cell)
            cells[side, other, cluster] = cells[1 - side, cluster, other] = cell
            gains_of_one[side, other, cluster] = gains_of_one[1 - side, cluster, other] = gain


@compiled
def _score_clusters(
    model: ClassBigrams, links: WordLinks, repeats: int, size_costs: ndarray, scores: ndarray
) -> None:
    """Fill `scores` [cluster] with what the log-likelihood gains if a word in no cluster joins each."""
    cells, gains_of_one, table = model
    link_counts, linked, n_linked = links
    for cluster in range(len(scores)):
        scores[cluster] = -size_costs[cluster]
    for side in range(2):
        for other in linked[side, : n_linked[side]]:
            added = link_counts[side, other]
            row = cells[side, other]
            gains = gains_of_one[side, other]
            if added == 1:  # as most links are; this loop is vectorised
                for cluster in range(len(scores)):
                    scores[cluster] += gains[cluster]
            else:
                for cluster in range(len(scores)):
                    scores[cluster] += n_log_n(table, row[cluster] + added) - n_log_n(table, row[cluster])
    # A cluster's cell with itself takes the links of both sides at once.
    for index in range(len(scores) if repeats else n_linked[0]):
        cluster = index if repeats else linked[0, index]
        if cluster < len(scores):
            cell = cells[0, cluster, cluster]
            after, before = link_counts[0, cluster], link_counts[1, cluster]
            scores[cluster] += n_log_n(table, cell + after + before + repeats) + n_log_n(table, cell)
            scores[cluster] -= n_log_n(table, cell + after) + n_log_n(table, cell + before)
