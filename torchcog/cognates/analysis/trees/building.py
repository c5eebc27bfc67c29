"""Trees from distances: neighbour joining (Saitou and Nei 1987) and UPGMA."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from torchcog.cognates.data.names import rank_names
from torchcog.core.errors import check_choice
from torchcog.core.jit import compiled

METHODS = ("nj", "upgma")


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """Rooted and binary. The first nodes are the leaves."""

    names: Sequence[str]  # [leaf]
    parents: ndarray  # [node] -1 for the root
    lengths: ndarray  # [node] of the branch above it

    def __repr__(self) -> str:
        return self.newick()

    def children(self) -> list[list[int]]:
        """Those of each node. The last item holds the root."""
        children: list[list[int]] = [[] for _ in range(len(self.parents) + 1)]
        for node, parent in enumerate(self.parents.tolist()):
            children[parent].append(node)
        return children

    def newick(self, labels: Sequence[str] | None = None) -> str:
        """A name is quoted unless it is all letters and digits, since a bare _ stands for a space."""
        labels = labels or [x if re.fullmatch("[A-Za-z0-9]+", x) else _quoted(x) for x in self.names]
        children, pieces = self.children(), []
        pending: list[int | str] = [
            ";",
            *children[-1],
        ]  # a stack, since trees are deeper than Python recurses
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                pieces.append(node)
                continue
            length = f":{self.lengths[node]:.6f}" if self.parents[node] >= 0 else ""
            if children[node]:
                pending += [")" + length, children[node][1], ",", children[node][0], "("]
            else:
                pieces.append(labels[node] + length)
        return "".join(pieces)


def build_tree(names: Sequence[str], distances: ndarray, method: str = "nj") -> Tree:
    """Ties are broken by the alphabet, so that the order of the rows leaves no trace."""
    check_choice("tree", method, METHODS)
    order, n_leaves = rank_names(names).argsort(kind="stable"), len(names)
    names, distances = [names[leaf] for leaf in order], distances[np.ix_(order, order)]
    parents, lengths = np.full(2 * n_leaves - 1, -1), np.zeros(2 * n_leaves - 1)
    if n_leaves > 1 and method == "upgma":
        _join_closest(distances, parents, lengths)
    elif n_leaves > 1:
        _join_neighbours(distances.astype(np.float64), parents, lengths)
        _root_at_midpoint(parents, np.maximum(lengths, 0, out=lengths))
    return Tree(names, parents, lengths)


def _quoted(name: str) -> str:
    return "'" + name.replace("'", "''") + "'"


def _join_closest(distances: ndarray, parents: ndarray, lengths: ndarray) -> None:
    from scipy.cluster.hierarchy import linkage  # slow to import
    from scipy.spatial.distance import squareform

    merges, n_leaves = linkage(squareform(distances, checks=False), "average"), len(distances)
    parents[merges[:, :2].astype(int)] = n_leaves + np.arange(n_leaves - 1)[:, None]
    heights = np.concatenate([np.zeros(n_leaves), merges[:, 2] / 2])
    lengths[:] = heights[parents] - heights


@compiled
def _join_neighbours(distances: ndarray, parents: ndarray, lengths: ndarray) -> None:
    """The clusters that remain fill the first rows of `distances`."""
    n_leaves = len(distances)
    nodes, sums = np.arange(n_leaves), distances.sum(1)
    # No distance to an earlier row is below a row's floor, which spares most rows the search.
    floors = np.zeros(n_leaves)
    for size in range(n_leaves, 1, -1):
        scale, best, a, b, largest = max(size - 2, 1), np.inf, 1, 0, sums[0]
        for i in range(1, size):
            if scale * floors[i] - sums[i] - largest < best:
                floors[i] = np.inf
                for j in range(i):
                    floors[i] = min(floors[i], distances[i, j])
                    if scale * distances[i, j] - sums[i] - sums[j] < best:
                        best, a, b = scale * distances[i, j] - sums[i] - sums[j], i, j
            largest = max(largest, sums[i])
        between, last = distances[a, b], size - 1
        lengths[nodes[a]] = (between + (sums[a] - sums[b]) / scale) / 2
        lengths[nodes[b]] = between - lengths[nodes[a]]
        parents[nodes[a]] = parents[nodes[b]] = nodes[b] = 2 * n_leaves - size
        sums[b] = 0
        for k in range(size):
            if k != a and k != b:
                joined = (distances[a, k] + distances[b, k] - between) / 2
                sums[k] += joined - distances[a, k] - distances[b, k]
                sums[b] += joined
                distances[b, k] = distances[k, b] = joined
        for k in range(last):
            distances[a, k] = distances[k, a] = distances[last, k]
        nodes[a], sums[a] = nodes[last], sums[last]
        for k in range(last):
            floors[k] = -np.inf if k in (a, b) else min(floors[k], distances[a, k], distances[b, k])


def _root_at_midpoint(parents: ndarray, lengths: ndarray) -> None:
    """Move the root, which is the last node, halfway between the two leaves that are furthest apart."""
    root = len(parents) - 1
    # [node] the length and the end of the longest path down from it. Children come before their parents.
    depths, ends, longest = np.zeros(len(parents)), np.arange(len(parents)), (-1.0, 0)
    for node, parent in enumerate(parents[:root].tolist()):
        depth, is_second = depths[node] + lengths[node], ends[parent] != parent
        total = depth + depths[parent]
        if not is_second or depth > depths[parent]:
            depths[parent], ends[parent] = depth, ends[node]
        if is_second and total > longest[0]:
            longest = total, ends[parent]
    remaining, node = longest[0] / 2, longest[1]
    while remaining > lengths[node] and parents[node] != root:
        remaining, node = remaining - lengths[node], parents[node]

    # The root goes into the branch above `node`, and the branches from there to the old root turn round.
    below, above, length = root, parents[node], max(lengths[node] - remaining, 0)
    parents[node], lengths[node] = root, remaining
    came_from = node
    sides = np.flatnonzero(parents[:root] == root).tolist()
    while above != root:
        next_above, next_length = parents[above], lengths[above]
        parents[above], lengths[above] = below, length
        below, came_from, above, length = above, above, next_above, next_length
    [other] = [side for side in sides if side not in (node, came_from)]
    parents[other], lengths[other] = below, lengths[other] + length
