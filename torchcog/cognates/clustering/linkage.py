"""The two alternatives to InfoMap: connected components and average linkage.

Average linkage is written here because SciPy's holds the GIL, and has no weighted leaves, so that it would
need a leaf for each copy of a node. A *triangle* holds the distances of one graph: the lower triangle of
their matrix with its diagonal, row by row.
"""

import numpy as np
from numpy import ndarray

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.core.jit import compiled, inlined

TOGETHER = -1.0  # a distance below all others
APART = 1e30  # a distance that no average can bring under a threshold


def connected_components(graphs: Graphs) -> ndarray:
    """[node] A label that is shared by all nodes which a path of links connects."""
    from scipy.sparse import coo_array, csgraph  # slow to import

    links = np.ones(len(graphs.rows), bool), (graphs.rows, graphs.columns)
    return csgraph.connected_components(coo_array(links, shape=[len(graphs.nodes)] * 2), directed=False)[1]


def average_linkage(graphs: Graphs, threshold: float, codes: ndarray | None = None) -> ndarray:
    """[node] The labels of the clusters that UPGMA forms up to `threshold`. The graphs must be complete.

    Nodes with the same of the `codes` [node] are always merged, and those with different ones never.
    The code -1 leaves a node free.
    """
    codes = np.full(len(graphs.nodes), -1) if codes is None else codes
    triangles = graphs.distances.copy()
    sizes = graphs.copies.copy()
    return _link_graphs(graphs.starts, graphs.link_starts(), triangles, sizes, codes, np.float32(threshold))


def link_triangle(triangle: ndarray, sizes: ndarray, codes: ndarray, threshold: float) -> ndarray:
    """Like `average_linkage`, for one graph whose nodes have `sizes` words. The triangle is overwritten."""
    starts = np.array([0, len(sizes)])
    link_starts = np.array([0, len(triangle)])
    return _link_graphs(starts, link_starts, triangle, sizes.copy(), codes, np.float32(threshold))


@compiled
def _link_graphs(
    starts: ndarray,
    link_starts: ndarray,
    triangles: ndarray,
    sizes: ndarray,
    codes: ndarray,
    threshold: np.float32,
) -> ndarray:
    """[node] The last node of each node's cluster. `triangles` [link] and `sizes` [node] are overwritten.

    `starts` and `link_starts` [graph + 1] give each graph's first node and the start of its triangle.
    """
    labels = np.empty(len(sizes), np.int64)
    for graph in range(len(starts) - 1):
        first, stop = starts[graph], starts[graph + 1]
        triangle = triangles[link_starts[graph] :]
        coded = np.flatnonzero(codes[first:stop] >= 0)
        for a in coded:
            for b in coded:
                triangle[_cell(int(a), int(b))] = TOGETHER if codes[first + a] == codes[first + b] else APART
        parents = _merge_nearest(triangle, sizes[first:stop], threshold)
        for node in range(stop - first - 1, -1, -1):  # parents come after their children
            labels[first + node] = first + node if parents[node] == node else labels[first + parents[node]]
    return labels


@inlined
def _merge_nearest(triangle: ndarray, sizes: ndarray, threshold: np.float32) -> ndarray:
    """[node] The later node that each node was merged into, or itself.

    A chain of nearest neighbours is followed until two clusters are nearest to each other, which then merge.
    A cluster that has been merged into another, or has no neighbour within the threshold, gets the size 0.
    """
    parents = np.arange(len(sizes))
    chain = np.empty(len(sizes), np.int64)
    chain_length = 0
    for start in range(len(sizes)):
        while chain_length or sizes[start]:
            if not chain_length:
                chain[0] = start
                chain_length = 1
            tip = chain[chain_length - 1]
            previous = chain[chain_length - 2] if chain_length > 1 else -1
            nearest = previous  # it wins a tie, so that the chain never runs in a circle
            shortest = triangle[_cell(tip, previous)] if chain_length > 1 else np.float32(np.inf)
            for other in range(len(sizes)):
                if sizes[other] and other != tip and triangle[_cell(tip, other)] < shortest:
                    nearest = other
                    shortest = triangle[_cell(tip, other)]
            if shortest > threshold:
                sizes[tip] = 0
                chain_length -= 1
            elif nearest != previous:
                chain[chain_length] = nearest
                chain_length += 1
            else:
                low, high = min(tip, nearest), max(tip, nearest)
                share_of_low = sizes[low] / (sizes[low] + sizes[high])
                parents[low] = high
                sizes[high] += sizes[low]
                sizes[low] = 0
                chain_length -= 2
                for other in range(len(sizes)):
                    if sizes[other]:
                        to_low = triangle[_cell(low, other)]
                        to_high = np.float64(triangle[_cell(high, other)])
                        triangle[_cell(high, other)] = to_high + share_of_low * (to_low - to_high)
    return parents


@compiled
def _cell(a: int, b: int) -> int:
    """Where the distance of two nodes is in a triangle."""
    return max(a, b) * (max(a, b) + 1) // 2 + min(a, b)
