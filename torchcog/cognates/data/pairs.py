"""Pairs of probable cognates, which the models learn from (Rama et al. 2017, section 3.1, step 1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from torchcog.cognates.data.names import number_names
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.wordlist import WordList
from torchcog.core.errors import UserError
from torchcog.dp import Pairs, Words
from torchcog.dp.triangles import enumerate_repeats, running_total, spans

PAIRS_PER_EXPANSION = 2**22


@dataclass(frozen=True, repr=False, eq=False)
class WordPairs(Pairs):
    source: str
    transcription: str = ""  # of a pair file

    @property
    def size(self) -> str:
        return f"{len(self):,} pairs"

    def __repr__(self) -> str:
        reading = f", read as {self.transcription.upper()}" if self.transcription else ""
        return f"{self.source}: {self.size}{reading}"

    def nonempty(self) -> Self:
        if not len(self):
            raise UserError(f"{self.source}: no probable cognates to learn from; give more related languages")
        return self

    @classmethod
    def join(cls, parts: Sequence[Self], source: str) -> Self:
        offsets = np.cumsum([0] + [len(part.words) for part in parts]).tolist()
        indices = torch.cat([part.indices + offset for part, offset in zip(parts, offsets, strict=False)])
        return cls(Words.join([part.words for part in parts]), indices, source)


def probable_cognates(
    wordlist: WordList,
    max_ldn: float = 0.5,
    leave_out: Sequence[str] | str = (),
    classification: str = "wals",
    device: str = "auto",
    families: Sequence[str] | str = (),
) -> WordPairs:
    """Every two words for one concept, from different doculects, within `max_ldn` of each other.

    Where the list names families, both words are from the same one: of `families`, or of any but
    those in `leave_out`.
    """
    return _extract(wordlist, Selection(max_ldn, families, leave_out, classification), device)


def _extract(wordlist: WordList, selection: Selection, device: str) -> WordPairs:
    nodes = Nodes.of(wordlist, selection.groups(wordlist)).on(device)

    # The words of each node, side by side, after the words that have none.
    members = torch.from_numpy(nodes.node_of_word).argsort(stable=True)
    copies = torch.from_numpy(nodes.copies)
    starts = running_total(copies) + (len(members) - copies.sum())
    doculects = torch.from_numpy(number_names(wordlist.doculects))[members]
    forms = torch.from_numpy(wordlist.form_ids).int()[members]

    found = [torch.empty(0, 2, dtype=torch.int32)]
    for block in nodes.within_ldn(selection.max_ldn):
        x, y = block.members[block.rows].cpu(), block.members[block.columns].cpu()
        sizes = copies[x] * copies[y]
        for span in spans(running_total(sizes).numpy(), PAIRS_PER_EXPANSION):
            link, nth = enumerate_repeats(sizes[span.start : span.stop])
            a, b = x[link + span.start], y[link + span.start]
            first, second = starts[a] + nth // copies[b], starts[b] + nth % copies[b]
            kept = (doculects[first] != doculects[second]) & ((a != b) | (first < second))
            found.append(torch.stack([forms[first[kept]], forms[second[kept]]], 1))
    return WordPairs(wordlist.forms, torch.cat(found), wordlist.source)


def training_pairs(
    parts: Iterable[WordList | WordPairs], source: str, selection: Selection, device: str
) -> WordPairs:
    """The given pairs together with the probable cognates of each word list."""
    found = []
    for part in parts:
        if isinstance(part, WordPairs) and (selection.families or selection.leave_out):
            key = "families" if selection.families else "leave_out"
            raise UserError(f"{key}: {part.source} names no families; give a word list such as data=asjp17")
        found.append(part if isinstance(part, WordPairs) else _extract(part, selection, device))
    pairs = WordPairs.join(found, source).nonempty()
    return replace(pairs, indices=pairs.indices[selection.sample(len(pairs))])
