"""Cognate sets as binary characters, and the distances between doculects that they give."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy import ndarray

from torchcog.cognates.formats.results import Coding
from torchcog.cognates.wordlist import distinct_names
from torchcog.core.errors import UserError
from torchcog.core.jit import compiled
from torchcog.core.progress import log, some_of

# Their distances take 1.6 GB. All of ASJP has half as many.
MAX_DOCULECTS = 20_000


@dataclass(frozen=True, eq=False)
class Characters:
    """A character for each cognate set. Those of concept c are `starts[c]` to `starts[c + 1]`."""

    source: str
    doculects: list[str]
    concepts: list[str]  # those with a set
    starts: ndarray
    labels: list[str]  # [character] the id of its set
    members: ndarray  # [member, (character, doculect)] sorted
    attested: ndarray  # [doculect, concept] whether it has a coded word

    @classmethod
    def of(cls, coding: Coding) -> Self:
        wordlist = coding.wordlist
        words = np.flatnonzero((coding.ids > 0) & (wordlist.doculect_ids >= 0))
        if not len(words):
            raise UserError(f"{wordlist.source}: no coded word has a doculect; fill in that column")
        doculects, all_concepts = distinct_names(wordlist.doculects), distinct_names(wordlist.concepts)
        used, concepts = np.unique(wordlist.concept_ids[words], return_inverse=True)
        keys = concepts * len(words) + np.unique(coding.ids[words], return_inverse=True)[1]
        _, firsts, characters = np.unique(keys, return_index=True, return_inverse=True)
        members = np.unique(characters * len(doculects) + wordlist.doculect_ids[words])
        attested = np.zeros((len(doculects), len(used)), bool)
        attested[wordlist.doculect_ids[words], concepts] = True
        labels = coding.labels
        return cls(
            wordlist.source,
            doculects,
            [all_concepts[concept] for concept in used],
            np.searchsorted(concepts[firsts], np.arange(len(used) + 1)),
            [labels[word] for word in words[firsts]],
            np.stack(np.divmod(members, len(doculects)), 1),
            attested,
        )

    def concept_spans(self) -> list[range]:
        return [range(*span) for span in pairwise(self.starts.tolist())]

    def distances(self) -> ndarray:
        """For two doculects, the share of the concepts that both attest in which they share no set."""
        if len(self.doculects) > MAX_DOCULECTS:
            raise UserError(
                f"{self.source}: over {MAX_DOCULECTS:,} doculects; check that column, or split the list"
            )
        attested = self.attested.astype(np.float32)
        compared = attested @ attested.T
        shared = np.zeros(compared.shape, np.float32)
        concepts = np.searchsorted(self.starts, self.members[:, 0], side="right")
        _count_shared(self.members, concepts, np.zeros(compared.shape, np.int32), shared)
        np.fill_diagonal(compared, 1)
        np.fill_diagonal(shared, 1)
        if len(apart := np.flatnonzero((compared == 0).any(1))):
            names = some_of(self.doculects[d] for d in sorted(apart, key=lambda d: attested[d].sum()))
            log.warning(
                f"doculects with no coded concept in common are put at distance 1; that affects {names}"
            )
        return 1 - shared / np.maximum(compared, 1, out=compared)


@compiled
def _count_shared(members: ndarray, concepts: ndarray, last_concepts: ndarray, shared: ndarray) -> None:
    """Synonyms may share several sets, but a concept counts once."""
    start = 0
    while start < len(members):
        stop = start
        while stop < len(members) and members[stop, 0] == members[start, 0]:
            stop += 1
        for first in range(start, stop):
            for second in range(start, stop):
                a, b = members[first, 1], members[second, 1]
                shared[a, b] += last_concepts[a, b] != concepts[start]
                last_concepts[a, b] = concepts[start]
        start = stop
