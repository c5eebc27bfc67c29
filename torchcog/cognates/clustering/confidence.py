"""How sure the place of each word is."""

import numpy as np
from numpy import ndarray

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.core.jit import compiled


def confidences(graphs: Graphs, labels: ndarray, chances: ndarray) -> ndarray:
    """Each node's expected B-cubed F, given the chance that the two words of each link are cognate."""
    inside, outside = np.zeros((2, len(labels)))
    _sum_chances(graphs.rows, graphs.columns, chances, graphs.copies, labels, inside, outside)
    inside += graphs.copies
    return 2 * inside / (np.bincount(labels, graphs.copies)[labels] + inside + outside)


@compiled
def _sum_chances(
    rows: ndarray,
    columns: ndarray,
    chances: ndarray,
    copies: ndarray,
    labels: ndarray,
    inside: ndarray,
    outside: ndarray,
) -> None:
    for link in range(len(rows)):
        a, b = rows[link], columns[link]
        chance = chances[link] * (a != b)
        if labels[a] == labels[b]:
            inside[a] += chance * copies[b]
            inside[b] += chance * copies[a]
        else:
            outside[a] += chance * copies[b]
            outside[b] += chance * copies[a]
