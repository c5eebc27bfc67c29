"""The links between words that cognate sets are cut from, as a networkx graph."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

import numpy as np

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.limits import check_links, check_size
from torchcog.cognates.clustering.settings import LinkSettings
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.families import grouped
from torchcog.cognates.models.base import CognateModel, load_model
from torchcog.core.errors import UserError

MAX_EDGES = 5_000_000  # about 3 GB in networkx
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def cognate_graph(
    sets: CognateSets,
    model: CognateModel | str | None = None,
    *,
    threshold: float | None = None,
    by: str = "auto",
    classification: str = "wals",
    device: str = "auto",
) -> Any:
    """A node for each word, numbered as in the list, and an edge wherever the model finds two words close."""
    import networkx  # slow to import

    LinkSettings(threshold, by, classification)
    model = model if isinstance(model, CognateModel) else load_model(model)
    wordlist, within = grouped(sets.wordlist, by, classification)
    check_size(wordlist, wordlist.groups(within))
    graph = networkx.Graph()
    texts = {
        "word_id": wordlist.column("id"),
        "doculect": wordlist.doculects,
        "concept": wordlist.concepts,
        "form": wordlist.spellings,
        "tokens": list(map(" ".join, wordlist.segments)),
    }
    for word, (id_, confidence) in enumerate(zip(sets.ids.tolist(), sets.confidences.tolist(), strict=True)):
        own = {key: _NOT_IN_XML.sub("\ufffd", cells[word]) for key, cells in texts.items()}
        graph.add_node(word, **own, cogid=id_, **({} if np.isnan(confidence) else {"confidence": confidence}))

    nodes = model.nodes(wordlist, within).on(device, model.cpu_pairs_per_second)
    compared = np.flatnonzero(nodes.node_of_word >= 0)
    words_of = np.split(
        compared[nodes.node_of_word[compared].argsort(kind="stable")], nodes.copies.cumsum()[:-1]
    )
    n_edges = 0
    max_distance = model.partitioner(None, threshold, 0).threshold
    check_links(model, nodes, max_distance)
    for block in model.close_pairs(nodes, max_distance):
        links = Graphs.of(block, nodes.copies)
        n_edges += int(links.copies[links.rows] @ links.copies[links.columns])
        if n_edges > MAX_EDGES:
            raise UserError(
                f"{wordlist.source}: its graph has over {MAX_EDGES:,} edges; export a part of the list"
            )
        graph.add_edges_from(_edges(links, words_of))
    return graph


def _edges(links: Graphs, words_of: list[np.ndarray]) -> Iterator[tuple[int, int, dict[str, float]]]:
    """A link between two nodes joins all the words that they stand for."""
    words = [words_of[node].tolist() for node in links.nodes]
    for a, b, distance in zip(
        links.rows.tolist(), links.columns.tolist(), links.distances.tolist(), strict=True
    ):
        facts = {"distance": round(distance, 6), "weight": round(1 - distance, 6)}
        yield from (
            (*pair, facts) for pair in (combinations(words[a], 2) if a == b else product(words[a], words[b]))
        )
