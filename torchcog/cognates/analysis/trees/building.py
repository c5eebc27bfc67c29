"""Trees from distances: neighbour joining (Saitou and Nei 1987) and UPGMA."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from torchcog.cognates.data.names import rank_names
from torchcog.core.errors import check_choice
from torchcog.core.jit import compiled

TREE_METHODS = ("nj", "upgma")


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A rooted binary tree of doculects. Its first nodes are the leaves.

    Attributes:
        names: [leaf] The doculects, in alphabetical order.
        parents: [node] The node above it, or -1 for the root.
        lengths: [node] The length of the branch above it.
    """

    names: Sequence[str]
    parents: ndarray
    lengths: ndarray

    def __repr__(self) -> str:
        return self.newick()

    def children(self) -> list[list[int]]:
        """The children of each node, and as a last item a list that holds the root."""
        children: list[list[int]] = [[] for _ in range(len(self.parents) + 1)]
        for node, parent in enumerate(self.parents.tolist()):
            children[parent].append(node)
        return children

    def newick(self, labels: Sequence[str] | None = None) -> str:
        """Write the tree in the Newick format.

        Args:
            labels: [leaf] What to write for the leaves, as it is; by default their names, quoted if need be.

        Returns:
            One line with branch lengths, which ends in a semicolon.
        """
        labels = labels or list(map(_newick_label, self.names))
        children = self.children()
        pieces = []
        # The nodes and text that are still to be written, last first. Trees are deeper than Python recurses.
        stack: list[int | str] = [";", *children[-1]]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                pieces.append(node)
                continue
            length = f":{self.lengths[node]:.6f}" if self.parents[node] >= 0 else ""
            if children[node]:
                stack += [")" + length, children[node][1], ",", children[node][0], "("]
            else:
                pieces.append(labels[node] + length)
        return "".join(pieces)


def build_tree(names: Sequence[str], distances: ndarray, method: str = "nj") -> Tree:
    """The tree of the named doculects, from their `distances` [doculect, doculect].

    `method` is "nj" for neighbour joining, rooted at the midpoint, or "upgma". The doculects are sorted by
    name, so that the tree does not depend on their order.
    """
    check_choice("tree", method, TREE_METHODS)
    order = rank_names(names).argsort(kind="stable")
    distances = distances[np.ix_(order, order)]
    parents = np.full(2 * len(names) - 1, -1)
    lengths = np.zeros(len(parents))
    if len(names) > 1 and method == "upgma":
        _upgma(distances, parents, lengths)
    elif len(names) > 1:
        _join_neighbours(distances.astype(np.float64), parents, lengths)
        np.maximum(lengths, 0, out=lengths)
        _root_at_midpoint(parents, lengths)
    return Tree([names[leaf] for leaf in order], parents, lengths)


def _newick_label(name: str) -> str:
    """The name, in quotes unless it is all letters and digits. Even a bare _ would stand for a space."""
    return name if re.fullmatch("[A-Za-z0-9]+", name) else "'" + name.replace("'", "''") + "'"


def _upgma(distances: ndarray, parents: ndarray, lengths: ndarray) -> None:
    """Fill in `parents` and `lengths` [node] by UPGMA."""
    from scipy.cluster.hierarchy import linkage  # slow to import
    from scipy.spatial.distance import squareform

    n_leaves = len(distances)
    merges = linkage(squareform(distances, checks=False), "average")  # [merge, (node, node, distance, size)]
    parents[merges[:, :2].astype(int)] = n_leaves + np.arange(n_leaves - 1)[:, None]
    heights = np.concatenate([np.zeros(n_leaves), merges[:, 2] / 2])
    lengths[:] = heights[parents] - heights


@compiled
def _join_neighbours(distances: ndarray, parents: ndarray, lengths: ndarray) -> None:
    """Fill in `parents` and `lengths` [node] by neighbour joining. A parent comes after its children.

    `distances` is overwritten: its first `n_rows` rows and columns are those of the clusters that remain.
    """
    n_leaves = len(distances)
    node_of_row = np.arange(n_leaves)
    sums = distances.sum(1)
    # [row] No distance to an earlier row is below this bound, which spares most rows the search.
    lower_bounds = np.zeros(n_leaves)
    for n_rows in range(n_leaves, 1, -1):
        # Find the rows a > b with the lowest value of the criterion Q.
        scale = max(n_rows - 2, 1)
        a, b = 1, 0
        lowest_q = np.inf
        largest_sum = sums[0]
        for i in range(1, n_rows):
            if scale * lower_bounds[i] - sums[i] - largest_sum < lowest_q:
                lower_bounds[i] = np.inf
                for j in range(i):
                    lower_bounds[i] = min(lower_bounds[i], distances[i, j])
                    q = scale * distances[i, j] - sums[i] - sums[j]
                    if q < lowest_q:
                        lowest_q = q
                        a, b = i, j
            largest_sum = max(largest_sum, sums[i])

        # Their parent takes over row b.
        between = distances[a, b]
        parent = 2 * n_leaves - n_rows
        lengths[node_of_row[a]] = (between + (sums[a] - sums[b]) / scale) / 2
        lengths[node_of_row[b]] = between - lengths[node_of_row[a]]
        parents[node_of_row[a]] = parents[node_of_row[b]] = parent
        node_of_row[b] = parent
        sums[b] = 0
        for k in range(n_rows):
            if k != a and k != b:
                to_parent = (distances[a, k] + distances[b, k] - between) / 2
                sums[k] += to_parent - distances[a, k] - distances[b, k]
                sums[b] += to_parent
                distances[b, k] = distances[k, b] = to_parent

        # The last row moves into row a.
        last = n_rows - 1
        node_of_row[a] = node_of_row[last]
        sums[a] = sums[last]
        for k in range(last):
            distances[a, k] = distances[k, a] = distances[last, k]
        for k in range(last):
            lower_bounds[k] = min(lower_bounds[k], distances[a, k], distances[b, k])
        lower_bounds[a] = lower_bounds[b] = -np.inf


def _root_at_midpoint(parents: ndarray, lengths: ndarray) -> None:
    """Move the root, which is the last node, halfway between the two leaves that are furthest apart."""
    root = len(parents) - 1
    node, path_length = _longest_path(parents, lengths)
    to_midpoint = path_length / 2
    while to_midpoint > lengths[node] and parents[node] != root:
        to_midpoint -= lengths[node]
        node = parents[node]

    # The root goes into the branch above `node`. The branches from there up to the old root turn round, and
    # the last of them is joined with the branch on the old root's other side.
    path = [node]
    while parents[path[-1]] != root:
        path.append(parents[path[-1]])
    [other_side] = [child for child in np.flatnonzero(parents == root).tolist() if child != path[-1]]
    ancestors = path[1:]
    new_lengths = [to_midpoint, max(lengths[node] - to_midpoint, 0), *lengths[ancestors]]
    new_lengths[-1] += lengths[other_side]
    parents[[node, *ancestors, other_side]] = [root, root, *ancestors]
    lengths[[node, *ancestors, other_side]] = new_lengths


def _longest_path(parents: ndarray, lengths: ndarray) -> tuple[int, float]:
    """The deeper end of the longest path between two leaves, and its length. Children precede parents."""
    depths = np.zeros(len(parents))  # [node] the length of the longest path down from it
    deepest_leaves = np.arange(len(parents))  # [node] where that path ends
    longest = (0, -1.0)
    for node, parent in enumerate(parents[:-1].tolist()):
        is_second_child = deepest_leaves[parent] != parent
        depth = depths[node] + lengths[node]
        through_parent = depth + depths[parent]
        if not is_second_child or depth > depths[parent]:
            depths[parent] = depth
            deepest_leaves[parent] = deepest_leaves[node]
        if is_second_child and through_parent > longest[1]:
            longest = (deepest_leaves[parent], through_parent)
    return longest
