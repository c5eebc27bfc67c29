"""Pairs of probable cognates, which the models learn from (Rama et al. 2017, section 3.1, step 1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.wordlist import WordList
from torchcog.core.errors import UserError
from torchcog.dp import Pairs, Words
from torchcog.dp.ragged import enumerate_repeats, running_total, spans

WORD_PAIRS_PER_STEP = 2**22  # bounds the memory that listing them takes


@dataclass(frozen=True, repr=False, eq=False)
class WordPairs(Pairs):
    """Pairs of words that are taken to be cognate, for a model to learn from. `len` gives their number.

    Attributes:
        words: The words, as ASJP classes. A word can be in many pairs.
        indices: [pair, 2] The two words of each pair, as indices into `words`.
        source: The name of the data, for messages.
        transcription: `"ipa"` or `"asjp"` if the pairs were read from a file of pairs, or else empty.
    """

    source: str
    transcription: str = ""

    @property
    def size(self) -> str:
        """The number of pairs as text for messages, such as "1,200 pairs"."""
        return f"{len(self):,} pairs"

    def __repr__(self) -> str:
        reading = f", read as {self.transcription.upper()}" if self.transcription else ""
        return f"{self.source}: {self.size}{reading}"

    def nonempty(self) -> Self:
        """Return these pairs, or raise a `UserError` if there are none."""
        if not len(self):
            raise UserError(f"{self.source}: no probable cognates to learn from; give more related languages")
        return self

    @classmethod
    def join(cls, parts: Sequence[Self], source: str) -> Self:
        """Put several lists of pairs together.

        Args:
            parts: The lists, of which there must be at least one.
            source: The name of the whole, for messages.

        Returns:
            The pairs of all parts, in order.
        """
        offsets = np.cumsum([0] + [len(part.words) for part in parts]).tolist()
        indices = torch.cat([part.indices + offset for part, offset in zip(parts, offsets, strict=False)])
        return cls(Words.join([part.words for part in parts]), indices, source)


def probable_cognates(
    wordlist: WordList,
    max_ldn: float = Selection.max_ldn,
    leave_out: Sequence[str] | str = Selection.leave_out,
    classification: str = Selection.classification,
    device: str = "auto",
    families: Sequence[str] | str = Selection.families,
) -> WordPairs:
    """Pair every two similar words that have the same concept and are from different doculects.

    If the list names families, both words are from the same one. Marked loans are left out.

    Args:
        wordlist: The words. Their cognate sets, if they have any, are not used.
        max_ldn: The greatest edit distance of a pair, divided by the length of its longer word; from 0 to 1.
        leave_out: One or more families whose words are not used.
        classification: Where ASJP data gets its families from: `"wals"`, `"ethnologue"` or `"glottolog"`.
        device: Where word pairs are scored: `"cpu"`, `"cuda"`, or `"auto"` to choose by the amount of work.
        families: One or more families whose words are used; by default all.

    Returns:
        The pairs, each of them once. There may be none.
    """
    return _similar_synonyms(wordlist, Selection(max_ldn, families, leave_out, classification), device)


def training_pairs(
    parts: Iterable[WordList | WordPairs], source: str, selection: Selection, device: str
) -> WordPairs:
    """The given pairs and the probable cognates of each word list, as one list that is named `source`.

    `selection` chooses the families and samples the pairs. Raises a `UserError` if there are no pairs.
    """
    pair_lists = []
    for part in parts:
        if isinstance(part, WordPairs) and (selection.families or selection.leave_out):
            key = "families" if selection.families else "leave_out"
            raise UserError(f"{key}: {part.source} names no families; give a word list such as data=asjp17")
        pair_lists.append(part if isinstance(part, WordPairs) else _similar_synonyms(part, selection, device))
    pairs = WordPairs.join(pair_lists, source).nonempty()
    return replace(pairs, indices=pairs.indices[selection.sample(len(pairs))])


def _similar_synonyms(wordlist: WordList, selection: Selection, device: str) -> WordPairs:
    """The result of `probable_cognates`. Nodes are compared, and each link is expanded to its words."""
    nodes = Nodes(wordlist, selection.groups(wordlist)).on(device)
    words = nodes.words_by_node()
    doculects = torch.from_numpy(wordlist.doculect_ids)[words]
    forms = torch.from_numpy(wordlist.form_ids).int()[words]
    copies = torch.from_numpy(nodes.copies)
    starts = running_total(copies)  # [node + 1] where its copies start in `words`

    form_pairs = [torch.empty(0, 2, dtype=torch.int32)]
    for block in nodes.within_ldn(selection.max_ldn):
        a_of_link, b_of_link = block.members[block.rows].cpu(), block.members[block.columns].cpu()
        n_word_pairs = copies[a_of_link] * copies[b_of_link]
        for step in spans(running_total(n_word_pairs).numpy(), WORD_PAIRS_PER_STEP):
            # From here on, there is an entry for each pair of a copy of node a and a copy of node b.
            link, nth_pair = enumerate_repeats(n_word_pairs[step.start : step.stop])
            a, b = a_of_link[link + step.start], b_of_link[link + step.start]
            first = starts[a] + nth_pair // copies[b]
            second = starts[b] + nth_pair % copies[b]
            is_kept = (doculects[first] != doculects[second]) & ((a != b) | (first < second))
            form_pairs.append(torch.stack([forms[first[is_kept]], forms[second[is_kept]]], 1))
    return WordPairs(wordlist.forms, torch.cat(form_pairs), wordlist.source)
