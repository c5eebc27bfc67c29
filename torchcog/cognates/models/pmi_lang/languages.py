"""Whole word lists as training data: which doculects are related, and which of their words may be cognate."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.lexicon import Lexicon, nth_pairs
from torchcog.cognates.data.names import rank_names
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.pmi_lang.relatedness import doculect_distances
from torchcog.core.errors import UserError
from torchcog.dp import Scoring, Words, levenshtein

N_CORE_CONCEPTS = 40  # as many as ASJP's lists have, on which Jäger set his threshold
MAX_SYNONYMS = 4_000_000  # plenty for 861 scores, and a bound on memory


@dataclass(frozen=True, repr=False, eq=False)
class Languages:
    words: Words  # [word]
    doculects: np.ndarray  # [word] from 0
    concepts: np.ndarray  # [word] from 0, the best attested first
    source: str
    selection: Selection

    @classmethod
    def of(cls, parts: Iterable[WordList | WordPairs], source: str, selection: Selection) -> Self:
        """The selected words, except marked loans. Lists are joined by the names of their concepts."""
        words, doculects, concepts = [], [], []
        for index, part in enumerate(parts):
            if isinstance(part, WordPairs):
                raise UserError(
                    f"{part.source}: holds pairs, but this model compares whole word lists; give data=asjp17"
                )
            chosen = np.flatnonzero((selection.groups(part) >= 0) & ~part.loans)
            chosen = chosen[part.form_ids[chosen].argsort(kind="stable")]  # the file's order leaves no trace
            words.append(part.forms[torch.from_numpy(part.form_ids[chosen])])
            doculects += [f"{index} {part.doculects[word]}" for word in chosen.tolist()]
            concepts += [part.concepts[word] for word in chosen.tolist()]
        if not concepts:
            raise UserError(f"{source}: no words are left to learn from; check families= and leave_out=")
        doculect_ids, concept_ids = rank_names(doculects), rank_names(concepts)
        n_attested = np.bincount(np.unique(concept_ids * len(doculects) + doculect_ids) // len(doculects))
        by_attestation = (-n_attested).argsort(kind="stable").argsort()
        return cls(Words.join(words), doculect_ids, by_attestation[concept_ids], source, selection)

    @property
    def size(self) -> str:
        return f"{self.doculects.max() + 1:,} doculects"

    @cached_property
    def core(self) -> tuple[np.ndarray, Lexicon]:
        """The doculects that have any of the best attested concepts, and their words for those."""
        chosen = np.flatnonzero(self.concepts < N_CORE_CONCEPTS)
        lexicon = Lexicon.of(self.doculects[chosen], self.concepts[chosen])
        return np.unique(self.doculects[chosen]), lexicon._replace(words=chosen[lexicon.words])

    def sound_frequencies(self) -> Tensor:
        counts = self.words.sounds[self.words.mask()].bincount(minlength=len(ALPHABET)).cpu()
        return counts.double() / counts.sum()

    def distances(self, doculect_pairs: np.ndarray, scoring: Scoring, per_sound: bool = False) -> np.ndarray:
        doculects, lexicon = self.core
        in_lexicon = doculects.searchsorted(doculect_pairs)
        return doculect_distances(self.words, lexicon, in_lexicon, scoring, per_sound)

    def related(self, max_distance: float, n_compared: int, rng: np.random.Generator) -> np.ndarray:
        """The pairs of doculects, among all or a sample, that are this close by LDN, in random order."""
        doculects = self.core[0]
        n_pairs = len(doculects) * (len(doculects) - 1) // 2
        later, earlier = nth_pairs(rng.choice(n_pairs, min(n_compared, n_pairs), replace=False)).T
        pairs = np.stack([doculects[later + 1], doculects[earlier]], 1)
        return pairs[self.distances(pairs, Scoring.unit_cost(len(ALPHABET)), per_sound=True) <= max_distance]

    def potential_cognates(self, doculect_pairs: np.ndarray) -> Tensor:
        """For each pair of doculects and each concept, the two words with the least LDN: [pair, 2].

        Of very many pairs of doculects, only the first are taken.
        """
        words_per_doculect = len(self.words) // (self.doculects.max() + 1)
        doculect_pairs = doculect_pairs[: MAX_SYNONYMS // words_per_doculect + 1]
        indices, batches = Lexicon.of(self.doculects, self.concepts).synonyms(doculect_pairs)
        a, b = (self.words[side.to(self.words.device)] for side in indices.T)
        distances = (levenshtein(a, b) / a.lengths.maximum(b.lengths)).cpu().numpy()
        slots = batches.numpy() * (self.concepts.max() + 1) + self.concepts[indices[:, 0].numpy()]
        order = np.lexsort((distances, slots))
        closest = indices[torch.from_numpy(order[np.diff(slots[order], prepend=-1) > 0])]
        return closest[self.selection.sample(len(closest))]
