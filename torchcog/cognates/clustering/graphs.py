"""The graphs of close words that are partitioned into cognate sets."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from torchcog.dp import SimilarPairs
from torchcog.dp.ragged import spans

LINKS_PER_TASK = 20_000


class Graphs(NamedTuple):
    """Several undirected graphs side by side, one for each group of words that are compared.

    A node stands for one or more words with the same sounds, its copies. Nodes are numbered on from graph to
    graph. A link joins the nodes `rows[link]` and `columns[link]`, and a link to itself joins a node's
    copies.
    """

    nodes: np.ndarray  # [node] its index among the nodes of the whole list
    copies: np.ndarray  # [node] how many words it stands for
    starts: np.ndarray  # [graph + 1] each graph's first node, and then the number of nodes
    rows: np.ndarray  # [link] ascending
    columns: np.ndarray  # [link] at most the link's row
    distances: np.ndarray  # [link] from 0 to 1

    @classmethod
    def of(cls, block: SimilarPairs, copies: np.ndarray) -> Self:
        """The graphs of a block from a model's `close_pairs`. `copies` covers the nodes of the whole list."""
        nodes, starts, rows, columns, distances = (tensor.cpu().numpy() for tensor in block)
        return cls(nodes, copies[nodes], starts, rows, columns, distances)

    def within(self, max_distance: float) -> Self:
        """The graphs without the links that are longer than `max_distance`."""
        is_kept = self.distances <= np.float32(max_distance)
        if is_kept.all():
            return self
        kept = np.flatnonzero(is_kept)
        return self._replace(rows=self.rows[kept], columns=self.columns[kept], distances=self.distances[kept])

    def link_starts(self) -> np.ndarray:
        """[graph + 1] Each graph's first link, and then the number of links."""
        return np.searchsorted(self.rows, self.starts.astype(self.rows.dtype))

    def split(self, n_links: int = LINKS_PER_TASK) -> Iterator["Graphs"]:
        """Yield runs of whole graphs with at most `n_links` links in all. A larger graph comes alone."""
        if len(self.starts) == 2:  # a copy of a large graph would double its memory
            yield self
            return
        link_starts = self.link_starts()
        for run in spans(link_starts, n_links):
            first_node = int(self.starts[run.start])
            nodes = slice(first_node, self.starts[run.stop])
            links = slice(link_starts[run.start], link_starts[run.stop])
            starts = self.starts[run.start : run.stop + 1] - first_node
            rows = self.rows[links] - first_node
            columns = self.columns[links] - first_node
            yield Graphs(self.nodes[nodes], self.copies[nodes], starts, rows, columns, self.distances[links])
