"""How sure the place of each word is."""

import numpy as np
from numpy import ndarray

from torchcog.cognates.partition.graphs import Graphs
from torchcog.core.jit import compiled


def confidences(graphs: Graphs, labels: ndarray, threshold: float, doubt: float) -> ndarray:
    """Each node's B-cubed F, if two words were cognate with a chance that falls with their distance.

    The chance is a half at `threshold`, and reaches 1 and 0 at `doubt` below and above it.
    """
    inside, outside = np.zeros((2, len(labels)))
    _sum_chances(
        graphs.rows,
        graphs.columns,
        graphs.distances,
        graphs.copies,
        labels,
        threshold,
        doubt,
        inside,
        outside,
    )
    inside += graphs.copies
    return 2 * inside / (np.bincount(labels, graphs.copies)[labels] + inside + outside)


@compiled
def _sum_chances(
    rows: ndarray,
    columns: ndarray,
    distances: ndarray,
    copies: ndarray,
    labels: ndarray,
    threshold: float,
    doubt: float,
    inside: ndarray,
    outside: ndarray,
) -> None:
    for link in range(len(rows)):
        a, b = rows[link], columns[link]
        chance = min(max(0.5 + (threshold - distances[link]) / (2 * doubt), 0.0), 1.0) * (a != b)
        if labels[a] == labels[b]:
            inside[a] += chance * copies[b]
            inside[b] += chance * copies[a]
        else:
            outside[a] += chance * copies[b]
            outside[b] += chance * copies[a]
