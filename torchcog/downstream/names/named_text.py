"""A text with its names."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self, TextIO

import numpy as np

from torchcog.core.errors import UserError
from torchcog.downstream.names.labels import NameSpan, name_spans
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.labelled import LabelledText
from torchcog.tagging.io.output import as_target, choose_output, write_labelled
from torchcog.tagging.io.tokenised.word_columns import BIO_LABEL

MISC_KEY = "NER"  # CoNLL-U has a label in its MISC column, as NER=B-PER
NO_LABELS = "the text: has no labelled names; give lists of (word, label), or a table with a column `label`"


@dataclass(frozen=True, eq=False, repr=False)
class NamedText(LabelledText):
    """A text whose names are labelled. It is a sequence of sentences, each a list of (word, label).

    Attributes:
        corpus: The words and sentences.
        labels: [token] Strings such as O and B-PER.
    """

    labels: np.ndarray

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[tuple[str, str]]]) -> Self:
        """Make a text from labelled words.

        Args:
            sentences: Each is a list of (word, label), with labels in BIO, IOB1, BIOES or BILOU.
        """
        sentences = list(sentences)
        if not all(map(_is_labelled, sentences)):
            raise UserError(NO_LABELS)
        corpus = Corpus.from_sentences([word for word, _ in sentence] for sentence in sentences)
        return cls(corpus, checked_labels([label for sentence in sentences for _, label in sentence]))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One text with the sentences of all the `parts`, in their order."""
        corpus = Corpus.join([part.corpus for part in parts])
        return cls(corpus, np.concatenate([part.labels for part in parts]))

    def part(self, first: int, stop: int) -> Self:
        """The sentences from `first` up to but not including `stop`, counted from 0."""
        starts = self.corpus.starts
        return type(self)(self.corpus.part(first, stop), self.labels[starts[first] : starts[stop]])

    @cached_property
    def names(self) -> list[NameSpan]:
        """Each name's first token, the token after its last, and its kind. Tokens count through the text."""
        return name_spans(self.labels, self.corpus.starts)

    def columns(self, tokens: slice) -> dict[str, np.ndarray]:
        """The labels of these tokens, under the title "label"."""
        return {"label": self.labels[tokens]}

    def __repr__(self) -> str:
        return f"{len(self.names):,} names in {len(self):,} sentences"

    def write(self, target: str | Path | TextIO, output: str = "auto", *, overwrite: bool = False) -> None:
        """Write the words with their labels. The columns of the input, if it had any, are kept.

        Args:
            target: A path or an open text file.
            output: "columns", "conllu" or "slashed" (word/LABEL). "auto" gives columns, unless the name of
                the file, or for an open file the input, is CoNLL-U.
            overwrite: Whether to replace a file that torchcog did not write, or that was changed since.
        """
        target = as_target(target)
        output = choose_names_output(self.corpus, target, output)
        write_labelled(
            self.corpus, lambda tokens: {MISC_KEY: self.labels[tokens].tolist()}, target, output, overwrite
        )


def checked_labels(labels: Sequence[str]) -> np.ndarray:
    """The labels as an array. Refuses any that is not in BIO or a scheme like it."""
    for label in labels:
        if not (isinstance(label, str) and BIO_LABEL.fullmatch(label)):
            raise UserError(f"'{label}' is not a BIO label; use O, B-PER, I-PER and the like")
    return np.array(labels, object)


def _is_labelled(sentence: object) -> bool:
    """Whether it is a list of (word, label)."""
    if not isinstance(sentence, Collection):
        return False
    return all(isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2 for pair in sentence)


def choose_names_output(corpus: Corpus, target: Path | TextIO, output: str) -> str:
    """The format in which `NamedText.write` would write. Refuses one that does not fit the target."""
    choose_output(corpus, target, output)
    if output != "auto":
        return output
    if isinstance(target, Path):
        return "conllu" if ".conllu" in map(str.lower, target.suffixes) else "columns"
    return "conllu" if {document.format for document in corpus.documents} == {"conllu"} else "columns"
