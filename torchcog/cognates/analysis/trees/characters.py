"""Cognate sets as binary characters."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy import ndarray

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.coding import Coding
from torchcog.core.errors import UserError


@dataclass(frozen=True, eq=False)
class Characters:
    """A character for each cognate set. Those of concept c are `starts[c]` to `starts[c + 1]`.

    A set that spans concepts is filed under the one in which it has most words.
    """

    doculects: list[str]
    concepts: list[str]  # those under which a set is filed
    starts: ndarray
    labels: list[str]  # [character] the id of its set
    members: ndarray  # [member, (doculect, character)] sorted
    attested: ndarray  # [doculect, any concept of the list] whether it has a coded word
    concept_ids: ndarray  # [concept] among those of the list
    further_concepts: ndarray  # [entry, (character, concept of the list)] for the sets that span concepts

    @classmethod
    def of(cls, coding: Coding) -> Self:
        wordlist = coding.wordlist
        codes = codes_of_doculects(coding)
        doculects = wordlist.doculect_ids[codes.words]
        concepts = wordlist.concept_ids[codes.words]
        n_concepts = len(wordlist.concept_names)

        uses, n_words = np.unique(codes.sets * n_concepts + concepts, return_counts=True)
        used_sets, used_concepts = np.divmod(uses, n_concepts)
        by_size = np.lexsort(
            (wordlist.concept_ranks[_first_words(coding)][used_concepts], -n_words, used_sets)
        )
        main_uses = by_size[np.unique(used_sets[by_size], return_index=True)[1]]
        main_uses = main_uses[used_concepts[main_uses].argsort(kind="stable")]
        character_of_set = np.zeros(len(codes.labels), np.int64)
        character_of_set[used_sets[main_uses]] = np.arange(len(main_uses))
        concept_ids, starts = np.unique(used_concepts[main_uses], return_index=True)
        further_uses = np.setdiff1d(np.arange(len(uses)), main_uses)

        members = np.unique(doculects * len(main_uses) + character_of_set[codes.sets])
        return cls(
            wordlist.doculect_names,
            [wordlist.concept_names[concept] for concept in concept_ids],
            np.append(starts, len(main_uses)),
            [codes.labels[set_] for set_ in used_sets[main_uses]],
            np.stack(np.divmod(members, len(main_uses)), 1),
            attested_concepts(coding, codes),
            concept_ids,
            np.stack([character_of_set[used_sets[further_uses]], used_concepts[further_uses]], 1),
        )

    def concept_spans(self) -> list[range]:
        return [range(*span) for span in pairwise(self.starts.tolist())]

    def rows(self) -> Iterator[ndarray]:
        """For each doculect and character, b"1", b"0", or b"?" if it has no word for the set's concepts."""
        bounds = np.searchsorted(self.members[:, 0], np.arange(len(self.doculects) + 1))
        spanning, further_concepts = self.further_concepts.T
        for attested, (start, stop) in zip(self.attested, pairwise(bounds), strict=True):
            row = np.where(attested[self.concept_ids], b"0", b"?").repeat(np.diff(self.starts))
            row[spanning[attested[further_concepts]]] = b"0"
            row[self.members[start:stop, 1]] = b"1"
            yield row


def codes_of_doculects(coding: Coding) -> Codes:
    """The judgements on words that have a doculect."""
    codes = coding.codes.select(coding.wordlist.doculect_ids[coding.codes.words] >= 0)
    if not len(codes.words):
        raise UserError(f"{coding.wordlist.source}: no coded word has a doculect; fill in that column")
    return codes


def attested_concepts(coding: Coding, codes: Codes) -> ndarray:
    """[doculect, concept] Whether it has a coded word."""
    wordlist = coding.wordlist
    attested = np.zeros((len(wordlist.doculect_names), len(wordlist.concept_names)), bool)
    attested[wordlist.doculect_ids[codes.words], wordlist.concept_ids[codes.words]] = True
    return attested


def _first_words(coding: Coding) -> ndarray:
    """[concept]"""
    concepts, first_words = np.unique(coding.wordlist.concept_ids, return_index=True)
    return first_words[concepts >= 0]
