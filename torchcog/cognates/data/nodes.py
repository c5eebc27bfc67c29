"""The words that a model compares."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.names import rank_names
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.core.device import choose_device
from torchcog.dp import Scoring, SimilarPairs, Words, similar_pairs

CPU_PAIRS_PER_SECOND = 150e6  # per thread


class Nodes(NamedTuple):
    """Words of one group with the same sounds are one node: on ASJP that leaves 29% of the pairs to score."""

    words: Words  # [node]
    groups: Tensor  # [node]
    copies: np.ndarray  # [node] how many words it stands for
    doculects: np.ndarray  # [node, (family, doculect)] all 0 unless doculects are kept apart
    codes: np.ndarray  # [node] the expert's set that it must stay in, or -1
    blocks: np.ndarray  # [node] filled in by a model that compares only parts of a group
    wordlist: WordList
    node_of_word: np.ndarray  # [word] -1 for a word that is not compared
    word_of_node: np.ndarray  # [node] one of those that it stands for

    @classmethod
    def of(
        cls,
        wordlist: WordList,
        groups: np.ndarray,
        as_phones: bool = False,
        codes: np.ndarray | None = None,
        doculects: np.ndarray | None = None,
        spellings: np.ndarray | None = None,
    ) -> Self:
        """The nodes of all words in a group, except marked loans, ordered by group, doculect and form.

        Words stay apart if they differ in their expert `codes`, their `doculects` or their `spellings`.
        """
        forms, form_ids = wordlist.phones if as_phones else (wordlist.forms, wordlist.form_ids)
        doculects = np.zeros((len(wordlist), 2), np.int64) if doculects is None else doculects
        compared = np.flatnonzero((groups >= 0) & ~wordlist.loans)
        keys = (groups * (doculects[:, 1].max() + 1) + doculects[:, 1]) * len(forms) + form_ids
        for finer in (x + 1 for x in (spellings, codes) if x is not None):
            keys = np.unique(keys, return_inverse=True)[1] * (finer.max() + 1) + finer
        _, nodes, copies = np.unique(keys[compared], return_inverse=True, return_counts=True)
        node_of_word, words = np.full(len(wordlist), -1), np.empty(len(copies), np.int64)
        node_of_word[compared], words[nodes] = nodes, compared
        return cls(
            forms[torch.from_numpy(form_ids[words])],
            torch.from_numpy(groups[words]),
            copies,
            doculects[words],
            np.full(len(words), -1) if codes is None else codes[words],
            np.zeros(len(words), np.int64),
            wordlist,
            node_of_word,
            words,
        )

    @classmethod
    def by_doculect(
        cls, wordlist: WordList, classification: str | None, codes: np.ndarray | None, as_phones: bool = False
    ) -> Self:
        """For models that score words by their doculects. Those that take classes get the segments too."""
        families = wordlist.family_names(classification) if classification else [""] * len(wordlist)
        doculects = np.stack([rank_names(families), rank_names(wordlist.doculects)], 1)
        spellings = None if as_phones else wordlist.segment_ranks
        return cls.of(wordlist, wordlist.groups(classification), as_phones, codes, doculects, spellings)

    def n_pairs(self) -> int:
        sizes = self.groups.unique_consecutive(return_counts=True)[1]
        return int((sizes * (sizes + 1) // 2).sum())

    def within_ldn(self, max_ldn: float) -> Iterator[SimilarPairs]:
        """The pairs within a group whose LDN is at most `max_ldn`, with minus that distance as scores."""
        scoring = Scoring.unit_cost(len(ALPHABET))
        return similar_pairs(self.words, scoring, self.groups, -max_ldn, per_sound=True)

    def on(self, device: str, cpu_pairs_per_second: float = CPU_PAIRS_PER_SECOND) -> Self:
        """The nodes on the device that the setting `device` chooses for scoring them."""
        cpu_seconds = self.n_pairs() / cpu_pairs_per_second / torch.get_num_threads()
        return self._replace(words=self.words.to(choose_device(device, cpu_seconds)))
