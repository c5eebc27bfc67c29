"""The names that are labelled in a file: in a BIO column, or as NER= in CoNLL-U."""

import sys
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from torchcog.core.errors import UserError
from torchcog.downstream.memory import once_per_corpus
from torchcog.downstream.names.labels import OUTSIDE
from torchcog.downstream.names.named_text import NOTE, NamedText
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.columns import BIO_LABEL, most
from torchcog.tagging.io.conllu import MISC
from torchcog.tagging.io.datasets import read_parts
from torchcog.tagging.io.document import Document

CHUNKS = {"B-NP", "I-NP"}  # CoNLL 2003 has a BIO column of phrases before that of names


def read_names(
    name: str | Path, format: str = "auto", encoding: str | None = None, letters: str | None = None
) -> NamedText:
    """A file, every file in a folder, or a registry name."""
    return NamedText.join(list(map(with_names, read_parts(name, format, encoding, letters))))


def with_names(corpus: Corpus) -> NamedText:
    """Of the corpus of one file."""
    return NamedText(corpus, _labels(corpus))


@once_per_corpus
def _labels(corpus: Corpus) -> np.ndarray:
    [document] = corpus.documents
    rows = [cells for sentence in document.sentences() for cells in sentence.cells]
    labels = _noted_labels(rows) if document.format == "conllu" else _label_column(rows)
    if not labels:
        raise UserError(
            f"{document.path}: has no labelled names; give a word and a label such as O or B-PER on each line"
        )
    if wrong := [label for label in dict.fromkeys(labels) if not BIO_LABEL.fullmatch(label)]:
        fault = f"'{wrong[0]}' is not a BIO label" if wrong[0] else "has no label"
        line = _line_of(document, labels.index(wrong[0]))
        raise UserError(f"{document.path}, line {line}: {fault}; use O, B-PER, I-PER and the like")
    return np.array(list(map(sys.intern, labels)), object)


def _label_column(rows: list[Sequence[str]]) -> Sequence[str]:
    columns = list(zip_longest(*rows, fillvalue=""))
    columns = columns if columns[1:] else []  # one alone holds the words
    return next((x for x in columns if most(map(BIO_LABEL.fullmatch, x)) and CHUNKS.isdisjoint(x)), ())


def _noted_labels(rows: list[Sequence[str]]) -> Sequence[str]:
    labels = [f"|{row[MISC]}".partition(f"|{NOTE}=")[2].partition("|")[0] for row in rows]
    return [label or OUTSIDE for label in labels] if any(labels) else ()


def _line_of(document: Document, token: int) -> int:
    return [sentence.line_number + row for sentence in document.sentences() for row in sentence.rows][token]
