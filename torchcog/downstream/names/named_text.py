"""A text with its names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self, TextIO

import numpy as np

from torchcog.core.errors import UserError
from torchcog.downstream.names.labels import Name, names_in
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.labelled import LabelledText
from torchcog.tagging.io.columns import BIO_LABEL
from torchcog.tagging.io.output import as_target, choose_output, write_labelled

NOTE = "NER"  # in CoNLL-U's MISC


@dataclass(frozen=True, eq=False, repr=False)
class NamedText(LabelledText):
    """A sequence of sentences, each a list of (word, label)."""

    labels: np.ndarray  # [token] strings such as B-PER

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[tuple[str, str]]]) -> Self:
        sentences = list(sentences)
        labels = [label for sentence in sentences for _, label in sentence]
        if wrong := [x for x in labels if not (isinstance(x, str) and BIO_LABEL.fullmatch(x))]:
            raise UserError(f"'{wrong[0]}' is not a BIO label; use O, B-PER, I-PER and the like")
        return cls(
            Corpus.from_sentences([word for word, _ in x] for x in sentences), np.array(labels, object)
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(Corpus.join([x.corpus for x in parts]), np.concatenate([x.labels for x in parts]))

    def part(self, first: int, stop: int) -> Self:
        starts = self.corpus.starts
        return type(self)(self.corpus.part(first, stop), self.labels[starts[first] : starts[stop]])

    @cached_property
    def names(self) -> list[Name]:
        """Each one's first token, the token after its last, and its kind."""
        return names_in(self.labels, self.corpus.starts)

    def columns(self, tokens: slice) -> dict[str, np.ndarray]:
        return {"label": self.labels[tokens]}

    def __repr__(self) -> str:
        return f"{len(self.names):,} names in {len(self):,} sentences"

    def write(self, target: str | Path | TextIO, output: str = "auto", *, overwrite: bool = False) -> None:
        """Write `columns`, `conllu` or `slashed` (word/LABEL). `overwrite` is as for tagged text."""
        target = as_target(target)
        output = choose_names_output(self.corpus, target, output)
        write_labelled(
            self.corpus, lambda tokens: {NOTE: self.labels[tokens].tolist()}, target, output, overwrite
        )


def choose_names_output(corpus: Corpus, target: Path | TextIO, output: str) -> str:
    """Columns, unless the file's name or the input is CoNLL-U."""
    choose_output(corpus, target, output)
    if output != "auto":
        return output
    if isinstance(target, Path):
        return "conllu" if ".conllu" in map(str.lower, target.suffixes) else "columns"
    return "conllu" if {document.format for document in corpus.documents} == {"conllu"} else "columns"
