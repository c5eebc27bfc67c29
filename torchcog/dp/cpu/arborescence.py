"""The algorithm of Chu, Liu and Edmonds on dense graphs, in quadratic time."""

import numpy as np
from numpy import ndarray

from torchcog.core.jit import compiled


@compiled
def find_heads(scores: ndarray, heads: ndarray) -> None:
    for sentence in range(len(scores)):
        _find_tree(scores[sentence], heads[sentence])


@compiled
def _find_tree(scores: ndarray, heads: ndarray) -> None:
    """Contracts cycles of words until one is left. The root is no word's choice before, so it gets one arc.

    A `group` is a word or a contracted cycle. Arcs are kept by the group they enter and the word they leave.
    """
    n = len(scores)
    gains, targets = np.empty((2 * n, n + 1)), np.empty((2 * n, n + 1), np.int64)
    for word in range(n):
        for head in range(n + 1):
            gains[word, head], targets[word, head] = scores[word, head], word
    group_of, parents = np.arange(-1, n), np.full(2 * n, -1)  # by head; by group
    choices, is_on_path = np.zeros(2 * n, np.int64), np.zeros(2 * n, np.bool_)
    path, depth, n_groups = np.zeros(n + 1, np.int64), 1, n
    while True:
        group, best = path[depth - 1], 0
        is_on_path[group] = True
        for head in range(1, n + 1):
            if group_of[head] != group and (best == 0 or gains[group, head] > gains[group, best]):
                best = head
        choices[group] = best
        if best == 0:
            break
        source = group_of[best]
        if not is_on_path[source]:
            path[depth], depth = source, depth + 1
            continue
        cycle, n_groups, member = n_groups, n_groups + 1, -1
        gains[cycle] = -np.inf
        while member != source:
            depth -= 1
            member = path[depth]
            parents[member] = cycle
            for head in range(n + 1):
                gain = gains[member, head] - gains[member, choices[member]]
                if gain > gains[cycle, head]:
                    gains[cycle, head], targets[cycle, head] = gain, targets[member, head]
        for head in range(1, n + 1):
            if parents[group_of[head]] == cycle:
                group_of[head] = cycle
        path[depth], depth = cycle, depth + 1

    # From the outside in, each group keeps its choice unless an outer arc has already entered it.
    is_entered = np.zeros(2 * n, np.bool_)
    for group in range(n_groups - 1, -1, -1):
        if not is_entered[group]:
            inner = targets[group, choices[group]]
            heads[inner] = choices[group]
            while inner != group:
                is_entered[inner], inner = True, parents[inner]
