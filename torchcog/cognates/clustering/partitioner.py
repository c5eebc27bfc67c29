"""From distances to cognate sets, one concept at a time (Rama et al. 2017, section 5)."""

from dataclasses import dataclass

import numpy as np

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.infomap import infomap
from torchcog.cognates.clustering.linkage import average_linkage, connected_components

PARTITION_METHODS = ("infomap", "average", "components")


@dataclass(frozen=True)
class Partitioner:
    """A way to cut graphs of words into cognate sets.

    Attributes:
        method: One of `PARTITION_METHODS`.
        threshold: The greatest distance of linked words or, for average linkage, of sets that are merged.
        seed: The seed of InfoMap's random search.
    """

    method: str = "infomap"
    threshold: float = 0.5
    seed: int = 0

    @property
    def max_distance(self) -> float:
        """The graphs must have all links up to this distance, and no longer ones."""
        return 1.0 if self.method == "average" else self.threshold

    def __call__(self, graphs: Graphs, codes: np.ndarray | None = None) -> np.ndarray:
        """[node] A label for each node's set, below the number of nodes.

        Only average linkage uses `codes` [node], the experts' sets that the nodes must stay in, or -1.
        """
        if self.method == "infomap":
            return infomap(graphs, self.seed)
        if self.method == "average":
            return average_linkage(graphs, self.threshold, codes)
        return connected_components(graphs)
