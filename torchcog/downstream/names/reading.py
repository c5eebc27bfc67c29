"""Reading the names that are labelled in a text: in a column of BIO labels, or as NER= in CoNLL-U."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from torchcog.core.errors import UserError
from torchcog.downstream.corpus_cache import once_per_corpus
from torchcog.downstream.names.labels import OUTSIDE
from torchcog.downstream.names.named_text import MISC_KEY, NO_LABELS, NamedText, checked_labels
from torchcog.downstream.tables import column_of
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import TextSource, read_corpus
from torchcog.tagging.io.document import Document
from torchcog.tagging.io.tokenised.conllu import MISC
from torchcog.tagging.io.tokenised.word_columns import BIO_LABEL, is_mostly_true

NamesSource = NamedText | TextSource | Iterable[Sequence[tuple[str, str]]]
PHRASE_LABELS = {"B-NP", "I-NP"}  # CoNLL 2003 has a BIO column of phrases before that of names


def read_names(
    text: NamesSource, format: str = "auto", encoding: str | None = None, letters: str | None = None
) -> NamedText:
    """Read a text whose names are labelled in BIO, IOB1, BIOES or BILOU.

    Args:
        text: A file, a folder of files, the name of public data, an open file, sentences as lists of
            (word, label), or a table with the columns `sentence`, `word` and `label`, as from `to_frame`.
        format: "columns" or "conllu"; "auto" tells them apart.
        encoding: The encoding of files that are not Unicode, such as "cp1252".
        letters: Characters that are letters in this language, such as an apostrophe.

    Returns:
        The sentences of all the files, with their labels as they were given.
    """
    if isinstance(text, NamedText):
        return text
    source: Any = list(text) if isinstance(text, Iterator) and not hasattr(text, "read") else text
    labels = column_of(source, "label")
    if isinstance(source, list | tuple) and not labels:
        named = NamedText.from_sentences(source)
        return NamedText(read_corpus(named.corpus, letters=letters), named.labels)
    corpus = read_corpus(source, format, encoding, letters)
    if corpus.documents:
        return NamedText(corpus, _read_labels(corpus))
    if len(labels) != len(corpus.tokens):
        raise UserError(NO_LABELS)
    return NamedText(corpus, checked_labels(labels))


@once_per_corpus
def _read_labels(corpus: Corpus) -> np.ndarray:
    """The labels [token] in the files that a corpus was read from."""
    return np.concatenate([_labels_in(document) for document in corpus.documents])


def _labels_in(document: Document) -> np.ndarray:
    """The labels [token] in one file. Refuses a file without any, or with a bad one."""
    rows = [cells for sentence in document.sentences() for cells in sentence.cells]
    labels = _labels_in_misc(rows) if document.format == "conllu" else _label_column(rows)
    if not labels:
        raise UserError(
            f"{document.path}: has no labelled names; give a word and a label such as O or B-PER on each line"
        )
    if wrong := [label for label in dict.fromkeys(labels) if not BIO_LABEL.fullmatch(label)]:
        fault = f"'{wrong[0]}' is not a BIO label" if wrong[0] else "has no label"
        lines = [sentence.line_number + row for sentence in document.sentences() for row in sentence.rows]
        line = lines[labels.index(wrong[0])]
        raise UserError(f"{document.path}, line {line}: {fault}; use O, B-PER, I-PER and the like")
    return np.array(list(map(sys.intern, labels)), object)


def _label_column(rows: list[Sequence[str]]) -> Sequence[str]:
    """The first column that is mostly BIO labels, other than those of phrases. It is empty if none is."""
    columns = list(zip_longest(*rows, fillvalue=""))
    if len(columns) > 1:  # a single column holds the words
        for column in columns:
            if is_mostly_true(map(BIO_LABEL.fullmatch, column)) and PHRASE_LABELS.isdisjoint(column):
                return column
    return ()


def _labels_in_misc(rows: list[Sequence[str]]) -> Sequence[str]:
    """The value of NER= in each row of CoNLL-U, with O for a row without it. It is empty if no row has it."""
    labels = [f"|{row[MISC]}".partition(f"|{MISC_KEY}=")[2].partition("|")[0] for row in rows]
    return [label or OUTSIDE for label in labels] if any(labels) else ()
