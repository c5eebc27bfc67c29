"""The two alternatives to InfoMap: connected components and average linkage."""

import numpy as np
from numpy import ndarray

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.core.jit import compiled, inlined

# Distances that are below all others, and that no average can bring under a threshold.
TOGETHER, APART = -1.0, 1e30


def components(graphs: Graphs) -> ndarray:
    from scipy.sparse import coo_array, csgraph  # slow to import

    links = np.ones(len(graphs.rows), bool), (graphs.rows, graphs.columns)
    return csgraph.connected_components(coo_array(links, shape=[len(graphs.nodes)] * 2), directed=False)[1]


def average_linkage(graphs: Graphs, threshold: float, codes: ndarray | None = None) -> ndarray:
    """UPGMA over the words, cut at `threshold`. The graphs must be complete.

    Nodes with the same code are joined, and those with different ones never; -1 is no code.

    SciPy's has no weighted leaves, so it needs a leaf for each copy of a node, and it holds the GIL.
    """
    labels, codes = (
        np.empty(len(graphs.nodes), np.int64),
        np.full(len(graphs.nodes), -1) if codes is None else codes,
    )
    arrays = graphs.starts, graphs.link_starts(), graphs.distances.copy(), graphs.copies.copy()
    _link_all(*arrays, codes, np.float32(threshold), labels)
    return labels


def link_triangle(distances: ndarray, sizes: ndarray, codes: ndarray, threshold: float) -> ndarray:
    """The same for one graph, given as a lower triangle with its diagonal, which is used up."""
    labels, starts, link_starts = (
        np.empty(len(sizes), np.int64),
        np.array([0, len(sizes)]),
        np.array([0, len(distances)]),
    )
    _link_all(starts, link_starts, distances, sizes.copy(), codes, np.float32(threshold), labels)
    return labels


@compiled
def _link_all(
    starts: ndarray,
    link_starts: ndarray,
    distances: ndarray,
    sizes: ndarray,
    codes: ndarray,
    threshold: np.float32,
    labels: ndarray,
) -> None:
    for graph in range(len(starts) - 1):
        first, stop = starts[graph], starts[graph + 1]
        triangle, coded = distances[link_starts[graph] :], np.flatnonzero(codes[first:stop] >= 0)
        for a in coded:
            for b in coded:
                triangle[_cell(int(a), int(b))] = TOGETHER if codes[first + a] == codes[first + b] else APART
        parents = _link(triangle, sizes[first:stop], threshold)
        for node in range(stop - first - 1, -1, -1):  # parents come after their children
            labels[first + node] = first + node if parents[node] == node else labels[first + parents[node]]


@inlined
def _link(triangle: ndarray, sizes: ndarray, threshold: np.float32) -> ndarray:
    """Follow a chain of nearest neighbours to a mutual pair and merge it.

    A cluster that has been merged away, or has no neighbour within the threshold, gets the size 0.
    """
    parents, chain, depth = np.arange(len(sizes)), np.empty(len(sizes), np.int64), 0
    for root in range(len(sizes)):
        while depth or sizes[root]:
            if not depth:
                chain[0], depth = root, 1
            tip = chain[depth - 1]
            nearest = previous = chain[depth - 2] if depth > 1 else -1
            shortest = triangle[_cell(tip, previous)] if depth > 1 else np.float32(np.inf)
            for other in range(len(sizes)):
                if sizes[other] and other != tip and triangle[_cell(tip, other)] < shortest:
                    nearest, shortest = other, triangle[_cell(tip, other)]
            if shortest > threshold:
                sizes[tip], depth = 0, depth - 1
            elif nearest != previous:
                chain[depth], depth = nearest, depth + 1
            else:
                low, high = min(tip, nearest), max(tip, nearest)
                share = sizes[low] / (sizes[low] + sizes[high])
                parents[low], sizes[low], sizes[high], depth = high, 0, sizes[low] + sizes[high], depth - 2
                for other in range(len(sizes)):
                    if sizes[other]:
                        to_high = np.float64(triangle[_cell(high, other)])
                        triangle[_cell(high, other)] = to_high + share * (
                            triangle[_cell(low, other)] - to_high
                        )
    return parents


@compiled
def _cell(x: int, y: int) -> int:
    return max(x, y) * (max(x, y) + 1) // 2 + min(x, y)
