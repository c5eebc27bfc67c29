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
    """The words of a list, with those of one group that have the same sounds merged into one *node*.

    A *group* holds the words that are compared with each other: those for a concept, or for a concept in one
    family. On ASJP, merging leaves 29% of the pairs to score.
    """

    words: Words  # [node] its sound classes or phones
    groups: Tensor  # [node] ascending
    copies: np.ndarray  # [node] how many words it stands for
    doculects: np.ndarray  # [node, (family, doculect)] alphabetical ranks; all 0 unless made `by_doculect`
    codes: np.ndarray  # [node] the experts' set that it must stay in, or -1
    blocks: np.ndarray  # [node] 0, until a model that compares only parts of a group notes the part here
    wordlist: WordList
    node_of_word: np.ndarray  # [word] -1 for a word that is not compared
    word_of_node: np.ndarray  # [node] one of the words that it stands for

    @classmethod
    def of(
        cls,
        wordlist: WordList,
        groups: np.ndarray,
        as_phones: bool = False,
        codes: np.ndarray | None = None,
        doculects: np.ndarray | None = None,
        segment_ranks: np.ndarray | None = None,
    ) -> Self:
        """The nodes of a list, in order of group, doculect and form. Marked loans are left out.

        Args:
            wordlist: The words.
            groups: [word] Its group, or -1 to leave it out.
            as_phones: Whether the nodes hold phones, rather than ASJP classes.
            codes: [word] The experts' set, or -1. Words that differ in it are not merged.
            doculects: [word, (family, doculect)] If given, words of different doculects are not merged.
            segment_ranks: [word] If given, words with different segments are not merged.
        """
        forms, form_ids = wordlist.phones if as_phones else (wordlist.forms, wordlist.form_ids)
        doculects = np.zeros((len(wordlist), 2), np.int64) if doculects is None else doculects
        # Words with the same key are one node.
        keys = (groups * (doculects[:, 1].max() + 1) + doculects[:, 1]) * len(forms) + form_ids
        for labels in (segment_ranks, codes):
            if labels is not None:
                keys = np.unique(keys, return_inverse=True)[1] * (labels.max() + 2) + (labels + 1)
        compared = np.flatnonzero((groups >= 0) & ~wordlist.loans)
        _, nodes, copies = np.unique(keys[compared], return_inverse=True, return_counts=True)
        node_of_word = np.full(len(wordlist), -1)
        node_of_word[compared] = nodes
        word_of_node = np.empty(len(copies), np.int64)
        word_of_node[nodes] = compared
        return cls(
            words=forms[torch.from_numpy(form_ids[word_of_node])],
            groups=torch.from_numpy(groups[word_of_node]),
            copies=copies,
            doculects=doculects[word_of_node],
            codes=np.full(len(copies), -1) if codes is None else codes[word_of_node],
            blocks=np.zeros(len(copies), np.int64),
            wordlist=wordlist,
            node_of_word=node_of_word,
            word_of_node=word_of_node,
        )

    @classmethod
    def by_doculect(
        cls, wordlist: WordList, classification: str | None, codes: np.ndarray | None, as_phones: bool = False
    ) -> Self:
        """Like `of`, for models whose scores depend on the doculects, so that only words of one are merged.

        The groups are the concepts, within the families of `classification` if there is one. Such a model
        looks at the segments behind ASJP classes too, so words that differ in those are not merged either.
        """
        families = wordlist.family_names(classification) if classification else [""] * len(wordlist)
        doculects = np.stack([rank_names(families), rank_names(wordlist.doculects)], 1)
        segment_ranks = None if as_phones else wordlist.segment_ranks
        return cls.of(wordlist, wordlist.groups(classification), as_phones, codes, doculects, segment_ranks)

    def words_by_node(self) -> Tensor:
        """The compared words' places in the list: first the `copies` of node 0, then of node 1, and so on."""
        n_left_out = len(self.node_of_word) - self.copies.sum()
        return torch.from_numpy(self.node_of_word).argsort(stable=True)[n_left_out:]

    def n_pairs(self) -> int:
        """The number of pairs of nodes within groups, counting each node with itself."""
        sizes = self.groups.unique_consecutive(return_counts=True)[1]
        return int((sizes * (sizes + 1) // 2).sum())

    def within_ldn(self, max_ldn: float) -> Iterator[SimilarPairs]:
        """The pairs within a group whose normalised edit distance (LDN) is at most `max_ldn`.

        A pair's score is minus that distance.
        """
        scoring = Scoring.unit_cost(len(ALPHABET))
        return similar_pairs(self.words, scoring, self.groups, -max_ldn, per_sound=True)

    def on(self, device: str, cpu_pairs_per_second: float = CPU_PAIRS_PER_SECOND) -> Self:
        """The nodes on the device that the setting `device` chooses for scoring them."""
        cpu_seconds = self.n_pairs() / cpu_pairs_per_second / torch.get_num_threads()
        return self._replace(words=self.words.to(choose_device(device, cpu_seconds)))
