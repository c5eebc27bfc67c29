"""Parallel text: English, and the same sentences in another language."""

from pathlib import Path

from torchcog.core.errors import UserError
from torchcog.core.text import SAVE_AS_UNICODE, stream_lines, unpacked_name
from torchcog.data.registry import registry_files
from torchcog.downstream.embeddings.vectors import vector_key
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.datasets import read_corpus
from torchcog.tagging.io.splitting.chunks import split_at_spaces, split_words


def public_parallel(lang: str | None) -> tuple[str, str] | None:
    """The registry names of the PUD treebanks of English and of this language, or None if it has none."""
    names = [source.name for source in registry_files("ud") if "_pud-" in source.name]
    name_of = {iso_code(name.split("/")[1]): name for name in names}
    return (name_of["eng"], name_of[iso_code(lang)]) if lang and iso_code(lang) in name_of else None


def read_parallel(english: str, other: str) -> list[Corpus]:
    """The two texts, whose sentences translate each other in order, with each word as its `vector_key`.

    The files have a sentence a line, or are CoNLL-U. A pair of sentences with an empty line is left out.
    """
    english_sentences = _read_sentences(english)
    other_sentences = _read_sentences(other)
    if len(english_sentences) != len(other_sentences):
        raise UserError(
            f"parallel: {english} has {len(english_sentences):,} sentences and {other} "
            f"{len(other_sentences):,}; give each sentence and its translation the same line"
        )
    pairs = [pair for pair in zip(english_sentences, other_sentences, strict=True) if all(pair)]
    if not pairs:
        raise UserError(f"parallel: no line has words in both {english} and {other}; give a sentence a line")
    return [Corpus.from_sentences(side) for side in zip(*pairs, strict=True)]


def _read_sentences(name: str) -> list[list[str]]:
    """The keys of each sentence's words. An empty line gives an empty sentence, except at the file's end."""
    if registry_files(name) or unpacked_name(Path(name)).suffix.lower() == ".conllu":
        return [list(map(vector_key, words)) for words in read_corpus(name)]
    lines = stream_lines(Path(name).expanduser(), cure=SAVE_AS_UNICODE)
    sentences = [[word for chunk in split_at_spaces(line) for word in split_words(chunk)] for line in lines]
    while sentences and not sentences[-1]:
        sentences.pop()
    return [list(map(vector_key, words)) for words in sentences]
