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

NO_HEAD = -1  # for a word whose HEAD is _
ROOT_RELATION = "root"


class ParsedWord(NamedTuple):
    """The FORM, UPOS, HEAD and DEPREL of a word, as CoNLL-U calls them."""

    form: str
    tag: str
    head: int
    relation: str


@dataclass(frozen=True, eq=False, repr=False)
class ParsedText(LabelledText):
    """A text with dependency trees: a sequence of sentences, each a list of (form, tag, head, relation).

    Attributes:
        corpus: The words and sentences.
        tags: [token] Indices in `TAGS`, with -1 for no tag.
        heads: [token] As in CoNLL-U, 0 is the root and 1 the sentence's first word. -1 stands for no head.
        relations: [token] Strings such as "nsubj", without subtypes.
    """

    tags: np.ndarray
    heads: np.ndarray
    relations: np.ndarray

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One text with the sentences of all the `parts`, in their order."""
        arrays = zip(*((part.tags, part.heads, part.relations) for part in parts), strict=True)
        return cls(Corpus.join([part.corpus for part in parts]), *map(np.concatenate, arrays))

    def columns(self, tokens: slice) -> dict[str, np.ndarray]:
        """The labels of these tokens, under the titles "tag", "head" and "relation"."""
        tags = TAG_NAMES[self.tags[tokens]]
        return {"tag": tags, "head": self.heads[tokens], "relation": self.relations[tokens]}

    def __getitem__(self, sentence: int) -> list[ParsedWord]:
        return list(map(ParsedWord._make, super().__getitem__(sentence)))

    def __repr__(self) -> str:
        return f"{len(self.heads):,} parsed tokens in {len(self):,} sentences"

    def score(self, gold: Self) -> dict[str, float]:
        """Compare with gold trees. As in the CoNLL 2018 shared task, punctuation counts and subtypes do not.

        Args:
            gold: The same tokens with the right trees. A word that has no head there is not scored.

        Returns:
            "uas", the share of words with the right head, and "las", with the right relation as well.
        """
        has_head = gold.heads != NO_HEAD
        is_attached = (self.heads == gold.heads)[has_head]
        is_labelled = is_attached & (self.relations == gold.relations)[has_head]
        return {"uas": float(is_attached.mean()), "las": float(is_labelled.mean())}

    def write(self, target: str | Path | TextIO, *, overwrite: bool = False) -> None:
        """Write CoNLL-U. If the input was CoNLL-U, only its UPOS, HEAD and DEPREL change.

        Args:
            target: A path or an open text file.
            overwrite: Whether to replace a file that torchcog did not write, or that was changed since.
        """

        def labels(tokens: slice) -> Labels:
            return {
                "UPOS": TAG_NAMES[self.tags[tokens]].tolist(),
                "HEAD": ["_" if head == NO_HEAD else str(head) for head in self.heads[tokens].tolist()],
                "DEPREL": self.relations[tokens].tolist(),
            }

        target = as_target(target)
        write_labelled(self.corpus, labels, target, choose_output(self.corpus, target, "conllu"), overwrite)
