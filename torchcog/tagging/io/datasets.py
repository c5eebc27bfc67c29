"""Corpora from files, folders and registry names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from torchcog.core.errors import UserError
from torchcog.data.registry import HERE, encoding_of, locate, members_of
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.document import Document
from torchcog.tagging.io.letters import check_letters

Text = Corpus | str | Path | Iterable[Sequence[str]]
SAMPLE = HERE / "sample.txt"
TREEBANK_FILE = re.compile(r"([a-z]{2,3})_(\w+-ud|masakhapos|masakhaner\d|multiner)-")


def read_corpus(
    name: str | Path, format: str = "auto", encoding: str | None = None, letters: str | None = None
) -> Corpus:
    """A file, every file in a folder, or a registry name such as `sample` or `ud/fr`.

    `letters` are characters that are letters in this language, such as an apostrophe.
    """
    return Corpus.join(read_parts(name, format, encoding, letters))


@cache
def public_corpus(name: str) -> Corpus:
    """Of a registry name. It is read once, so that whatever is remembered about it is shared."""
    return read_corpus(name)


def read_parts(
    name: str | Path, format: str = "auto", encoding: str | None = None, letters: str | None = None
) -> list[Corpus]:
    """A corpus for each file that has words."""
    encoding = encoding_of(name, encoding)
    parts = [Corpus.from_document(Document(path, format, encoding, letters)) for path in files_of(name)]
    if not any(parts):
        raise UserError(f"{name}: is empty; give a text that has words")
    return [part for part in parts if part]


def files_of(name: str | Path) -> list[Path]:
    if not str(name):
        raise UserError("the text's name is empty; give a path or a registry name")
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return locate(name, SAMPLE.name)
    files = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return [folder / file for file in sorted(files) if not any(part.startswith(".") for part in file.parts)]


def language_of(document: Document) -> str | None:
    """What a name such as fr_gsd-ud-test says."""
    found = TREEBANK_FILE.match(document.name)
    return "en" if document.path == SAMPLE else found[1] if found else None


def only_language(corpus: Corpus) -> str | None:
    """The one that the names of all its files agree on."""
    langs = set(map(language_of, corpus.documents))
    return langs.pop() if len(langs) == 1 else None


def public_languages(name: str) -> dict[str, str]:
    """The codes under which public data such as `ud` keeps its languages, by their ISO codes."""
    return {iso_code(code): code for code in (source.name.split("/")[1] for source in members_of(name))}


def as_corpus(text: Text, letters: str | None = None, encoding: str | None = None) -> Corpus:
    """A path is read with `letters` and `encoding`. A corpus that has letters of its own keeps them."""
    if isinstance(text, str | Path):
        return read_corpus(text, encoding=encoding, letters=letters)
    check_letters(letters)
    corpus = text if isinstance(text, Corpus) else Corpus.from_sentences(text)
    corpus.check_not_empty()
    if not letters or corpus.letters is not None:
        return corpus
    if not all(document.is_tokenised for document in corpus.documents):
        raise UserError(
            f"{corpus.source}: was split into words without letters={letters!r}; "
            "give that to read_corpus, or give the path"
        )
    return replace(corpus, letters=letters)
