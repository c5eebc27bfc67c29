"""A word list and a model in, cognate sets out."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from torchcog.cognates.confidence import confidences
from torchcog.cognates.datasets import read_wordlist
from torchcog.cognates.formats.results import number_sets
from torchcog.cognates.models import CognateModel, load_model
from torchcog.cognates.nodes import Nodes
from torchcog.cognates.partition import Partitioner
from torchcog.cognates.partition.graphs import Graphs
from torchcog.cognates.sets import CognateSets
from torchcog.cognates.wordlist import CLASSIFICATIONS, WordList
from torchcog.core.errors import UserError, check_choice
from torchcog.core.progress import progress_bar
from torchcog.core.threads import threaded_map

# The pairs of a concept grow with its square. The largest concept in all of ASJP has 10,000 words.
MAX_WORDS_PER_CONCEPT = 50_000


def cluster(
    wordlist: WordList | str | Path,
    model: CognateModel | str | None = None,
    *,
    threshold: float | None = None,
    partition: str | None = None,
    by: str = "world",
    classification: str = "wals",
    seed: int = 0,
    device: str = "auto",
) -> CognateSets:
    """Find the cognate sets of each concept, across all doculects or `by="family"`.

    `model` is a fitted model, or the name of one whose weights ship with torchcog. It has its own defaults
    for `threshold` and `partition`. A marked loan is a set of its own.
    """
    check_grouping(by, classification)
    model = model if isinstance(model, CognateModel) else load_model(model)
    partitioner = model.partitioner(partition, threshold, seed)
    wordlist = wordlist if isinstance(wordlist, WordList) else read_wordlist(wordlist)
    within = classification if by == "family" else None
    groups = wordlist.groups(within)
    check_size(wordlist, groups)
    nodes = model.nodes(wordlist, within).on(device, model.cpu_pairs_per_second)

    labels, sureness = -1 - np.arange(len(wordlist)), np.where(groups >= 0, 1, np.nan)
    compared = nodes.node_of_word >= 0
    of_nodes = _label_nodes(nodes, model, partitioner)
    labels[compared], sureness[compared] = (values[nodes.node_of_word[compared]] for values in of_nodes)
    return CognateSets(wordlist, number_sets(labels, groups >= 0), sureness)


def check_size(wordlist: WordList, groups: np.ndarray) -> None:
    sizes = np.bincount(groups[groups >= 0], minlength=1)
    if sizes.max() > MAX_WORDS_PER_CONCEPT:
        concept = wordlist.concepts[int(np.argmax(groups == sizes.argmax()))]
        raise UserError(
            f"{wordlist.source}: the concept '{concept}' has {sizes.max():,} words, and the limit is "
            f"{MAX_WORDS_PER_CONCEPT:,}; check the column of concepts, or use by=family"
        )


def check_grouping(by: str, classification: str) -> None:
    check_choice("by", by, ("world", "family"))
    check_choice("classification", classification, CLASSIFICATIONS)


def _label_nodes(
    nodes: Nodes, model: CognateModel, partitioner: Partitioner
) -> tuple[np.ndarray, np.ndarray]:
    """Labels and confidences. Only a few graphs are in memory, and are cut while the next are scored."""
    labels, sureness = np.empty(len(nodes.copies), np.int64), np.empty(len(nodes.copies))
    reach = min(1, partitioner.max_distance + model.doubt)

    def tasks() -> Iterator[Graphs]:
        for block in model.close_pairs(nodes, reach):
            yield from Graphs.of(block, nodes.copies).split()

    def label(graphs: Graphs) -> int:
        own = partitioner(graphs.within(partitioner.max_distance))
        labels[graphs.nodes] = graphs.nodes[own]
        sureness[graphs.nodes] = confidences(graphs, own, partitioner.threshold, model.doubt)
        return int(graphs.copies.sum())

    with progress_bar("clustering", int(nodes.copies.sum()), "words") as bar:
        for n_words in threaded_map(label, tasks()):
            bar.update(n_words)
    return labels, sureness
