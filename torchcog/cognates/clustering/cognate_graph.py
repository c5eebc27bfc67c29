"""The links between words that cognate sets are cut from, as a networkx graph."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.grouping import choose_grouping
from torchcog.cognates.clustering.limits import check_links, check_size
from torchcog.cognates.clustering.settings import LinkSettings
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.models.base import CognateModel, load_model
from torchcog.core.errors import UserError

if TYPE_CHECKING:
    import networkx

MAX_EDGES = 5_000_000  # about 3 GB in networkx
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # so GraphML could not hold them


def cognate_graph(
    sets: CognateSets,
    model: CognateModel | str | None = None,
    *,
    threshold: float | None = LinkSettings.threshold,
    by: str = LinkSettings.by,
    classification: str = LinkSettings.classification,
    device: str = "auto",
) -> "networkx.Graph":
    """Make a graph with a node for each word, and an edge between close words for the same concept.

    Args:
        sets: The words and their cognate sets. The sets label the nodes, and have no effect on the edges.
        model: A fitted model, or the name of one whose weights ship with torchcog; by default `"adaptive"`.
        threshold: The greatest distance of linked words, from 0 to 1. Each model has a default.
        by: Words are compared across the `"world"` or within each `"family"`. `"auto"` compares within
            families if the list names several.
        classification: Where ASJP data gets its families from: `"wals"`, `"ethnologue"` or `"glottolog"`.
        device: Where word pairs are scored: `"cpu"`, `"cuda"`, or `"auto"` to choose by the amount of work.

    Returns:
        An undirected graph whose nodes are the words' places in the list, from 0. A node has the attributes
        `word_id`, `doculect`, `concept`, `form`, `tokens`, `cogid` and, where it is known, `confidence`. An
        edge has a `distance`, and a `weight` of 1 minus that. Marked loans have no edges.

    Raises:
        UserError: If a setting is not allowed, or the graph would be too large.
    """
    settings = LinkSettings(threshold, by, classification)
    model = model if isinstance(model, CognateModel) else load_model(model)
    wordlist, within = choose_grouping(sets.wordlist, settings)
    check_size(wordlist, wordlist.groups(within))
    nodes = model.make_nodes(wordlist, within).on(device, model.cpu_pairs_per_second)
    max_distance = model.make_partitioner(None, settings.threshold, 0).threshold
    check_links(model, nodes, max_distance)

    graph = _graph_without_edges(sets)
    words_of_nodes = np.split(nodes.words_by_node().numpy(), nodes.copies.cumsum()[:-1])
    n_edges = 0
    for block in model.close_pairs(nodes, max_distance):
        links = Graphs.of(block, nodes.copies)
        n_edges += int(links.copies[links.rows] @ links.copies[links.columns])
        if n_edges > MAX_EDGES:
            raise UserError(
                f"{wordlist.source}: its graph has over {MAX_EDGES:,} edges; export a part of the list"
            )
        graph.add_edges_from(_edges(links, words_of_nodes))
    return graph


def _graph_without_edges(sets: CognateSets) -> "networkx.Graph":
    """A graph with a node for each word, which has the word's attributes."""
    import networkx  # slow to import

    columns = {
        "word_id": sets.wordlist.column("id"),
        "doculect": sets.wordlist.doculects,
        "concept": sets.wordlist.concepts,
        "form": sets.wordlist.spellings,
        "tokens": list(map(" ".join, sets.wordlist.segments)),
    }
    graph = networkx.Graph()
    for word, confidence in enumerate(sets.confidences.tolist()):
        texts = {key: _NOT_IN_XML.sub("\ufffd", cells[word]) for key, cells in columns.items()}
        graph.add_node(word, **texts, cogid=int(sets.ids[word]))
        if not np.isnan(confidence):
            graph.add_node(word, confidence=confidence)
    return graph


def _edges(links: Graphs, words_of_nodes: list[np.ndarray]) -> Iterator[tuple[int, int, dict[str, float]]]:
    """Yield (word, word, attributes). A link between two nodes joins all the words that they stand for."""
    words = [words_of_nodes[node].tolist() for node in links.nodes]
    ends = zip(links.rows.tolist(), links.columns.tolist(), strict=True)
    for (a, b), distance in zip(ends, links.distances.tolist(), strict=True):
        attributes = {"distance": round(distance, 6), "weight": round(1 - distance, 6)}
        pairs = combinations(words[a], 2) if a == b else product(words[a], words[b])
        yield from ((*pair, attributes) for pair in pairs)
