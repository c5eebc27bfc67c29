"""The words that a model compares."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.data.names import rank_names
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.core.device import choose_device
from torchcog.dp import Scoring, SimilarPairs, similar_pairs

CPU_PAIRS_PER_SECOND = 150e6  # per thread


class Nodes:
    """The words of a list, with those of one group that have the same sounds merged into one *node*.

    A *group* holds the words that are compared with each other: those for a concept, or for a concept in one
    family. Nodes are in order of group, doculect and form, and marked loans are left out. On ASJP, merging
    leaves 29% of the pairs to score.

    Args:
        wordlist: The words.
        groups: [word] Its group, or -1 to leave it out.
        kept_sets: [word] The experts' set that it must stay in, or -1. Words of two sets are not merged.
        as_phones: Whether the nodes hold phones, rather than ASJP classes.
        families: [word] Its family, for models whose scores depend on the doculects. Words are then merged
            only within a doculect, and as ASJP classes only if their segments are the same too.

    Attributes:
        words: [node] Its sound classes or phones.
        groups: [node] Its group, ascending.
        copies: [node] How many words it stands for.
        families: [node] Its family's alphabetical rank, or 0 if no `families` were given.
        doculects: [node] Its doculect's alphabetical rank, or 0 if no `families` were given.
        kept_sets: [node] The experts' set that it must stay in, or -1.
        blocks: [node] 0, until a model that compares only parts of a group notes the part here.
        node_of_word: [word] Its node, or -1 if it is not compared.
        word_of_node: [node] One of the words that it stands for.
    """

    def __init__(
        self,
        wordlist: WordList,
        groups: np.ndarray,
        kept_sets: np.ndarray | None = None,
        as_phones: bool = False,
        families: Sequence[str] | None = None,
    ) -> None:
        forms, form_ids = wordlist.phones if as_phones else (wordlist.forms, wordlist.form_ids)
        doculects = rank_names(wordlist.doculects) if families else np.zeros(len(wordlist), np.int64)
        segment_ranks = wordlist.segment_ranks if families and not as_phones else None
        # Words with the same key are one node.
        keys = (groups * (doculects.max() + 1) + doculects) * len(forms) + form_ids
        for labels in (segment_ranks, kept_sets):
            if labels is not None:
                keys = np.unique(keys, return_inverse=True)[1] * (labels.max() + 2) + (labels + 1)
        compared = np.flatnonzero((groups >= 0) & ~wordlist.loans)
        _, nodes, self.copies = np.unique(keys[compared], return_inverse=True, return_counts=True)

        self.wordlist = wordlist
        self.node_of_word = np.full(len(wordlist), -1)
        self.node_of_word[compared] = nodes
        self.word_of_node = np.empty(len(self.copies), np.int64)
        self.word_of_node[nodes] = compared
        self.words = forms[torch.from_numpy(form_ids[self.word_of_node])]
        self.groups = torch.from_numpy(groups[self.word_of_node])
        self.doculects = doculects[self.word_of_node]
        self.families = rank_names(families)[self.word_of_node] if families else np.zeros_like(self.copies)
        self.kept_sets = np.full_like(self.copies, -1) if kept_sets is None else kept_sets[self.word_of_node]
        self.blocks = np.zeros_like(self.copies)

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
        """Move the words to the device that the setting `device` chooses, and return these nodes."""
        cpu_seconds = self.n_pairs() / cpu_pairs_per_second / torch.get_num_threads()
        self.words = self.words.to(choose_device(device, cpu_seconds))
        return self
