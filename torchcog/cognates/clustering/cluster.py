"""Finding the cognate sets of a word list with a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from torchcog.cognates.clustering.confidence import confidences
from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.grouping import choose_grouping
from torchcog.cognates.clustering.kept_sets import codes_to_keep, count_corrections, with_kept_sets
from torchcog.cognates.clustering.limits import check_links, check_size, map_graphs
from torchcog.cognates.clustering.settings import ClusterSettings
from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.cognate_sets import CognateSets, Parts, number_sets
from torchcog.cognates.data.morpheme_list import has_morphemes, morphemes_of
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.datasets import WordListSource, read_wordlist
from torchcog.cognates.io.options import Reading
from torchcog.cognates.models.base import CognateModel, load_model
from torchcog.core.progress import log, progress_bar


def cluster(
    wordlist: WordListSource,
    model: CognateModel | str | None = None,
    *,
    threshold: float | None = ClusterSettings.threshold,
    partition: str | None = ClusterSettings.partition,
    by: str = ClusterSettings.by,
    classification: str = ClusterSettings.classification,
    loans: str = ClusterSettings.loans,
    keep: bool = ClusterSettings.keep,
    partial: bool | None = ClusterSettings.partial,
    seed: int = ClusterSettings.seed,
    device: str = "auto",
    doculects: Sequence[str] | str = Reading.doculects,
    concepts: Sequence[str] | str = Reading.concepts,
) -> CognateSets:
    """Find the cognate sets of each concept.

    Args:
        wordlist: A `WordList`, or whatever else `read_wordlist` takes: a path, the name of public data,
            a data frame, records, an open file, or a list of several such sources.
        model: A fitted model, or the name of one whose weights ship with torchcog; by default `"adaptive"`.
        threshold: The greatest distance of linked words, from 0 to 1. Each model has a default.
        partition: How links become sets: `"infomap"`, `"average"` (average linkage) or `"components"`
            (connected components). Each model has a default.
        by: Words are compared across the `"world"` or within each `"family"`. `"auto"` compares within
            families if the list names several.
        classification: Where ASJP data gets its families from: `"wals"`, `"ethnologue"` or `"glottolog"`.
        loans: Marked loans are clustered `"together"` among themselves, kept `"apart"` in a set each, or
            treated like any word with `"ignore"`.
        keep: Whether to keep the sets that the list already has, and place only the other words.
        partial: Whether to find the sets of morphemes too; by default, if the list marks their boundaries.
        seed: The seed of InfoMap's random search.
        device: Where word pairs are scored: `"cpu"`, `"cuda"`, or `"auto"` to choose by the amount of work.
        doculects: The names of the doculects to cluster; by default all. The result has only their words.
        concepts: The names of the concepts to cluster; by default all. The result has only their words.

    Returns:
        Each word's set and its confidence, in the order of the list. The sets of morphemes are in `parts`.

    Raises:
        UserError: If a setting is not allowed, the words cannot be read, or a concept is too large.
    """
    settings = ClusterSettings(threshold, by, classification, partition, loans, keep, partial, seed)
    model = model if isinstance(model, CognateModel) else load_model(model)
    wordlist = read_wordlist(wordlist, doculects=doculects, concepts=concepts)
    kept_codes = codes_to_keep(wordlist) if keep else None
    n_corrected = 0 if keep else count_corrections(wordlist)
    if n_corrected:
        log.warning(
            f"{wordlist.source}: {n_corrected:,} word(s) were moved by hand; keep=true builds on that"
        )

    compared, within = choose_grouping(wordlist, settings)
    sets = replace(_find_sets(compared, within, kept_codes, model, settings, device), wordlist=wordlist)
    if partial or (partial is None and has_morphemes(wordlist)):
        morphemes, word_of_morpheme = morphemes_of(compared)
        kept_codes = morphemes.codes if keep else None
        morpheme_sets = _find_sets(morphemes, within, kept_codes, model, settings, device)
        sets = replace(sets, parts=Parts(morpheme_sets, word_of_morpheme))
    return sets


def _find_sets(
    wordlist: WordList,
    within: str | None,
    kept_codes: Codes | None,
    model: CognateModel,
    settings: ClusterSettings,
    device: str,
) -> CognateSets:
    """Cluster the words of each concept, and of each family too if `within` names a classification.

    Words that share a set in `kept_codes` stay together, and words in different ones stay apart.
    """
    groups = wordlist.groups(within)
    check_size(wordlist, groups)
    kept_sets = None if kept_codes is None else kept_codes.main_sets
    labels = -1 - np.arange(len(wordlist))  # a word that is not compared is alone
    word_confidences = np.where(groups >= 0, 1, np.nan)
    for turn, words in enumerate(_lists_for_loans(wordlist, groups, settings.loans)):
        nodes = model.make_nodes(words, within, kept_sets).on(device, model.cpu_pairs_per_second)
        node_labels, node_confidences = _label_nodes(nodes, model, settings)
        is_compared = nodes.node_of_word >= 0
        labels[is_compared] = turn * len(wordlist) + node_labels[nodes.node_of_word[is_compared]]
        word_confidences[is_compared] = node_confidences[nodes.node_of_word[is_compared]]
    sets = CognateSets(wordlist, number_sets(labels, groups >= 0), word_confidences)
    return sets if kept_codes is None else with_kept_sets(sets, kept_codes)


def _lists_for_loans(wordlist: WordList, groups: np.ndarray, loans: str) -> Iterator[WordList]:
    """The versions of the list that are clustered in turn under the setting `loans`.

    A model skips the words that are marked as loans. So the loans are clustered among themselves by marking
    all other words instead, which is needed only if one of the `groups` [word] has several loans.
    """
    yield wordlist.with_loans(np.zeros_like(wordlist.loans)) if loans == "ignore" else wordlist
    if loans == "together" and np.bincount(groups[wordlist.loans & (groups >= 0)], minlength=1).max() > 1:
        yield wordlist.with_loans(~wordlist.loans)


def _label_nodes(
    nodes: Nodes, model: CognateModel, settings: ClusterSettings
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's label, which it shares with the others of its cognate set, and its confidence.

    Only a few graphs are in memory at a time. Threads partition them while the next ones are scored.
    """
    method = "average" if settings.keep else settings.partition
    partitioner = model.make_partitioner(method, settings.threshold, settings.seed)
    max_distance = max(partitioner.max_distance, _max_cognate_distance(model, partitioner.threshold))
    check_links(model, nodes, max_distance, partitioner.method)
    labels = np.empty(len(nodes.copies), np.int64)
    node_confidences = np.empty(len(nodes.copies))

    def label(graphs: Graphs) -> int:
        """Fill in the labels and confidences of these graphs' nodes, and return their number of words."""
        graph_labels = partitioner(graphs.within(partitioner.max_distance), nodes.kept_sets[graphs.nodes])
        labels[graphs.nodes] = graphs.nodes[graph_labels]
        probabilities = model.cognate_probabilities(graphs.distances, partitioner.threshold)
        node_confidences[graphs.nodes] = confidences(graphs, graph_labels, probabilities)
        return int(graphs.copies.sum())

    blocks = model.close_pairs(nodes, max_distance)
    tasks = (graphs for block in blocks for graphs in Graphs.of(block, nodes.copies).split())
    with progress_bar("clustering", int(nodes.copies.sum()), "words") as bar:
        for n_words in map_graphs(label, tasks):
            bar.update(n_words)
    return model.join_blocks(nodes, labels, partitioner.threshold), model.calibrated(node_confidences)


def _max_cognate_distance(model: CognateModel, threshold: float) -> float:
    """The distance, rounded up to 0.01, from which the model gives two words no probability of being cognate.

    Confidences need all links up to that distance, even if the partition does not.
    """
    distances = np.linspace(0, 1, 101)
    n_possible = int((model.cognate_probabilities(distances, threshold) > 0).sum())
    return distances[min(n_possible, 100)]
