"""Whole word lists as training data: which doculects are related, and which of their words may be cognate."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.doculect_words import DoculectWords, nth_pairs
from torchcog.cognates.data.names import rank_names
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.pmi_lang.derc import derc_distances
from torchcog.core.errors import UserError
from torchcog.dp import Scoring, Words, levenshtein

N_CORE_CONCEPTS = 40  # as many as ASJP's lists have, on which Jäger set his threshold
MAX_WORD_PAIRS = 4_000_000  # plenty for 861 scores, and a bound on memory


class PooledLists:
    """The selected words of one or more lists, except marked loans. Concepts are matched by their names.

    The arguments are those of `CognateModel.training_data`. The `device` is chosen later, for each model.

    Attributes:
        words: The words, in ASJP classes.
        doculects: [word] Its doculect, numbered from 0 across the lists.
        concepts: [word] Its concept, numbered from 0 with the best attested first.
        core_doculects: Those that have a word for any of the best attested concepts, in ascending order.
        core_lexicon: The words for those concepts. Its doculect i is `core_doculects[i]`.
        size: The number of doculects, as text for messages.
    """

    def __init__(
        self, parts: Iterable[WordList | WordPairs], source: str, selection: Selection, device: str = "cpu"
    ) -> None:
        words, doculects, concepts = [], [], []
        for index, part in enumerate(parts):
            if isinstance(part, WordPairs):
                problem = "holds pairs, but this model compares whole word lists"
                raise UserError(f"{part.source}: {problem}; give data=asjp17")
            chosen = np.flatnonzero((selection.groups(part) >= 0) & ~part.loans)
            chosen = chosen[part.form_ids[chosen].argsort(kind="stable")]  # so the file's order has no effect
            words.append(part.forms[torch.from_numpy(part.form_ids[chosen])])
            doculects += [f"{index} {part.doculects[word]}" for word in chosen.tolist()]
            concepts += [part.concepts[word] for word in chosen.tolist()]
        if not concepts:
            raise UserError(f"{source}: no words are left to learn from; check families= and leave_out=")
        self.source = source
        self.selection = selection
        self.words = Words.join(words)
        self.doculects = rank_names(doculects)
        self.size = f"{self.doculects.max() + 1:,} doculects"

        concept_ids = rank_names(concepts)
        filled_slots = np.unique(concept_ids * len(doculects) + self.doculects)
        n_attestations = np.bincount(filled_slots // len(doculects))  # [concept]
        self.concepts = (-n_attestations).argsort(kind="stable").argsort()[concept_ids]

        core = np.flatnonzero(self.concepts < N_CORE_CONCEPTS)
        self.core_doculects = np.unique(self.doculects[core])
        lexicon = DoculectWords.of(self.doculects[core], self.concepts[core])
        self.core_lexicon = lexicon._replace(words=core[lexicon.words])

    def sound_frequencies(self) -> Tensor:
        """Return each sound's share [sound] of all the words."""
        counts = self.words.sounds[self.words.mask()].bincount(minlength=len(ALPHABET)).cpu()
        return counts.double() / counts.sum()

    def distances(self, doculect_pairs: np.ndarray, scoring: Scoring, per_sound: bool = False) -> np.ndarray:
        """Return the dERC [pair] of the `doculect_pairs` [pair, 2], by the best attested concepts.

        With `per_sound`, the score of two words is divided by the length of the longer one.
        """
        in_lexicon = self.core_doculects.searchsorted(doculect_pairs)
        return derc_distances(self.words, self.core_lexicon, in_lexicon, scoring, per_sound)

    def related(self, max_distance: float, n_compared: int, rng: np.random.Generator) -> np.ndarray:
        """Compare up to `n_compared` random pairs of doculects, by the LDN of their words.

        Returns:
            [pair, 2] Those whose dERC is at most `max_distance`, in random order.
        """
        doculects = self.core_doculects
        n_pairs = len(doculects) * (len(doculects) - 1) // 2
        later, earlier = nth_pairs(rng.choice(n_pairs, min(n_compared, n_pairs), replace=False)).T
        pairs = np.stack([doculects[later + 1], doculects[earlier]], 1)  # + 1 keeps the two different
        return pairs[self.distances(pairs, Scoring.unit_cost(len(ALPHABET)), per_sound=True) <= max_distance]

    def potential_cognates(self, doculect_pairs: np.ndarray) -> Tensor:
        """Return the two words [pair, 2] with the least LDN, for each pair of doculects and each concept.

        Of very many pairs of doculects, only the first are taken.
        """
        words_per_doculect = len(self.words) // (self.doculects.max() + 1)
        doculect_pairs = doculect_pairs[: MAX_WORD_PAIRS // words_per_doculect + 1]
        indices, pair_numbers = DoculectWords.of(self.doculects, self.concepts).synonyms(doculect_pairs)
        a, b = (self.words[side.to(self.words.device)] for side in indices.T)
        distances = (levenshtein(a, b) / a.lengths.maximum(b.lengths)).cpu().numpy()
        slots = pair_numbers.numpy() * (self.concepts.max() + 1) + self.concepts[indices[:, 0].numpy()]
        order = np.lexsort((distances, slots))
        is_first_in_slot = np.diff(slots[order], prepend=-1) > 0
        closest = indices[torch.from_numpy(order[is_first_in_slot])]
        return closest[self.selection.sample(len(closest))]
