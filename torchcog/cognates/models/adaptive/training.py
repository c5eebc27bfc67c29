"""Coded word lists as examples for the network."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.clustering.confidence import confidences
from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.adaptive.block import Block
from torchcog.cognates.models.adaptive.evidence import Evidence, evidence
from torchcog.cognates.models.adaptive.network import Examples, Network
from torchcog.cognates.models.adaptive.vocabulary import Vocabulary
from torchcog.dp import Scoring


class Draw(NamedTuple):
    """A smaller list that is cut from a coded one, so that the network meets lists of every size."""

    n_doculects: int
    n_concepts: int
    in_asjp: bool = False
    n_families: int = 1  # more are made by giving each its own order of the concepts


class Drawn(NamedTuple):
    block: Block
    evidence: Evidence
    examples: Examples  # some of its pairs


DRAWS = [
    *[Draw(20, 210), Draw(20, 100, True), Draw(30, 40), Draw(50, 30), Draw(8, 200), Draw(10, 40, True)] * 2,
    *[Draw(4, 100), Draw(2, 200, True), Draw(2, 60), Draw(3, 20), Draw(2, 20)],
    *[Draw(6, 5), Draw(12, 1), Draw(3, 2), Draw(15, 80, n_families=3)],
]
PAIRS_PER_DRAW = 1500
FULL_WEIGHT = 300  # a draw with fewer pairs counts for less
N_BINS, STEPS = 10, np.linspace(0, 1, 101)  # in which the calibration is measured, and at which it is kept


def draw_from(wordlist: WordList, scoring: Scoring, without: Collection[str], seed: int) -> list[Drawn]:
    """The draws depend on nothing but this list, so leaving another out leaves them as they are."""
    nodes = Nodes.by_doculect(wordlist, "wals" if wordlist.families else None, wordlist.cognates)
    words, families = Vocabulary.of(wordlist, nodes.word_of_node, nodes.codes), nodes.doculects[:, 0]
    order = np.lexsort((words.doculects, words.concepts))
    coded = order[words.codes[order] >= 0]
    of_families = (words[coded[families[coded] == family]] for family in np.unique(families[coded]))
    return [drawn for own in of_families for drawn in _draw_from_family(own, scoring, without, seed)]


def _draw_from_family(
    words: Vocabulary, scoring: Scoring, without: Collection[str], seed: int
) -> list[Drawn]:
    found = []
    random = np.random.default_rng([seed, zlib.crc32(words.classes.lengths.numpy().tobytes())])
    for block in filter(None, map(Block.of, _drawn(words, random))):
        said = evidence(block, scoring, torch.device("cpu"), without)
        shares = 1 / np.bincount(block.concepts)[block.concepts]  # as in B-cubed, each concept counts alike
        pairs = random.choice(len(block), PAIRS_PER_DRAW, p=shares / shares.sum())
        weights = torch.full((len(pairs),), min(1.0, len(block) / FULL_WEIGHT))
        are_cognate = torch.from_numpy(block.known[1][pairs]).float()
        found.append(Drawn(block, said, Examples(said.features[pairs], are_cognate, weights)))
    return found


def calibration(network: Network, draws: Sequence[Drawn], partitioner: Partitioner) -> Tensor:
    """The B-cubed F that words have, at each of the `STEPS` of the F that their chances promise.

    The expectation is too low, because it takes a word's many unlikely links to be independent.
    """
    from scipy.optimize import isotonic_regression  # slow to import

    sums = np.zeros((3, N_BINS))
    for block, said, examples in draws:
        words, distances = np.arange(len(block.words)), network(said).neg().sigmoid().numpy()
        graphs = Graphs.of(block.links(distances, words), np.ones_like(words))
        labels = partitioner(graphs)
        expected = confidences(graphs, labels, 1 - graphs.distances)
        found = confidences(
            graphs,
            labels,
            (block.words.codes[graphs.rows] == block.words.codes[graphs.columns]).astype(np.float32),
        )
        bins, weight = (
            (expected * N_BINS).astype(int).clip(max=N_BINS - 1),
            float(examples.weights[0]) / len(words),
        )
        sums += [
            weight * np.bincount(bins, values, N_BINS) for values in (np.ones(len(words)), expected, found)
        ]
    weights, expected, found = sums[:, sums[0] > 0]
    rising = isotonic_regression(found / weights, weights=weights).x
    return torch.from_numpy(np.interp(STEPS, [*(expected / weights).clip(max=0.999), 1], [*rising, 1]))


def _drawn(words: Vocabulary, random: np.random.Generator) -> Iterator[Vocabulary]:
    for draw in DRAWS:
        doculects = random.permutation(np.unique(words.doculects))[: draw.n_doculects]
        concepts = random.permutation(np.unique(words.concepts))[: draw.n_concepts]
        chosen = np.flatnonzero(np.isin(words.doculects, doculects) & np.isin(words.concepts, concepts))
        if len(chosen) and (np.bincount(words.concepts[chosen]) ** 2).sum() < 10**7:
            drawn = _estranged(words[chosen], draw.n_families, random)
            yield drawn.in_asjp() if draw.in_asjp else drawn


def _estranged(words: Vocabulary, n_families: int, random: np.random.Generator) -> Vocabulary:
    """Coded lists hold only related languages, but a user's may not."""
    if n_families == 1:
        return words
    families = random.integers(n_families, size=words.doculects.max() + 1)[words.doculects]
    concepts = np.unique(words.concepts, return_inverse=True)[1]
    concepts = np.stack([random.permutation(concepts.max() + 1) for _ in range(n_families)])[
        families, concepts
    ]
    words = replace(words, concepts=concepts, codes=words.codes * n_families + families)
    return words[np.lexsort((words.doculects, concepts))]
