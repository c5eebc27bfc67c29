"""Which concepts of several word lists are the same concept."""

from collections import Counter, defaultdict
from itertools import count
from typing import NamedTuple

from torchcog.cognates.data.names import gloss_key
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.sets.id_cells import label_of


class ConceptKeys(NamedTuple):
    """What a concept can be matched by, the surest first. A key that the list lacks is ""."""

    concepticon_id: str
    gloss: str  # as typed, which tells May from may
    gloss_key: str  # as the function of that name gives it


class JoinedConcepts:
    """The concepts of the lists that were added so far. Each goes by the first gloss that it had."""

    def __init__(self) -> None:
        self.concepticon_ids: dict[str, str] = {}  # by the name of each concept; "" if no list has given one
        self._names_with_key: dict[tuple[str, str], set[str]] = defaultdict(set)  # by a field and its value

    def add(self, wordlist: WordList) -> list[str]:
        """Add the concepts of a list, and return [concept] the name that each has among the joined ones."""
        concepts = _concept_keys(wordlist)
        names = self._matches(concepts)
        taken = set(map(gloss_key, self.concepticon_ids))
        for concept in concepts:
            if concept not in names:
                names[concept] = _unused_name(concept.gloss, taken)
                taken.add(gloss_key(names[concept]))
            name = names[concept]
            self.concepticon_ids[name] = self.concepticon_ids.get(name) or concept.concepticon_id
            for key in concept._asdict().items():
                self._names_with_key[key].add(name)
        return [names[concept] for concept in concepts]

    def _matches(self, concepts: list[ConceptKeys]) -> dict[ConceptKeys, str]:
        """The name of the known concept that each of `concepts` is, for those that are known.

        A key counts only if it picks out one concept on each side, so two concepts of one list never merge.
        Nor do two with the same gloss and different Concepticon ids, such as the bark of a tree and of a dog.
        """
        concept_of_name: dict[str, ConceptKeys] = {}
        unmatched = set(concepts)
        for field in ConceptKeys._fields:
            n_uses = Counter(getattr(concept, field) for concept in unmatched)
            for concept in filter(unmatched.__contains__, concepts):
                value = getattr(concept, field)
                if not value or n_uses[value] > 1:
                    continue
                candidates = [
                    name
                    for name in self._names_with_key[field, value]
                    if name not in concept_of_name
                    and len({self.concepticon_ids[name], concept.concepticon_id} - {""}) < 2
                ]
                if len(candidates) == 1:
                    concept_of_name[candidates[0]] = concept
                    unmatched.remove(concept)
        return {concept: name for name, concept in concept_of_name.items()}


def _concept_keys(wordlist: WordList) -> list[ConceptKeys]:
    """[concept] Its keys. Its Concepticon id is the one that its rows give, unless they disagree."""
    ids_of_concept: dict[int, set[str]] = defaultdict(set)
    cells = wordlist.table.cells("CONCEPTICON_ID", "CONCEPTICON")
    for concept, cell in set(zip(wordlist.concept_ids.tolist(), cells, strict=True)):
        ids_of_concept[concept] |= {label_of(cell.strip())} - {""}
    agreed = {concept: min(ids) for concept, ids in ids_of_concept.items() if len(ids) == 1}
    glosses = enumerate(wordlist.concept_names)
    return [ConceptKeys(agreed.get(concept, ""), gloss, gloss_key(gloss)) for concept, gloss in glosses]


def _unused_name(gloss: str, taken: set[str]) -> str:
    """The gloss, with a number in brackets if its `gloss_key` is `taken`."""
    names = (gloss if n == 1 else f"{gloss} ({n})" for n in count(1))
    return next(name for name in names if gloss_key(name) not in taken)
