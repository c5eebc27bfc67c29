"""Distances between doculects, from the cognate sets that they share."""

import numpy as np
from numpy import ndarray

from torchcog.cognates.analysis.trees.characters import attested_concepts, codes_of_doculects
from torchcog.cognates.data.coding import Coding
from torchcog.core.errors import UserError
from torchcog.core.jit import compiled
from torchcog.core.progress import log, some_of

# Their distances take 1.6 GB. All of ASJP has half as many.
MAX_DOCULECTS = 20_000


def doculect_distances(coding: Coding) -> ndarray:
    """For two doculects, the share of the concepts that both attest in which their words share no set."""
    wordlist = coding.wordlist
    names = wordlist.doculect_names
    if len(names) > MAX_DOCULECTS:
        raise UserError(
            f"{wordlist.source}: over {MAX_DOCULECTS:,} doculects; check that column, or split the list"
        )
    codes = codes_of_doculects(coding)
    attested = attested_concepts(coding, codes).astype(np.float32)
    compared = attested @ attested.T

    concepts = wordlist.concept_ids[codes.words]
    sets = concepts * len(codes.labels) + codes.sets  # apart in each concept, and ordered by concept
    order = sets.argsort()
    doculects = wordlist.doculect_ids[codes.words]
    shared = np.zeros(compared.shape, np.float32)
    _count_shared(
        sets[order], concepts[order] + 1, doculects[order], np.zeros(compared.shape, np.int32), shared
    )

    np.fill_diagonal(compared, 1)
    np.fill_diagonal(shared, 1)
    unknown = np.argwhere(compared == 0)
    unknown = unknown[unknown[:, 0] < unknown[:, 1]]
    distances = 1 - shared / np.maximum(compared, 1, out=compared)
    if len(unknown):
        _estimate(distances, unknown)
        affected = some_of(names[x] for x in sorted(np.unique(unknown), key=lambda x: attested[x].sum()))
        log.warning(
            "the distances of doculects with no coded concept in common are estimated through the others; "
            f"that affects {affected}"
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
def _count_shared(
    sets: ndarray, concepts: ndarray, doculects: ndarray, last_concepts: ndarray, shared: ndarray
) -> None:
    """Two doculects may share several sets, but a concept, numbered from 1, counts once."""
    start = 0
    while start < len(sets):
        stop = start
        while stop < len(sets) and sets[stop] == sets[start]:
            stop += 1
        for a in doculects[start:stop]:
            for b in doculects[start:stop]:
                shared[a, b] += last_concepts[a, b] != concepts[start]
                last_concepts[a, b] = concepts[start]
        start = stop
