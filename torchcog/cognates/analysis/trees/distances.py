"""Distances between doculects, from the cognate sets that they share."""

import numpy as np
from numpy import ndarray

from torchcog.cognates.analysis.trees.characters import attested_concepts, codes_of_doculects
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.core.errors import UserError
from torchcog.core.jit import compiled
from torchcog.core.progress import first_few, log

# Their distances take 1.6 GB. All of ASJP has half as many.
MAX_DOCULECTS = 20_000


def doculect_distances(sets: CognateSets) -> ndarray:
    """[doculect, doculect] The share of their common concepts in which two doculects share no cognate set.

    A concept is common if both have a coded word for it. If they have none, the distance is estimated through
    the other doculects, with a warning.
    """
    wordlist = sets.wordlist
    names = wordlist.doculect_names
    if len(names) > MAX_DOCULECTS:
        raise UserError(
            f"{wordlist.source}: over {MAX_DOCULECTS:,} doculects; check that column, or split the list"
        )
    codes = codes_of_doculects(sets)
    attested = attested_concepts(sets, codes).astype(np.float32)
    n_common = attested @ attested.T

    concepts = wordlist.concept_ids[codes.words]
    set_keys = concepts * len(codes.labels) + codes.sets  # split by concept, and in order of concept
    order = set_keys.argsort()
    doculects = wordlist.doculect_ids[codes.words]
    n_cognate = np.zeros(n_common.shape, np.float32)
    last_counted = np.zeros(n_common.shape, np.int32)
    _count_cognate_concepts(set_keys[order], concepts[order] + 1, doculects[order], last_counted, n_cognate)
    del last_counted  # it is as large as the distances

    np.fill_diagonal(n_common, 1)
    np.fill_diagonal(n_cognate, 1)
    unknown_pairs = np.argwhere(n_common == 0)
    unknown_pairs = unknown_pairs[unknown_pairs[:, 0] < unknown_pairs[:, 1]]
    distances = 1 - n_cognate / np.maximum(n_common, 1, out=n_common)
    if len(unknown_pairs):
        _estimate(distances, unknown_pairs)
        sparsest_first = sorted(np.unique(unknown_pairs), key=lambda doculect: attested[doculect].sum())
        log.warning(
            "the distances of doculects with no coded concept in common are estimated through the others; "
            f"that affects {first_few(names[doculect] for doculect in sparsest_first)}"
        )
    return distances


def _estimate(distances: ndarray, pairs: ndarray) -> None:
    """Fill in the distances of these pairs [pair, 2], which are 1 so far.

    On a tree with a steady rate, two doculects are no further apart than a third is from the further of them.
    """
    # Floats from 0 up are ordered like their bits, and only a minimum of integers is vectorised.
    estimates = _least_upper_bounds(distances.view(np.int32), pairs).view(np.float32)
    distances[pairs[:, 0], pairs[:, 1]] = estimates
    distances[pairs[:, 1], pairs[:, 0]] = estimates


@compiled
def _least_upper_bounds(distances: ndarray, pairs: ndarray) -> ndarray:
    """[pair] The minimum, over all third doculects, of the greater of the pair's distances to the third."""
    bounds = np.empty(len(pairs), distances.dtype)
    for pair in range(len(pairs)):
        first = distances[pairs[pair, 0]]
        second = distances[pairs[pair, 1]]
        bound = first[pairs[pair, 1]]
        for third in range(len(distances)):
            bound = min(bound, max(first[third], second[third]))
        bounds[pair] = bound
    return bounds


@compiled
def _count_cognate_concepts(
    sets: ndarray, concepts: ndarray, doculects: ndarray, last_counted: ndarray, counts: ndarray
) -> None:
    """Add to `counts` [doculect, doculect] the number of concepts in which two doculects share a set.

    The first three arrays are [judgement], sorted by concept and then by set. Concepts are numbered from 1,
    and no set spans two. `last_counted` [doculect, doculect] starts as zeros, and notes the concept that was
    counted last, so that none counts twice.
    """
    start = 0
    while start < len(sets):
        stop = start
        while stop < len(sets) and sets[stop] == sets[start]:
            stop += 1
        for a in doculects[start:stop]:
            for b in doculects[start:stop]:
                counts[a, b] += last_counted[a, b] != concepts[start]
                last_counted[a, b] = concepts[start]
        start = stop
