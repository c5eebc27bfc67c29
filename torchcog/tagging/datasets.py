"""Corpora from files, folders and registry names."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from torchcog.core.errors import UserError
from torchcog.data.registry import locate
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.formats.document import Document

Text = Corpus | str | Path | Iterable[Sequence[str]]


def read_corpus(name: str | Path, format: str = "auto", encoding: str | None = None) -> Corpus:
    """A file, every file in a folder, or a registry name such as `sample` or `ud/fr`."""
    return Corpus.join(read_parts(name, format, encoding))


def read_parts(name: str | Path, format: str = "auto", encoding: str | None = None) -> list[Corpus]:
    """A corpus for each file that has words."""
    parts = [Corpus.from_document(Document(path, format, encoding)) for path in files_of(name)]
    if not any(parts):
        raise UserError(f"{name}: is empty; give a text that has words")
    return [part for part in parts if part]


def files_of(name: str | Path) -> list[Path]:
    path = locate(name, sample="sample.txt")
    if not path[0].is_dir():
        return path
    files = sorted(file for file in path[0].rglob("*") if file.is_file())
    return [
        file for file in files if not any(part.startswith(".") for part in file.relative_to(path[0]).parts)
    ]


def as_corpus(text: Text) -> Corpus:
    if isinstance(text, str | Path):
        return read_corpus(text)
    corpus = text if isinstance(text, Corpus) else Corpus.from_sentences(text)
    corpus.check_not_empty()
    return corpus
