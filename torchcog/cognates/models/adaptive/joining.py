"""Joining the cognate sets of different blocks, by the PMI scores of all their words."""

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.linkage import average_linkage
from torchcog.core.jit import compiled
from torchcog.dp import Scoring, Words, similar_pairs
from torchcog.dp.cpu import pairs_per_call

# The probability that two words are cognate is sigmoid(SLOPE * (score - MIDPOINT)), and 0 below MIN_SCORE.
SLOPE = 0.7
MIDPOINT = -1.5
MIN_SCORE = -5.5
BYTES_PER_DISTANCE = 4
BYTES_PER_SCORED_PAIR = 64  # if it is kept as a link


def joining_bytes(sets: ndarray) -> int:
    """Estimate the memory that `join_sets` takes for words with the labels `sets` [word]."""
    n_scored_at_once = min(len(sets) ** 2 // 2, pairs_per_call())
    return BYTES_PER_DISTANCE * len(np.unique(sets)) ** 2 // 2 + BYTES_PER_SCORED_PAIR * n_scored_at_once


def join_sets(
    words: Words, sets: ndarray, blocks: ndarray, kept_sets: ndarray, scoring: Scoring, threshold: float
) -> ndarray:
    """Join the sets of one concept by average linkage.

    Two sets are as far apart as 1 less the mean probability that their words are cognate. Two sets of one
    block are at the distance 1, since the full model has already kept them apart.

    Args:
        words: The concept's words, in ASJP classes.
        sets: [word] The label of each word's set within its block. No two blocks share a label.
        blocks: [word] Each word's block.
        kept_sets: [word] The experts' set that the word must stay in, or -1.
        scoring: The PMI scores.
        threshold: The greatest distance at which sets are joined.

    Returns:
        [word] New labels, which are below the number of words.
    """
    _, sets, sizes = np.unique(sets, return_inverse=True, return_counts=True)
    # Equal words of one set are scored once, and weighted by their share of the set.
    rows = np.column_stack([sets, words.lengths.cpu().numpy(), (words.sounds * words.mask()).cpu().numpy()])
    _, distinct, copies = np.unique(rows.view(f"V{rows.strides[0]}"), return_index=True, return_counts=True)
    shares = copies / sizes[sets[distinct]]
    distances = np.ones(len(sizes) * (len(sizes) + 1) // 2, np.float32)
    words = words[torch.from_numpy(distinct).to(words.device)]
    for pairs in similar_pairs(words, scoring, None, MIN_SCORE, whole_groups=False):
        links = Graphs.of(pairs, shares)  # its distances are scores, and its copies are shares
        probabilities = 1 / (1 + np.exp(-SLOPE * (links.distances - MIDPOINT)))
        members = distinct[links.nodes]
        _subtract_links(distances, links, probabilities, sets[members], blocks[members])
    kept_by_set = np.full(len(sizes), -1)
    np.maximum.at(kept_by_set, sets, kept_sets)
    return average_linkage(distances, np.array([0, len(sizes)]), sizes, kept_by_set, np.float32(threshold))[
        sets
    ]


@compiled
def _subtract_links(
    distances: ndarray, links: Graphs, probabilities: ndarray, sets: ndarray, blocks: ndarray
) -> None:
    """Lower the `distances` of sets by the weighted `probabilities` [link] of the links between blocks.

    `distances` is a lower triangle with its diagonal, row by row. `sets` and `blocks` [node] are those of the
    nodes of `links`, whose `copies` are their shares of their sets.
    """
    for link in range(len(probabilities)):
        a, b = links.rows[link], links.columns[link]
        if blocks[a] != blocks[b]:
            high, low = max(sets[a], sets[b]), min(sets[a], sets[b])
            distances[high * (high + 1) // 2 + low] -= probabilities[link] * links.copies[a] * links.copies[b]
