"""Vectors for several languages in one space, by whichever method `embeddings=` names."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from torchcog.core.errors import UserError
from torchcog.core.threads import threaded_map
from torchcog.downstream.corpus_cache import once_per_corpus
from torchcog.downstream.embeddings.guo import english_vectors, projected_vectors
from torchcog.downstream.embeddings.muse import monolingual_vectors
from torchcog.downstream.embeddings.parallel import read_parallel
from torchcog.downstream.embeddings.vec_files import read_vec, vec_file
from torchcog.downstream.embeddings.vectors import WordVectors
from torchcog.tagging.clusterers.fasttext import check_fasttext
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.datasets import public_corpus

METHODS = ("auto", "guo", "muse", "none")  # any other value is a folder of .vec files
ENGLISH = "ud/en"  # the text in whose space guo and muse put every language
Widths = tuple[int, int]  # the numbers of features for a word and for its cluster


class LanguageData(NamedTuple):
    """What a language's vectors can be learned from."""

    code: str | None  # such as sv, if it is known
    text: Corpus
    parallel: Sequence[str] | None  # the names of an English text and of its translation

    @property
    def name(self) -> str:
        """Its code, or else the name of its file."""
        return self.code or self.text.source

    @property
    def is_english(self) -> bool:
        return iso_code(self.code or "") == "eng"


def choose_embeddings(method: str, languages: Sequence[LanguageData]) -> str:
    """The method itself, or the one that "auto" stands for. Refuses one that these languages rule out."""
    lacking = [language.name for language in languages if not (language.parallel or language.is_english)]
    if method == "auto":
        return "none" if lacking else "guo"
    if method == "guo" and lacking:
        raise UserError(
            f"embeddings=guo: there is no parallel text for {lacking[0]}; "
            "give parallel=[ENGLISH,TRANSLATION] for the text's own language, or choose other embeddings"
        )
    if method == "muse":
        check_fasttext("embeddings=muse")
    if method not in METHODS:
        _vec_files(method, languages)
    return method


def multilingual_vectors(
    method: str, languages: Sequence[LanguageData], widths: Widths
) -> tuple[list[WordVectors], Widths]:
    """Each language's vectors by a method from `choose_embeddings`, and the widths that they have.

    Only guo and muse give the `widths` that are asked for. Files have their own, and nothing for clusters.
    """
    if method == "none":
        return [WordVectors.empty()] * len(languages), (0, 0)
    if method == "guo":
        return [_guo_vectors(language, widths) for language in languages], widths
    if method == "muse":
        monolingual_vectors(public_corpus(ENGLISH), *widths)  # before the threads, which all need it
        return list(threaded_map(lambda language: _muse_vectors(language.text, widths), languages)), widths
    paths = _vec_files(method, languages)
    tables = list(map(cache(read_vec), paths))
    width = tables[0].width
    for path, table in zip(paths, tables, strict=True):
        if table.width != width:
            raise UserError(f"{path}: has {table.width} numbers a word, and {paths[0]} {width}; align them")
    return tables, (width, 0)


def _vec_files(name: str, languages: Sequence[LanguageData]) -> list[Path]:
    """Each language's file in the folder of this name."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise UserError(f"embeddings={name}: choose one of {', '.join(METHODS)}, or a folder of .vec files")
    if without_code := [language.name for language in languages if not language.code]:
        raise UserError(
            f"embeddings={name}: the language of {without_code[0]} is not known; "
            "give lang=, and name a parent's file like sv_mine-ud-train.conllu"
        )
    return [vec_file(folder, language.name) for language in languages]


def _guo_vectors(language: LanguageData, widths: Widths) -> WordVectors:
    """The English vectors, projected onto the language unless it is English."""
    english = english_vectors(public_corpus(ENGLISH), *widths)
    if language.is_english or not language.parallel:
        return english
    return projected_vectors(english, widths[0], read_parallel(*language.parallel))


@once_per_corpus
def _muse_vectors(text: Corpus, widths: Widths) -> WordVectors:
    """The text's own vectors, rotated onto the English ones."""
    english = monolingual_vectors(public_corpus(ENGLISH), *widths)
    return monolingual_vectors(text, *widths).rotated_onto(english)
