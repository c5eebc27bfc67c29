"""From distances to cognate sets, one concept at a time (Rama et al. 2017, section 5)."""

from dataclasses import dataclass

import numpy as np

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.infomap import infomap
from torchcog.cognates.clustering.linkage import average_linkage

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

    def __call__(self, graphs: Graphs, kept_sets: np.ndarray | None = None) -> np.ndarray:
        """[node] A label for each node's set, below the number of nodes.

        Only average linkage uses `kept_sets` [node], the experts' sets that the nodes must stay in, or -1.
        """
        if self.method == "infomap":
            return infomap(graphs, self.seed)
        if self.method == "average":
            kept = np.full(len(graphs.nodes), -1) if kept_sets is None else kept_sets
            threshold = np.float32(self.threshold)
            return average_linkage(graphs.distances.copy(), graphs.starts, graphs.copies, kept, threshold)
        from scipy.sparse import coo_array, csgraph  # slow to import

        links = np.ones(len(graphs.rows), bool), (graphs.rows, graphs.columns)
        return csgraph.connected_components(coo_array(links, [len(graphs.nodes)] * 2), directed=False)[1]
