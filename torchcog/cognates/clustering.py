"""A word list and a model in, cognate sets out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from torchcog.cognates.confidence import confidences
from torchcog.cognates.datasets import read_wordlist
from torchcog.cognates.formats.results import Parts, number_sets, with_expert_ids
from torchcog.cognates.models import CognateModel, load_model
from torchcog.cognates.morphemes import has_morphemes, morphemes_of
from torchcog.cognates.nodes import Nodes
from torchcog.cognates.partition import Partitioner
from torchcog.cognates.partition.graphs import Graphs
from torchcog.cognates.sets import CognateSets
from torchcog.cognates.wordlist import CLASSIFICATIONS, WordList
from torchcog.core.errors import UserError, check_choice, check_flag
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
    keep: bool = False,
    partial: bool | None = None,
    seed: int = 0,
    device: str = "auto",
) -> CognateSets:
    """Find the cognate sets of each concept, across all doculects or `by="family"`.

    `model` is a fitted model, or the name of one whose weights ship with torchcog. It has its own defaults
    for `threshold` and `partition`. A marked loan is a set of its own. `keep` keeps the list's own sets, and
    places only the other words. `partial` also finds the sets of morphemes; by default, if they are marked.
    """
    check_grouping(by, classification)
    check_keeping(keep, partial, partition)
    model = model if isinstance(model, CognateModel) else load_model(model)
    partitioner = model.partitioner("average" if keep else partition, threshold, seed)
    wordlist = wordlist if isinstance(wordlist, WordList) else read_wordlist(wordlist)
    within = classification if by == "family" else None
    if keep and wordlist.cognates is None:
        raise UserError(
            f"{wordlist.source}: has no cognate sets to keep; add a COGID column, or set cognates="
        )

    sets = _find_sets(wordlist, model, partitioner, within, keep, device)
    if not (has_morphemes(wordlist) if partial is None else partial):
        return sets
    morphemes, owners = morphemes_of(wordlist)
    return replace(sets, parts=Parts(_find_sets(morphemes, model, partitioner, within, keep, device), owners))


def _find_sets(
    wordlist: WordList,
    model: CognateModel,
    partitioner: Partitioner,
    within: str | None,
    keep: bool,
    device: str,
) -> CognateSets:
    groups, codes = wordlist.groups(within), wordlist.cognates if keep else None
    check_size(wordlist, groups)
    nodes = model.nodes(wordlist, within, codes).on(device, model.cpu_pairs_per_second)
    labels, sureness = -1 - np.arange(len(wordlist)), np.where(groups >= 0, 1, np.nan)
    compared = nodes.node_of_word >= 0
    of_nodes = _label_nodes(nodes, model, partitioner)
    labels[compared], sureness[compared] = (values[nodes.node_of_word[compared]] for values in of_nodes)
    ids = number_sets(labels, groups >= 0)
    if codes is not None:
        ids, sureness = (
            with_expert_ids(wordlist, ids),
            np.where((codes >= 0) & (wordlist.concept_ids >= 0), 1, sureness),
        )
    return CognateSets(wordlist, ids, sureness)


def check_keeping(keep: object, partial: object, partition: str | None) -> None:
    check_flag("keep", keep)
    if partial is not None:
        check_flag("partial", partial)
    if keep and partition not in (None, "average"):
        raise UserError(f"partition={partition}: only average linkage can keep sets; leave it out")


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
    steps = np.linspace(0, 1, 101)
    reach = max(
        partitioner.max_distance, steps[(model.chances(steps, partitioner.threshold) > 0).sum().clip(max=100)]
    )

    def tasks() -> Iterator[Graphs]:
        for block in model.close_pairs(nodes, reach):
            yield from Graphs.of(block, nodes.copies).split()

    def label(graphs: Graphs) -> int:
        own = partitioner(graphs.within(partitioner.max_distance), nodes.codes[graphs.nodes])
        labels[graphs.nodes] = graphs.nodes[own]
        sureness[graphs.nodes] = confidences(
            graphs, own, model.chances(graphs.distances, partitioner.threshold)
        )
        return int(graphs.copies.sum())

    with progress_bar("clustering", int(nodes.copies.sum()), "words") as bar:
        for n_words in threaded_map(label, tasks()):
            bar.update(n_words)
    return model.join(nodes, labels, partitioner.threshold), model.calibrated(sureness)
