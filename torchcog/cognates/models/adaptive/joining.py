"""Joining the sets of different blocks, by the PMI scores of all their words."""

import numpy as np
import torch
from numpy import ndarray

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.linkage import link_triangle
from torchcog.core.jit import compiled
from torchcog.dp import Scoring, Words, similar_pairs
from torchcog.dp.cpu import pairs_per_call

# The chance that two words are cognate is sigmoid(SLOPE * (score - MIDPOINT)), and 0 below MIN_SCORE.
SLOPE, MIDPOINT, MIN_SCORE = 0.7, -1.5, -5.5
BYTES_PER_DISTANCE = 4
BYTES_PER_SCORED_PAIR = 64  # if it is kept as a link


def joining_bytes(sets: ndarray) -> int:
    """About how much memory `join_sets` takes for words in these sets."""
    n_scored_at_once = min(len(sets) ** 2 // 2, pairs_per_call())
    return BYTES_PER_DISTANCE * len(np.unique(sets)) ** 2 // 2 + BYTES_PER_SCORED_PAIR * n_scored_at_once


def join_sets(
    words: Words, sets: ndarray, blocks: ndarray, codes: ndarray, scoring: Scoring, threshold: float
) -> ndarray:
    """A label for each word of one concept, by average linkage. Sets of one block have no links."""
    _, sets, sizes = np.unique(sets, return_inverse=True, return_counts=True)
    rows = np.column_stack([sets, words.lengths.cpu().numpy(), (words.sounds * words.mask()).cpu().numpy()])
    _, distinct, copies = np.unique(rows.view(f"V{rows.strides[0]}"), return_index=True, return_counts=True)
    shares = copies / sizes[sets[distinct]]
    distances = np.ones(len(sizes) * (len(sizes) + 1) // 2, np.float32)
    words = words[torch.from_numpy(distinct).to(words.device)]
    for found in similar_pairs(words, scoring, None, MIN_SCORE, whole_groups=False):
        links = Graphs.of(found, shares)
        chances = 1 / (1 + np.exp(-SLOPE * (links.distances - MIDPOINT)))
        own = distinct[links.nodes]
        _subtract(links.rows, links.columns, chances, sets[own], blocks[own], links.copies, distances)
    set_codes = np.full(len(sizes), -1)
    np.maximum.at(set_codes, sets, codes)
    return link_triangle(distances, sizes, set_codes, threshold)[sets]


@compiled
def _subtract(
    rows: ndarray,
    columns: ndarray,
    chances: ndarray,
    sets: ndarray,
    blocks: ndarray,
    shares: ndarray,
    distances: ndarray,
) -> None:
    for link in range(len(rows)):
        a, b = rows[link], columns[link]
        if blocks[a] != blocks[b]:
            high, low = max(sets[a], sets[b]), min(sets[a], sets[b])
            distances[high * (high + 1) // 2 + low] -= chances[link] * shares[a] * shares[b]
