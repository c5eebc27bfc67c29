"""Cognate sets as binary characters."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy import ndarray

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.core.errors import UserError


class Characters:
    """A matrix with a character for each cognate set, which a doculect has if one of its words is in the set.

    Characters are in order of concept. A set that spans concepts is filed under the one in which it has most
    words. So the axis `concept` has only those under which a set is filed, and `list concept` has all.

    Attributes:
        doculects: [doculect] Its name.
        concepts: [concept] Its name.
        concept_ids: [concept] Its index as a list concept.
        starts: [concept + 1] Each concept's first character, and then the number of characters.
        labels: [character] The id of its set.
        members: [entry, (doculect, character)] The characters that the doculects have, sorted.
        attested: [doculect, list concept] Whether it has a coded word.
        further_concepts: [entry, (character, list concept)] Where a set has words but is not filed.
    """

    def __init__(self, sets: CognateSets) -> None:
        wordlist = sets.wordlist
        codes = codes_of_doculects(sets)
        doculects = wordlist.doculect_ids[codes.words]
        concepts = wordlist.concept_ids[codes.words]
        n_concepts = len(wordlist.concept_names)
        concept_ranks = np.zeros(n_concepts, np.int64)
        concept_ranks[concepts] = wordlist.concept_ranks[codes.words]

        # A use is a set in one concept. A set's main use is its largest; the alphabet breaks ties.
        uses, n_words = np.unique(codes.sets * n_concepts + concepts, return_counts=True)
        set_of_use, concept_of_use = np.divmod(uses, n_concepts)
        by_size = np.lexsort((concept_ranks[concept_of_use], -n_words, set_of_use))
        main_uses = by_size[np.unique(set_of_use[by_size], return_index=True)[1]]
        main_uses = main_uses[concept_of_use[main_uses].argsort(kind="stable")]  # [character]
        character_of_set = np.zeros(len(codes.labels), np.int64)
        character_of_set[set_of_use[main_uses]] = np.arange(len(main_uses))
        self.concept_ids, starts = np.unique(concept_of_use[main_uses], return_index=True)
        all_uses = np.stack([character_of_set[set_of_use], concept_of_use], 1)

        members = np.unique(doculects * len(main_uses) + character_of_set[codes.sets])
        self.doculects = wordlist.doculect_names
        self.concepts = [wordlist.concept_names[concept] for concept in self.concept_ids]
        self.starts = np.append(starts, len(main_uses))
        self.labels = [codes.labels[set_] for set_ in set_of_use[main_uses]]
        self.members = np.stack(np.divmod(members, len(main_uses)), 1)
        self.attested = attested_concepts(sets, codes)
        self.further_concepts = np.delete(all_uses, main_uses, axis=0)

    def concept_spans(self) -> list[range]:
        """The characters of each concept."""
        return [range(*span) for span in pairwise(self.starts.tolist())]

    def rows(self) -> Iterator[ndarray]:
        """Yield each doculect's row [character] of b"1", b"0", or b"?" if it lacks all the set's concepts."""
        bounds = np.searchsorted(self.members[:, 0], np.arange(len(self.doculects) + 1))
        spanning, further_concepts = self.further_concepts.T
        for attested, (start, stop) in zip(self.attested, pairwise(bounds), strict=True):
            row = np.where(attested[self.concept_ids], b"0", b"?").repeat(np.diff(self.starts))
            row[spanning[attested[further_concepts]]] = b"0"
            row[self.members[start:stop, 1]] = b"1"
            yield row


def codes_of_doculects(sets: CognateSets) -> Codes:
    """The judgements on words that have a doculect. Raises a `UserError` if there are none."""
    codes = sets.codes.select(sets.wordlist.doculect_ids[sets.codes.words] >= 0)
    if not len(codes.words):
        raise UserError(f"{sets.wordlist.source}: no coded word has a doculect; fill in that column")
    return codes


def attested_concepts(sets: CognateSets, codes: Codes) -> ndarray:
    """[doculect, list concept] Whether one of its words for the concept has a judgement in `codes`."""
    wordlist = sets.wordlist
    attested = np.zeros((len(wordlist.doculect_names), len(wordlist.concept_names)), bool)
    attested[wordlist.doculect_ids[codes.words], wordlist.concept_ids[codes.words]] = True
    return attested
