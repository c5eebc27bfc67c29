"""The exchange algorithm (Martin, Liermann and Ney 1998), with the objective and the start of MarLiN.

Each word in turn moves to the cluster that makes a class-bigram model likeliest. Side 0 of an array is about
a word and those after it, side 1 about those before it.
"""

import numpy as np

from torchcog.core.jit import compiled, inlined
from torchcog.tagging.clusterers.entropy import n_log_n, n_log_n_table
from torchcog.tagging.data.bigrams import Bigrams

Array = np.ndarray
MAX_PASSES = 30
MIN_GAIN_PER_TOKEN = 1e-4  # of a pass, in nats
MIN_GAIN_PER_MOVE = 1e-3  # above the rounding of the scores, so that words do not swap for ever


def fit(bigrams: Bigrams, n_clusters: int) -> Array:
    """The cluster of each word. The commonest words start alone, and all others together."""
    clusters = np.minimum(np.arange(len(bigrams.words)), n_clusters - 1)
    between, table = bigrams.between(clusters), n_log_n_table()
    clusters, sizes = np.append(clusters, len(between) - 1), between.sum(1)
    cells = np.array([between.T, between], order="C")  # [side, the neighbour's cluster, the word's]
    gains_of_one = ((cells + 1) * np.log(cells + 1) - cells * np.log(np.maximum(cells, 1))).astype(np.float32)
    sides = bigrams.sides()
    for _ in range(MAX_PASSES):
        gain = _exchange_pass(sides, bigrams.counts, clusters, sizes, cells, gains_of_one, table)
        if gain < MIN_GAIN_PER_TOKEN * bigrams.counts.sum():
            break
    return clusters[:-1]


@compiled
def _exchange_pass(
    sides: tuple[tuple[Array, Array, Array], ...],
    word_counts: Array,
    clusters: Array,
    sizes: Array,
    cells: Array,
    gains_of_one: Array,
    table: Array,
) -> float:
    n = len(sizes) - 1  # the boundary is the last cluster, and stays alone
    links, linked, n_linked = (
        np.zeros((2, n + 1), np.int64),
        np.zeros((2, n + 2), np.int64),
        np.zeros(2, np.int64),
    )
    scores, total_gain = np.zeros(n), 0.0
    size_costs = np.zeros(n)  # they depend only on a word's count, which it shares with the words around it
    for word, count in enumerate(word_counts):
        if word == 0 or count != word_counts[word - 1]:
            for cluster in range(n):
                size_costs[cluster] = _size_cost(table, sizes[cluster], count)
        own, repeats = clusters[word], 0
        if sizes[own] == count:
            continue  # merging two clusters never gains
        for side in range(2):
            rows, neighbours, bigram_counts = sides[side]
            for entry in range(rows[word], rows[word + 1]):
                if neighbours[entry] == word:
                    repeats = bigram_counts[entry]
                    continue
                cluster = clusters[neighbours[entry]]
                linked[side, n_linked[side]] = cluster
                n_linked[side] += links[side, cluster] == 0
                links[side, cluster] += bigram_counts[entry]

        sizes[own] -= count
        size_costs[own] = _size_cost(table, sizes[own], count)
        _shift(own, -1, links, linked, n_linked, repeats, cells, gains_of_one, table)
        _score(size_costs, links, linked, n_linked, repeats, cells, gains_of_one, table, scores)
        best, to_beat = own, scores[own] + MIN_GAIN_PER_MOVE
        for cluster in range(n):
            if scores[cluster] > to_beat:
                best, to_beat = cluster, scores[cluster] + MIN_GAIN_PER_MOVE
        total_gain += scores[best] - scores[own]
        clusters[word] = best
        sizes[best] += count
        size_costs[best] = _size_cost(table, sizes[best], count)
        _shift(best, 1, links, linked, n_linked, repeats, cells, gains_of_one, table)
        for side in range(2):
            for index in range(n_linked[side]):
                links[side, linked[side, index]] = 0
            n_linked[side] = 0
    return total_gain


@inlined
def _size_cost(table: Array, size: int, count: int) -> float:
    return 2 * (n_log_n(table, size + count) - n_log_n(table, size))


@compiled
def _shift(
    cluster: int,
    sign: int,
    links: Array,
    linked: Array,
    n_linked: Array,
    repeats: int,
    cells: Array,
    gains_of_one: Array,
    table: Array,
) -> None:
    """Add a word's bigrams to a cluster, or take them away."""
    for side in range(2):
        for index in range(n_linked[side] + side):  # once more, for the word beside itself
            other = linked[side, index] if index < n_linked[side] else cluster
            cell = cells[side, other, cluster] + sign * (
                links[side, other] if index < n_linked[side] else repeats
            )
            gain = n_log_n(table, cell + 1) - n_log_n(table, cell)
            cells[side, other, cluster] = cells[1 - side, cluster, other] = cell
            gains_of_one[side, other, cluster] = gains_of_one[1 - side, cluster, other] = gain


@compiled
def _score(
    size_costs: Array,
    links: Array,
    linked: Array,
    n_linked: Array,
    repeats: int,
    cells: Array,
    gains_of_one: Array,
    table: Array,
    scores: Array,
) -> None:
    """What the log-likelihood gains if a word that is in no cluster joins each."""
    for cluster in range(len(scores)):
        scores[cluster] = -size_costs[cluster]
    for side in range(2):
        for other in linked[side, : n_linked[side]]:
            added, row, gains = links[side, other], cells[side, other], gains_of_one[side, other]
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
            cell, after, before = cells[0, cluster, cluster], links[0, cluster], links[1, cluster]
            scores[cluster] += n_log_n(table, cell + after + before + repeats) + n_log_n(table, cell)
            scores[cluster] -= n_log_n(table, cell + after) + n_log_n(table, cell + before)
