"""Parallel text: English, and the same sentences in another language."""

from pathlib import Path
from typing import NamedTuple

from torchcog.core.errors import UserError
from torchcog.core.text import SAVE_AS_UNICODE, stream_lines, unpacked_name
from torchcog.data.registry import members_of
from torchcog.downstream.embeddings.vectors import key_of
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.datasets import read_corpus
from torchcog.tagging.io.words import split_at_spaces, split_words


class Parallel(NamedTuple):
    """Their words are keys."""

    english: Corpus
    other: Corpus


def public_parallel(lang: str | None) -> tuple[str, str] | None:
    """The names of the PUD treebanks of English and this language, if it has one."""
    names = {iso_code(x.name.split("/")[1]): x.name for x in members_of("ud") if "_pud-" in x.name}
    return (names["eng"], names[iso_code(lang)]) if lang and iso_code(lang) in names else None


def read_parallel(english: str, other: str) -> Parallel:
    """Two files with a sentence a line, or in CoNLL-U. A pair with an empty line is left out."""
    sides = _sentences(english), _sentences(other)
    if len(sides[0]) != len(sides[1]):
        raise UserError(
            f"parallel: {english} has {len(sides[0]):,} sentences and {other} {len(sides[1]):,}; "
            "give each sentence and its translation the same line"
        )
    if not (pairs := [pair for pair in zip(*sides, strict=True) if all(pair)]):
        raise UserError(f"parallel: no line has words in both {english} and {other}; give a sentence a line")
    return Parallel(
        *(Corpus.from_sentences(list(map(key_of, x)) for x in side) for side in zip(*pairs, strict=True))
    )


def _sentences(name: str) -> list[list[str]]:
    if members_of(name) or unpacked_name(Path(name)).suffix.lower() == ".conllu":
        return list(read_corpus(name))
    lines = stream_lines(Path(name).expanduser(), cure=SAVE_AS_UNICODE)
    sentences = [[word for chunk in split_at_spaces(line) for word in split_words(chunk)] for line in lines]
    while sentences and not sentences[-1]:
        sentences.pop()
    return sentences
