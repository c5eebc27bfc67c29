"""A word list and a model in, cognate sets out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from torchcog.cognates.clustering.confidence import confidences
from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.keeping import codes_to_keep, count_corrections, with_kept_sets
from torchcog.cognates.clustering.limits import check_links, check_size, map_graphs
from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.clustering.settings import ClusterSettings
from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.coding import Parts, number_sets
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.families import grouped
from torchcog.cognates.data.morpheme_list import has_morphemes, morphemes_of
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.datasets import read_wordlist
from torchcog.cognates.models.base import CognateModel, load_model
from torchcog.core.progress import log, progress_bar


def cluster(
    wordlist: WordList | str | Path,
    model: CognateModel | str | None = None,
    *,
    threshold: float | None = None,
    partition: str | None = None,
    by: str = "auto",
    classification: str = "wals",
    loans: str = "together",
    keep: bool = False,
    partial: bool | None = None,
    seed: int = 0,
    device: str = "auto",
) -> CognateSets:
    """Find the cognate sets of each concept.

    `model` is a fitted model, or the name of one whose weights ship with torchcog. It has its own defaults
    for `threshold` and `partition`. Words are compared across the `"world"`, `by` `"family"`, or by default
    within families if the list names several. Marked `loans` are clustered `"together"` among themselves,
    kept `"apart"` in a set each, or treated like any word with `"ignore"`.

    `keep` keeps the list's own sets, and places only the other words. `partial` also finds the sets of
    morphemes; by default, if they are marked.
    """
    ClusterSettings(threshold, by, classification, partition, loans, keep, partial, seed)
    model = model if isinstance(model, CognateModel) else load_model(model)
    partitioner = model.partitioner("average" if keep else partition, threshold, seed)
    wordlist = wordlist if isinstance(wordlist, WordList) else read_wordlist(wordlist)
    kept = codes_to_keep(wordlist) if keep else None
    if not keep and (n_corrected := count_corrections(wordlist)):
        log.warning(
            f"{wordlist.source}: {n_corrected:,} word(s) were moved by hand; keep=true builds on that"
        )
    compared, within = grouped(wordlist, by, classification)

    def find_sets(words: WordList, codes: Codes | None) -> CognateSets:
        main_sets = None if codes is None else codes.main_sets
        sets = CognateSets(words, *_find_ids(words, model, partitioner, within, loans, main_sets, device))
        return sets if codes is None else with_kept_sets(sets, codes)

    sets = replace(find_sets(compared, kept), wordlist=wordlist)
    if not (has_morphemes(wordlist) if partial is None else partial):
        return sets
    morphemes, owners = morphemes_of(compared)
    return replace(sets, parts=Parts(find_sets(morphemes, morphemes.codes if keep else None), owners))


def _find_ids(
    wordlist: WordList,
    model: CognateModel,
    partitioner: Partitioner,
    within: str | None,
    loans: str,
    codes: np.ndarray | None,
    device: str,
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's set, from 1, and its confidence. Words with the same of the `codes` stay together."""
    groups = wordlist.groups(within)
    check_size(wordlist, groups)
    labels = -1 - np.arange(len(wordlist))  # a word that is not compared is alone
    word_confidences = np.where(groups >= 0, 1, np.nan)
    # A model compares all but the loans, so they get their turn by marking all the other words instead.
    turns = [np.zeros_like(wordlist.loans) if loans == "ignore" else wordlist.loans]
    if loans == "together" and np.bincount(groups[wordlist.loans & (groups >= 0)], minlength=1).max() > 1:
        turns.append(~wordlist.loans)
    for turn, left_out in enumerate(turns):
        words = wordlist if left_out is wordlist.loans else wordlist.with_loans(left_out)
        nodes = model.nodes(words, within, codes).on(device, model.cpu_pairs_per_second)
        node_labels, node_confidences = _label_nodes(nodes, model, partitioner)
        compared = nodes.node_of_word >= 0
        labels[compared] = turn * len(wordlist) + node_labels[nodes.node_of_word[compared]]
        word_confidences[compared] = node_confidences[nodes.node_of_word[compared]]
    return number_sets(labels, groups >= 0), word_confidences


def _label_nodes(
    nodes: Nodes, model: CognateModel, partitioner: Partitioner
) -> tuple[np.ndarray, np.ndarray]:
    """Labels and confidences. Only a few graphs are in memory, and are cut while the next are scored."""
    labels, sureness = np.empty(len(nodes.copies), np.int64), np.empty(len(nodes.copies))
    steps = np.linspace(0, 1, 101)
    reach = max(
        partitioner.max_distance, steps[(model.chances(steps, partitioner.threshold) > 0).sum().clip(max=100)]
    )
    check_links(model, nodes, reach, partitioner.method)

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
        for n_words in map_graphs(label, tasks()):
            bar.update(n_words)
    return model.join(nodes, labels, partitioner.threshold), model.calibrated(sureness)
