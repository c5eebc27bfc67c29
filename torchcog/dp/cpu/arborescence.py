"""The algorithm of Chu, Liu and Edmonds on dense graphs, in quadratic time."""

import numpy as np
from numpy import ndarray

from torchcog.core.jit import compiled


@compiled
def find_heads(scores: ndarray, heads: ndarray) -> None:
    """Write the best `heads` [sentence, word] under `scores` [sentence, word, head]. Head 0 is the root."""
    for sentence in range(len(scores)):
        _find_tree(scores[sentence], heads[sentence])


@compiled
def _find_tree(scores: ndarray, heads: ndarray) -> None:
    """Write the `heads` [word] of one sentence's best tree, from its `scores` [word, head].

    A group is a word or a contracted cycle of groups. The search follows each group's best incoming arc, and
    contracts the cycles that it meets until one group is left. Only that group may choose the root, so the
    root gets exactly one arc.
    """
    n_words = len(scores)
    max_groups = 2 * n_words
    gains = np.empty((max_groups, n_words + 1))  # [group, head] the score of the best arc into the group
    targets = np.empty((max_groups, n_words + 1), np.int64)  # [group, head] the word that this arc enters
    for word in range(n_words):
        for head in range(n_words + 1):
            gains[word, head], targets[word, head] = scores[word, head], word
    group_of = np.arange(-1, n_words)  # [head] the outermost group that holds it
    parents = np.full(max_groups, -1)  # [group] the cycle that it was contracted into
    choices = np.zeros(max_groups, np.int64)  # [group] the head of its best arc
    is_on_path = np.zeros(max_groups, np.bool_)
    path = np.zeros(n_words + 1, np.int64)  # a stack of groups, each of which has chosen a head in the next
    depth = 1
    n_groups = n_words
    while True:
        group = path[depth - 1]
        is_on_path[group] = True
        best = 0
        for head in range(1, n_words + 1):
            if group_of[head] != group and (best == 0 or gains[group, head] > gains[group, best]):
                best = head
        choices[group] = best
        if best == 0:
            break
        source = group_of[best]
        if not is_on_path[source]:
            path[depth] = source
            depth += 1
            continue
        cycle = n_groups
        n_groups += 1
        gains[cycle] = -np.inf
        member = -1
        while member != source:
            depth -= 1
            member = path[depth]
            parents[member] = cycle
            for head in range(n_words + 1):
                gain = gains[member, head] - gains[member, choices[member]]
                if gain > gains[cycle, head]:
                    gains[cycle, head], targets[cycle, head] = gain, targets[member, head]
        for head in range(1, n_words + 1):
            if parents[group_of[head]] == cycle:
                group_of[head] = cycle
        path[depth] = cycle
        depth += 1

    # From the outside in, each group keeps its choice unless an outer arc has already entered it.
    is_entered = np.zeros(max_groups, np.bool_)
    for group in range(n_groups - 1, -1, -1):
        if not is_entered[group]:
            inner = targets[group, choices[group]]
            heads[inner] = choices[group]
            while inner != group:
                is_entered[inner] = True
                inner = parents[inner]
