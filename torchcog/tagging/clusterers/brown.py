"""Hierarchical clustering (Brown et al. 1992, section 3), over a window of clusters as in Liang's wcluster.

Words enter the window by frequency, and each entry is followed by the merge that loses the least mutual
information. wcluster then updates the loss of every pair. Here only the clusters beside a changed bigram are
updated, which for most words is a handful. The *gain* of a merge is its change in log-likelihood.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from torchcog.core.jit import compiled, inlined
from torchcog.core.progress import progress_bar
from torchcog.tagging.clusterers.entropy import n_log_n, n_log_n_table
from torchcog.tagging.data.bigrams import Bigrams, NeighbourLists

Slot = Any  # an integer of Python or of NumPy
WORDS_PER_CALL = 1024  # compiled code does not hear Ctrl-C, so it returns this often


class Window(NamedTuple):
    """The clusters that may merge. Each has a slot; so has the word that enters, and last the boundary."""

    cells: ndarray  # [side, slot, slot] bigram counts; side 1 is the transpose of side 0
    sizes: ndarray  # [slot] its tokens, or 0 if the slot is free
    degrees: ndarray  # [slot] the sum of its row and its column of `cells`
    # [slot, slot] Added to its transpose: what the sum of n log n over `cells` gains if two slots merge.
    cell_gains: ndarray
    best_gains: ndarray  # [slot] the gain of its best merge, when that was last searched for
    partners: ndarray  # [slot] the other slot in that merge, or -1 if it must be searched for again
    is_changed: ndarray  # [slot] whether its counts have changed since that search
    table: ndarray  # for `n_log_n`


class Membership(NamedTuple):
    """Which cluster each word is in. A cluster is known by one word, its root. The boundary comes last."""

    merged_into: ndarray  # [word + 1] a word of its cluster that is nearer to the root; a root has itself
    slot_of_root: ndarray  # [word + 1]
    root_in_slot: ndarray  # [slot] -1 if the slot is free


def brown_clusters(bigrams: Bigrams, n_clusters: int) -> ndarray:
    """The cluster [word] of each word."""
    n_words = len(bigrams.words)
    n_slots = n_clusters + 1
    window = _empty_window(n_slots, int(bigrams.table[[n_words]].sum()))
    roots = np.arange(n_words + 1)
    membership = Membership(roots, np.append(np.full(n_words, -1), n_slots), np.full(n_slots, -1))
    sides = bigrams.neighbour_lists()
    with progress_bar("clustering", n_words, "words") as bar:
        for first in range(0, n_words, WORDS_PER_CALL):
            stop = min(first + WORDS_PER_CALL, n_words)
            _add_words(window, membership, first, stop, bigrams.counts, sides)
            bar.update(stop - first)
    while (roots != roots[roots]).any():
        roots = roots[roots]
    return np.unique(roots[:-1], return_inverse=True)[1]


def bit_strings(cluster_bigrams: ndarray) -> list[str]:
    """Each cluster's path from the root of the tree in which the clusters are merged down to one.

    `cluster_bigrams` [cluster + 1, next cluster + 1] are their bigram counts, with the boundary last.
    """
    n_clusters = len(cluster_bigrams) - 1
    window = _empty_window(n_clusters, cluster_bigrams[-1].sum())
    members = [[cluster] for cluster in range(n_clusters)]
    paths = [""] * n_clusters
    for kept, freed in _merge_all(window, cluster_bigrams).tolist():
        for bit, slot in (("0", kept), ("1", freed)):
            for cluster in members[slot]:
                paths[cluster] = bit + paths[cluster]
        members[kept] += members[freed]
    return [path or "0" for path in paths]


def _empty_window(n_slots: int, n_sentences: int) -> Window:
    """A window with `n_slots` free slots, and one more for the sentence boundary."""
    return Window(
        cells=np.zeros((2, n_slots + 1, n_slots + 1), np.int64),
        sizes=np.append(np.zeros(n_slots, np.int64), n_sentences),
        degrees=np.zeros(n_slots + 1, np.int64),
        cell_gains=np.zeros((n_slots + 1, n_slots + 1)),
        best_gains=np.full(n_slots, -np.inf),
        partners=np.zeros(n_slots, np.int64),
        is_changed=np.zeros(n_slots + 1, np.bool_),
        table=n_log_n_table(),
    )


@compiled
def _add_words(
    window: Window, membership: Membership, first: int, stop: int, counts: ndarray, sides: NeighbourLists
) -> None:
    """Put each of the words from `first` up to `stop` in a free slot, and merge two slots if none is left."""
    merged_into, slot_of_root, root_in_slot = membership
    links = np.zeros(len(window.sizes), np.int64)  # [slot] the word's bigrams with it, on one side
    for word in range(first, stop):
        slot = np.argmin(root_in_slot)
        root_in_slot[slot] = word
        slot_of_root[word] = slot
        window.sizes[slot] = counts[word]
        window.is_changed[slot] = True
        for side, (starts, neighbours, bigram_counts) in enumerate(sides):
            for entry in range(starts[word], starts[word + 1]):
                other = np.int64(neighbours[entry])
                # Only the words that have entered count, and the word itself only on side 0.
                if other < word + 1 - side or other == len(counts):
                    while merged_into[other] != other:
                        merged_into[other] = merged_into[merged_into[other]]
                        other = merged_into[other]
                    links[slot_of_root[other]] += bigram_counts[entry]
            for other in np.flatnonzero(links):
                _add_to_cell(window, side, slot, other, links[other])
                links[other] = 0
        if word + 1 >= len(root_in_slot):
            kept, freed = _merge_best(window)
            merged_into[root_in_slot[freed]] = root_in_slot[kept]
            root_in_slot[freed] = -1


@compiled
def _merge_all(window: Window, cluster_bigrams: ndarray) -> ndarray:
    """Fill an empty window with clusters, and merge them all. Returns the slots [merge, 2] of each."""
    for i, row in enumerate(cluster_bigrams):
        window.sizes[i] = row.sum()
        for j in np.flatnonzero(row):
            _add_to_cell(window, 0, i, j, row[j])
    merges = np.zeros((len(cluster_bigrams) - 2, 2), np.int64)
    for merge in merges:
        merge[0], merge[1] = _merge_best(window)
    return merges


@compiled
def _add_to_cell(window: Window, side: int, i: Slot, j: Slot, added: int) -> None:
    """Add to the count `cells[side, i, j]`, and update all that depends on it."""
    cells = window.cells
    table = window.table
    old = cells[side, i, j]
    unmerged_change = n_log_n(table, old + added) - n_log_n(table, old)
    for beside, gains in ((cells[1 - side, j], window.cell_gains[i]), (cells[side, i], window.cell_gains[j])):
        for other in range(len(gains)):
            merged = beside[other] + old
            gains[other] += n_log_n(table, merged + added) - n_log_n(table, merged) - unmerged_change
    cells[side, i, j] = cells[1 - side, j, i] = old + added
    window.degrees[i] += added
    window.degrees[j] += added
    window.is_changed[i] = window.is_changed[j] = True


@compiled
def _merge_best(window: Window) -> tuple[Slot, Slot]:
    """Merge the pair that loses least into the slot of the larger. Returns that slot, and the freed one."""
    partners = window.partners
    # A merge's gain changes only if one of its two slots does, and that slot searches again. The other's
    # best gain is then only an upper bound, which is renewed if it comes out on top.
    for slot in range(len(partners)):
        if window.is_changed[partners[slot]]:
            partners[slot] = -1
    for changed in np.flatnonzero(window.is_changed[:-1]):
        _find_partner(window, changed)
    window.is_changed[:] = False
    while partners[np.argmax(window.best_gains)] < 0:
        _find_partner(window, np.argmax(window.best_gains))

    kept = np.argmax(window.best_gains)
    freed = partners[kept]
    if window.sizes[kept] < window.sizes[freed]:
        kept, freed = freed, kept
    for side in range(2):
        for other in np.flatnonzero(window.cells[side, freed]):
            count = window.cells[side, freed, other]
            _add_to_cell(window, side, freed, other, -count)
            _add_to_cell(window, side, kept, other, count)
    window.sizes[kept] += window.sizes[freed]
    window.sizes[freed] = 0
    window.is_changed[kept] = window.is_changed[freed] = True
    return kept, freed


@inlined
def _pooling(table: ndarray, a: int, b: int) -> float:
    """What n log n gains if two counts become one."""
    return n_log_n(table, a + b) - n_log_n(table, a) - n_log_n(table, b)


@compiled
def _find_partner(window: Window, i: Slot) -> None:
    """Find the best merge of slot `i`, and record its gain and its other slot."""
    cells, sizes, degrees, cell_gains, _, _, _, table = window
    best_gain = -math.inf
    partner = -1
    for j in range(len(sizes) - 1 if sizes[i] else 0):
        if j != i and sizes[j]:
            gain = cell_gains[i, j] + cell_gains[j, i]
            size = sizes[i] + sizes[j]
            gain -= (degrees[i] + degrees[j]) * n_log_n(table, size) / size
            size_cost_of_i = degrees[i] * n_log_n(table, sizes[i]) / sizes[i]
            gain += size_cost_of_i + degrees[j] * n_log_n(table, sizes[j]) / sizes[j]
            # The four cells among the two slots become one, but `cell_gains` has joined them two by two.
            ii, ij = cells[0, i, i], cells[0, i, j]
            ji, jj = cells[1, i, j], cells[0, j, j]
            if ii or ij or ji:
                gain += _pooling(table, ii + ij, ji + jj) - _pooling(table, ii, ji) - _pooling(table, ij, jj)
            if gain > best_gain:
                best_gain = gain
                partner = j
    window.best_gains[i] = best_gain
    window.partners[i] = partner
