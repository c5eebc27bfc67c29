"""From distances to cognate sets, one concept at a time (Rama et al. 2017, section 5)."""

from dataclasses import dataclass

import numpy as np

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.infomap import infomap
from torchcog.cognates.clustering.linkage import average_linkage, components
from torchcog.core.errors import check_choice, check_number, check_seed

METHODS = ("infomap", "average", "components")


@dataclass(frozen=True)
class Partitioner:
    method: str = "infomap"
    threshold: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("partition", self.method, METHODS)
        check_number("threshold", self.threshold, 0, 1)
        check_seed(self.seed)

    @property
    def max_distance(self) -> float:
        """The longest link that the method needs."""
        return 1.0 if self.method == "average" else self.threshold

    def __call__(self, graphs: Graphs, codes: np.ndarray | None = None) -> np.ndarray:
        """A label per node, below the number of nodes. Average linkage can keep to experts' `codes`."""
        if self.method == "infomap":
            return infomap(graphs, self.seed)
        return (
            average_linkage(graphs, self.threshold, codes) if self.method == "average" else components(graphs)
        )
