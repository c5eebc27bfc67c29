"""Hierarchical clustering (Brown et al. 1992, section 3), over a window of clusters as in Liang's wcluster.

Words enter the window by frequency, and each entry is followed by the merge that loses the least mutual
information. wcluster then updates the loss of every pair. Here only the clusters beside a changed bigram are
updated, which for most words is a handful.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from torchcog.core.jit import compiled, inlined
from torchcog.core.progress import progress_bar
from torchcog.tagging.clusterers.entropy import n_log_n, n_log_n_table
from torchcog.tagging.data.bigrams import Bigrams

Array = np.ndarray
Slot = Any  # an integer of Python or of NumPy
WORDS_PER_CALL = 1024  # so that Ctrl-C is heard


class Window(NamedTuple):
    """A slot for each cluster, one for the word that enters, and a last one for the sentence boundary."""

    cells: Array  # [side, slot, slot] bigram counts; side 1 is the transpose of side 0
    sizes: Array  # [slot] tokens; 0 if the slot is free
    degrees: Array  # [slot] the sum of its row and column
    # [slot, slot] plus its transpose: what n log n gains over all rows and columns if two slots merge
    shared: Array
    gains: Array  # [slot] of its best merge when it was last looked at
    partners: Array  # [slot] in that merge
    is_changed: Array  # [slot] since it was last looked at
    table: Array


def fit(bigrams: Bigrams, n_clusters: int) -> Array:
    """The cluster of each word."""
    n_words = len(bigrams.words)
    window = _empty_window(n_clusters + 1, int(bigrams.table[[n_words]].sum()))
    merged_into, word_in = np.arange(n_words + 1), np.full(n_clusters + 1, -1)
    slot_of = np.append(np.full(n_words, -1), n_clusters + 1)
    sides = bigrams.sides()
    with progress_bar("clustering", n_words, "words") as bar:
        for first in range(0, n_words, WORDS_PER_CALL):
            stop = min(first + WORDS_PER_CALL, n_words)
            _add_words(window, first, stop, bigrams.counts, sides, merged_into, slot_of, word_in)
            bar.update(stop - first)
    while (merged_into != merged_into[merged_into]).any():
        merged_into = merged_into[merged_into]
    return np.unique(merged_into[:-1], return_inverse=True)[1]


def bit_strings(between: Array) -> list[str]:
    """Each cluster's path from the root, when clusters with these bigram counts are merged down to one."""
    n = len(between) - 1
    members, paths = [[cluster] for cluster in range(n)], [""] * n
    for kept, gone in _merge_all(_empty_window(n, between[n].sum()), between).tolist():
        for bit, slot in (("0", kept), ("1", gone)):
            for cluster in members[slot]:
                paths[cluster] = bit + paths[cluster]
        members[kept] += members[gone]
    return [path or "0" for path in paths]


def _empty_window(n_slots: int, n_sentences: int) -> Window:
    n = n_slots + 1
    sizes = np.append(np.zeros(n_slots, np.int64), n_sentences)
    counts = np.zeros((2, n, n), np.int64), sizes, np.zeros(n, np.int64)
    best = np.full(n_slots, -np.inf), np.zeros(n_slots, np.int64), np.zeros(n, np.bool_)
    return Window(*counts, np.zeros((n, n)), *best, n_log_n_table())


@compiled
def _add_words(
    window: Window,
    first: int,
    stop: int,
    counts: Array,
    sides: tuple[tuple[Array, Array, Array], ...],
    merged_into: Array,
    slot_of: Array,
    word_in: Array,
) -> None:
    links = np.zeros(len(window.sizes), np.int64)
    for word in range(first, stop):
        slot = np.argmin(word_in)
        word_in[slot], slot_of[word], window.sizes[slot], window.is_changed[slot] = (
            word,
            slot,
            counts[word],
            True,
        )
        for side, (rows, neighbours, bigram_counts) in enumerate(sides):
            for entry in range(rows[word], rows[word + 1]):
                other = np.int64(neighbours[entry])
                if other < word + 1 - side or other == len(counts):  # in the window; the word itself once
                    while merged_into[other] != other:
                        merged_into[other] = merged_into[merged_into[other]]
                        other = merged_into[other]
                    links[slot_of[other]] += bigram_counts[entry]
            for other in np.flatnonzero(links):
                _add_to_cell(window, side, slot, other, links[other])
                links[other] = 0
        if word + 1 >= len(word_in):
            kept, gone = _merge_best(window)
            merged_into[word_in[gone]], word_in[gone] = word_in[kept], -1


@compiled
def _merge_all(window: Window, between: Array) -> Array:
    for i, row in enumerate(between):
        window.sizes[i] = row.sum()
        for j in np.flatnonzero(row):
            _add_to_cell(window, 0, i, j, row[j])
    merges = np.zeros((len(between) - 2, 2), np.int64)
    for merge in merges:
        merge[0], merge[1] = _merge_best(window)
    return merges


@compiled
def _add_to_cell(window: Window, side: int, i: Slot, j: Slot, added: int) -> None:
    cells, table, old = window.cells, window.table, window.cells[side, i, j]
    own_change = n_log_n(table, old + added) - n_log_n(table, old)
    for beside, shared in ((cells[1 - side, j], window.shared[i]), (cells[side, i], window.shared[j])):
        for other in range(len(shared)):
            count = beside[other]
            shared[other] += n_log_n(table, count + old + added) - n_log_n(table, count + old) - own_change
    cells[side, i, j] = cells[1 - side, j, i] = old + added
    window.degrees[i] += added
    window.degrees[j] += added
    window.is_changed[i] = window.is_changed[j] = True


@compiled
def _merge_best(window: Window) -> tuple[Slot, Slot]:
    """Merge the pair that loses least into the slot of the larger. Returns that slot, and the other."""
    sizes, gains, partners = window.sizes, window.gains, window.partners
    # A merge's gain changes only if one of its two slots does, and that slot is looked at again. The other's
    # `gains` is then only an upper bound of those that it answers for, which is renewed if it comes on top.
    for slot in range(len(gains)):
        if window.is_changed[partners[slot]]:
            partners[slot] = -1
    for changed in np.flatnonzero(window.is_changed[:-1]):
        _find_partner(window, changed)
    window.is_changed[:] = False
    while partners[np.argmax(gains)] < 0:
        _find_partner(window, np.argmax(gains))

    kept = np.argmax(gains)
    kept, gone = (kept, partners[kept]) if sizes[kept] >= sizes[partners[kept]] else (partners[kept], kept)
    for side in range(2):
        for other in np.flatnonzero(window.cells[side, gone]):
            count = window.cells[side, gone, other]
            _add_to_cell(window, side, gone, other, -count)
            _add_to_cell(window, side, kept, other, count)
    sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
    window.is_changed[kept] = window.is_changed[gone] = True
    return kept, gone


@inlined
def _joined(table: Array, x: int, y: int) -> float:
    return n_log_n(table, x + y) - n_log_n(table, x) - n_log_n(table, y)


@compiled
def _find_partner(window: Window, i: Slot) -> None:
    cells, sizes, degrees, shared, table = (
        window.cells,
        window.sizes,
        window.degrees,
        window.shared,
        window.table,
    )
    best, partner = -math.inf, -1
    for j in range(len(sizes) - 1 if sizes[i] else 0):
        if j != i and sizes[j]:
            gain = shared[i, j] + shared[j, i]
            size = sizes[i] + sizes[j]
            gain -= (degrees[i] + degrees[j]) * n_log_n(table, size) / size
            gain += (
                degrees[i] * n_log_n(table, sizes[i]) / sizes[i]
                + degrees[j] * n_log_n(table, sizes[j]) / sizes[j]
            )
            # The four cells among the two become one, where `shared` joined them two by two.
            ii, ij, ji, jj = cells[0, i, i], cells[0, i, j], cells[1, i, j], cells[0, j, j]
            if ii or ij or ji:
                gain += _joined(table, ii + ij, ji + jj) - _joined(table, ii, ji) - _joined(table, ij, jj)
            if gain > best:
                best, partner = gain, j
    window.gains[i], window.partners[i] = best, partner
