"""Average linkage (UPGMA) up to a threshold.

It is written here because SciPy's holds the GIL, and has no weighted leaves, so that it would need a leaf for
each copy of a node. A *triangle* holds the distances of one graph: the lower triangle of their matrix with
its diagonal, row by row.
"""

import numpy as np
from numpy import ndarray

from torchcog.core.jit import compiled, inlined

TOGETHER = -1.0  # a distance below all others
APART = 1e30  # a distance that no average can bring under a threshold


@compiled
def average_linkage(
    triangles: ndarray, starts: ndarray, sizes: ndarray, kept_sets: ndarray, threshold: np.float32
) -> ndarray:
    """Cluster the nodes of complete graphs by UPGMA.

    Args:
        triangles: [link] The triangles of the graphs, end to end. They are overwritten.
        starts: [graph + 1] Each graph's first node, and then the number of nodes.
        sizes: [node] How many words it stands for.
        kept_sets: [node] Nodes of one set are always merged, and those of two never. -1 leaves a node free.
        threshold: The greatest distance of clusters that are merged.

    Returns:
        [node] The last node of its cluster.
    """
    labels = np.empty(len(sizes), np.int64)
    for graph in range(len(starts) - 1):
        first, stop = starts[graph], starts[graph + 1]
        sets = kept_sets[first:stop]
        kept = np.flatnonzero(sets >= 0)
        for a in kept:
            for b in kept:
                triangles[_cell(int(a), int(b))] = TOGETHER if sets[a] == sets[b] else APART
        parents = _merge_nearest(triangles, sizes[first:stop].copy(), threshold)
        for node in range(stop - first - 1, -1, -1):  # parents come after their children
            labels[first + node] = first + node if parents[node] == node else labels[first + parents[node]]
        triangles = triangles[_cell(stop - first, 0) :]  # the next graph's comes first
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
