"""The confidence that each word is in the right cognate set."""

import numpy as np
from numpy import ndarray

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.core.jit import compiled


def confidences(graphs: Graphs, labels: ndarray, probabilities: ndarray) -> ndarray:
    """[node] The B-cubed F that each node's words can expect, from 0 to 1.

    `labels` [node] are the nodes' sets, and `probabilities` [link] say how likely it is that the two words of
    a link are cognate. Words without a link are taken to be unrelated.
    """
    inside, outside = np.zeros((2, len(labels)))
    _add_expected_cognates(graphs, labels, probabilities, inside, outside)
    inside += graphs.copies  # a word is cognate with itself and its copies
    set_sizes = np.bincount(labels, graphs.copies)[labels]
    return 2 * inside / (set_sizes + inside + outside)


@compiled
def _add_expected_cognates(
    graphs: Graphs, labels: ndarray, probabilities: ndarray, inside: ndarray, outside: ndarray
) -> None:
    """Add to `inside` and `outside` [node] how many cognates other nodes hold, in its set and beyond it."""
    for link in range(len(graphs.rows)):
        a, b = graphs.rows[link], graphs.columns[link]
        probability = probabilities[link] * (a != b)
        if labels[a] == labels[b]:
            inside[a] += probability * graphs.copies[b]
            inside[b] += probability * graphs.copies[a]
        else:
            outside[a] += probability * graphs.copies[b]
            outside[b] += probability * graphs.copies[a]
