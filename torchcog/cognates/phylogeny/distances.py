"""Distances between doculects, from the cognate sets that they share."""

import numpy as np
from numpy import ndarray

from torchcog.cognates.coding import Coding
from torchcog.cognates.phylogeny.characters import attested_concepts, codes_of_doculects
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
    if len(apart := np.flatnonzero((compared == 0).any(1))):
        affected = some_of(names[doculect] for doculect in sorted(apart, key=lambda x: attested[x].sum()))
        log.warning(
            f"doculects with no coded concept in common are put at distance 1; that affects {affected}"
        )
    return 1 - shared / np.maximum(compared, 1, out=compared)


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
