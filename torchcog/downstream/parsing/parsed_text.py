"""A text with its dependency trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self, TextIO

import numpy as np

from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.labelled import LabelledText
from torchcog.tagging.data.tagged_text import TAG_NAMES
from torchcog.tagging.io.output import as_target, choose_output, write_labelled
from torchcog.tagging.io.sentence import Labels

NO_HEAD, ROOT = -1, "root"


class Word(NamedTuple):
    form: str
    tag: str
    head: int
    relation: str


@dataclass(frozen=True, eq=False, repr=False)
class ParsedText(LabelledText):
    """A sequence of sentences, each a list of `Word`. The arrays have an item for each token."""

    tags: np.ndarray  # places in TAGS
    heads: np.ndarray  # as in CoNLL-U: 0 is the root and 1 the sentence's first word; or NO_HEAD
    relations: np.ndarray  # strings, without subtypes

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        arrays = zip(*((x.tags, x.heads, x.relations) for x in parts), strict=True)
        return cls(Corpus.join([x.corpus for x in parts]), *map(np.concatenate, arrays))

    def columns(self, tokens: slice) -> dict[str, np.ndarray]:
        return {
            "tag": TAG_NAMES[self.tags[tokens]],
            "head": self.heads[tokens],
            "relation": self.relations[tokens],
        }

    def __getitem__(self, sentence: int) -> list[Word]:
        return list(map(Word._make, super().__getitem__(sentence)))

    def __repr__(self) -> str:
        return f"{len(self.heads):,} parsed tokens in {len(self):,} sentences"

    def score(self, gold: Self) -> dict[str, float]:
        """As in the CoNLL 2018 shared task: punctuation counts, and subtypes of relations do not."""
        has_head = gold.heads != NO_HEAD
        is_attached = (self.heads == gold.heads)[has_head]
        is_labelled = is_attached & (self.relations == gold.relations)[has_head]
        return {"uas": float(is_attached.mean()), "las": float(is_labelled.mean())}

    def write(self, target: str | Path | TextIO, *, overwrite: bool = False) -> None:
        """CoNLL-U. Of input in CoNLL-U, only UPOS, HEAD and DEPREL change. `overwrite` is as for tags."""

        def labels(tokens: slice) -> Labels:
            return {
                "UPOS": TAG_NAMES[self.tags[tokens]].tolist(),
                "HEAD": ["_" if head == NO_HEAD else str(head) for head in self.heads[tokens].tolist()],
                "DEPREL": self.relations[tokens].tolist(),
            }

        target = as_target(target)
        write_labelled(self.corpus, labels, target, choose_output(self.corpus, target, "conllu"), overwrite)
