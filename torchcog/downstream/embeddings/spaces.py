"""One space for the words of several languages, by the names that `embeddings=` takes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from torchcog.core.errors import UserError
from torchcog.core.threads import threaded_map
from torchcog.downstream.embeddings.guo import english_vectors, projected
from torchcog.downstream.embeddings.muse import Monolingual
from torchcog.downstream.embeddings.parallel import read_parallel
from torchcog.downstream.embeddings.vec_files import read_vec, vec_file
from torchcog.downstream.embeddings.vectors import Vectors
from torchcog.downstream.memory import once_per_corpus
from torchcog.tagging.clusterers.fasttext import check_fasttext
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.datasets import public_corpus

METHODS = ("auto", "guo", "muse", "none")
ENGLISH = "ud/en"
Widths = tuple[int, int]  # of a word's own vector, and of its cluster's


class Language(NamedTuple):
    code: str | None
    text: Corpus
    parallel: Sequence[str] | None  # the names of an English text and its translation

    @property
    def is_english(self) -> bool:
        return iso_code(self.code or "") == "eng"


def chosen_method(method: str, languages: Sequence[Language]) -> str:
    """What `auto` stands for here. Refuses what cannot be done, before any work."""
    lacking = [x.code or x.text.source for x in languages if not (x.parallel or x.is_english)]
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


def common_space(method: str, languages: Sequence[Language], widths: Widths) -> tuple[list[Vectors], Widths]:
    """Each language's vectors, and the widths that they really have."""
    if method == "none":
        return [Vectors.none()] * len(languages), (0, 0)
    if method == "guo":
        english = _english_vectors(widths)
        sides = (read_parallel(*x.parallel) if x.parallel and not x.is_english else None for x in languages)
        return [projected(english, widths[0], own) if own else english for own in sides], widths
    if method == "muse":
        _monolingual(public_corpus(ENGLISH), widths)  # before the threads, which all need it
        return list(threaded_map(lambda x: _rotated(x.text, widths), languages)), widths
    paths = _vec_files(method, languages)
    found = list(map(cache(read_vec), paths))
    for path, own in zip(paths, found, strict=True):
        if own.width != found[0].width:
            raise UserError(
                f"{path}: has {own.width} numbers a word, and {paths[0]} {found[0].width}; align them"
            )
    return found, (found[0].width, 0)


def _vec_files(name: str, languages: Sequence[Language]) -> list[Path]:
    if not (folder := Path(name).expanduser()).is_dir():
        raise UserError(f"embeddings={name}: choose one of {', '.join(METHODS)}, or a folder of .vec files")
    if unnamed := [x.text.source for x in languages if not x.code]:
        raise UserError(
            f"embeddings={name}: the language of {unnamed[0]} is not known; "
            "give lang=, and name a parent's file like sv_mine-ud-train.conllu"
        )
    return [vec_file(folder, str(x.code)) for x in languages]


@cache
def _english_vectors(widths: Widths) -> Vectors:
    return english_vectors(public_corpus(ENGLISH), *widths)


@once_per_corpus
def _monolingual(text: Corpus, widths: Widths) -> Monolingual:
    return Monolingual.of(text, *widths)


@once_per_corpus
def _rotated(text: Corpus, widths: Widths) -> Vectors:
    return _monolingual(text, widths).rotated_onto(_monolingual(public_corpus(ENGLISH), widths))
