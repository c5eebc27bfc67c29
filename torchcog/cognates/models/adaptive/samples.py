"""Smaller lists that are cut from a coded one, so that the network is trained on lists of every size."""

import zlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.models.adaptive.block import Block
from torchcog.cognates.models.adaptive.dividing import split_by
from torchcog.cognates.models.adaptive.network import LabelledPairs
from torchcog.cognates.models.adaptive.pair_features import PairFeatures, pair_features
from torchcog.cognates.models.adaptive.vocabulary import Vocabulary
from torchcog.dp import Scoring


class SampleShape(NamedTuple):
    """How to cut a sample from a family."""

    n_doculects: int  # at most
    n_concepts: int  # at most
    in_asjp: bool = False  # whether its words are reduced to ASJP's classes
    n_families: int = 1  # how many unrelated families its doculects are made into


class ListSample(NamedTuple):
    """A sample of a family, as the network sees it."""

    block: Block  # its words, all of which are coded
    features: PairFeatures  # of all its pairs
    training_pairs: LabelledPairs  # drawn from those


LARGE_SHAPES: list[tuple] = [(20, 210), (20, 100, True), (30, 40), (50, 30), (8, 200), (10, 40, True)]
SMALL_SHAPES: list[tuple] = [(4, 100), (2, 200, True), (2, 60), (3, 20), (2, 20), (6, 5), (12, 1), (3, 2)]
SAMPLE_SHAPES = [SampleShape(*fields) for fields in 2 * LARGE_SHAPES + SMALL_SHAPES]
SAMPLE_SHAPES.append(SampleShape(15, 80, n_families=3))
PAIRS_PER_SAMPLE = 1500
PAIRS_FOR_FULL_WEIGHT = 300  # a sample with fewer pairs counts for less
MAX_ORDERED_PAIRS = 10**7  # a sample with this many is skipped


def draw_samples(nodes: Nodes, scoring: Scoring, without: Collection[str], seed: int) -> list[ListSample]:
    """Cut samples of all `SAMPLE_SHAPES` from each family of a list, of the nodes that are in `kept_sets`.

    They depend on nothing but this list and the `seed`, so leaving out another list does not change them.
    `scoring` and `without` are passed on to `pair_features`.
    """
    words = Vocabulary.of(nodes)
    order = np.lexsort((words.doculects, words.concepts))
    samples = []
    for members in split_by(nodes.families, order[words.codes[order] >= 0]):
        family = words[members]
        rng = np.random.default_rng([seed, zlib.crc32(family.classes.lengths.numpy().tobytes())])
        for block in _cut_blocks(family, rng):
            features = pair_features(block, scoring, torch.device("cpu"), without, use_codes=False)
            samples.append(ListSample(block, features, _draw_pairs(block, features, rng)))
    return samples


def _cut_blocks(words: Vocabulary, rng: np.random.Generator) -> Iterator[Block]:
    """Yield a block of random doculects and concepts for each shape, unless it has no pairs or too many."""
    for shape in SAMPLE_SHAPES:
        doculects = rng.permutation(np.unique(words.doculects))[: shape.n_doculects]
        concepts = rng.permutation(np.unique(words.concepts))[: shape.n_concepts]
        chosen = np.flatnonzero(np.isin(words.doculects, doculects) & np.isin(words.concepts, concepts))
        if len(chosen) and (np.bincount(words.concepts[chosen]) ** 2).sum() < MAX_ORDERED_PAIRS:
            sample = words[chosen]
            if shape.n_families > 1:
                sample = _made_unrelated(sample, shape.n_families, rng)
            block = Block(sample.in_asjp() if shape.in_asjp else sample)
            if len(block):
                yield block


def _made_unrelated(words: Vocabulary, n_families: int, rng: np.random.Generator) -> Vocabulary:
    """Deal the doculects into families, and make those unrelated by shuffling the concepts of each.

    Coded lists hold only related languages, but a user's list may not.
    """
    families = rng.integers(n_families, size=words.doculects.max() + 1)[words.doculects]
    old_concepts = np.unique(words.concepts, return_inverse=True)[1]
    shuffles = np.stack([rng.permutation(old_concepts.max() + 1) for _ in range(n_families)])
    concepts = shuffles[families, old_concepts]
    words = replace(words, concepts=concepts, codes=words.codes * n_families + families)
    return words[np.lexsort((words.doculects, concepts))]


def _draw_pairs(block: Block, features: PairFeatures, rng: np.random.Generator) -> LabelledPairs:
    """Draw pairs to train on, so that every concept counts alike, as it does in B-cubed scores."""
    shares = 1 / np.bincount(block.concepts)[block.concepts]
    pairs = rng.choice(len(block), PAIRS_PER_SAMPLE, p=shares / shares.sum())
    are_cognate = torch.from_numpy(block.are_cognate[pairs]).float()
    weights = torch.full((len(pairs),), min(1.0, len(block) / PAIRS_FOR_FULL_WEIGHT))
    return LabelledPairs(features.values[pairs], are_cognate, weights)
