"""Corpora from files, folders and registry names."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from torchcog.core.errors import UserError
from torchcog.data.registry import HERE, encoding_of, locate, members_of
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.formats.document import Document
from torchcog.tagging.languages import iso_code

Text = Corpus | str | Path | Iterable[Sequence[str]]
SAMPLE = HERE / "sample.txt"
TREEBANK_FILE = re.compile(r"([a-z]{2,3})_(\w+-ud|masakhapos|masakhaner\d|multiner)-")


def read_corpus(name: str | Path, format: str = "auto", encoding: str | None = None) -> Corpus:
    """A file, every file in a folder, or a registry name such as `sample` or `ud/fr`."""
    return Corpus.join(read_parts(name, format, encoding))


@cache
def public_corpus(name: str) -> Corpus:
    """Of a registry name. It is read once, so that whatever is remembered about it is shared."""
    return read_corpus(name)


def read_parts(name: str | Path, format: str = "auto", encoding: str | None = None) -> list[Corpus]:
    """A corpus for each file that has words."""
    encoding = encoding_of(name, encoding)
    parts = [Corpus.from_document(Document(path, format, encoding)) for path in files_of(name)]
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


def as_corpus(text: Text) -> Corpus:
    if isinstance(text, str | Path):
        return read_corpus(text)
    corpus = text if isinstance(text, Corpus) else Corpus.from_sentences(text)
    corpus.check_not_empty()
    return corpus
