"""The graphs that a partitioner cuts into cognate sets."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from torchcog.dp import SimilarPairs
from torchcog.dp.triangles import spans

LINKS_PER_TASK = 20_000


class Graphs(NamedTuple):
    """One graph per group. Links have `columns <= rows`; a node's link to itself joins its copies."""

    nodes: np.ndarray  # [node] its index among all nodes
    copies: np.ndarray  # [node]
    starts: np.ndarray  # [graph + 1] each graph's first node
    rows: np.ndarray  # [link] ascending
    columns: np.ndarray  # [link]
    distances: np.ndarray  # [link]

    @classmethod
    def of(cls, block: SimilarPairs, copies: np.ndarray) -> Self:
        nodes, *rest = (tensor.cpu().numpy() for tensor in block)
        return cls(nodes, copies[nodes], *rest)

    def within(self, max_distance: float) -> Self:
        """The graphs without their longer links."""
        is_kept = self.distances <= np.float32(max_distance)
        if is_kept.all():
            return self
        kept = np.flatnonzero(is_kept)
        return self._replace(rows=self.rows[kept], columns=self.columns[kept], distances=self.distances[kept])

    def link_starts(self) -> np.ndarray:
        return np.searchsorted(self.rows, self.starts.astype(self.rows.dtype))

    def split(self, n_links: int = LINKS_PER_TASK) -> Iterator["Graphs"]:
        """Runs of whole graphs with at most `n_links` links, or single graphs."""
        if len(self.starts) == 2:  # a copy of a large graph would double its memory
            yield self
            return
        link_starts = self.link_starts()
        for run in spans(link_starts, n_links):
            first = int(self.starts[run.start])
            nodes = slice(first, self.starts[run.stop])
            links = slice(link_starts[run.start], link_starts[run.stop])
            starts = self.starts[run.start : run.stop + 1] - first
            rows, columns = self.rows[links] - first, self.columns[links] - first
            yield Graphs(self.nodes[nodes], self.copies[nodes], starts, rows, columns, self.distances[links])
