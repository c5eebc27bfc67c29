"""Reading a corpus from whatever a user gives: files, folders, registry names or data in memory."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from torchcog.core.errors import UserError
from torchcog.core.files import files_in
from torchcog.core.frames import TableInMemory, records_as_columns
from torchcog.core.open_files import copy_on_disk, path_of
from torchcog.core.text import stream_lines
from torchcog.data.registry import DATA_FOLDER, encoding_of, locate, registry_files
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.document import Document
from torchcog.tagging.io.settings import TextReading
from torchcog.tagging.io.tokenised.token_table import ROW, TABLE, read_token_table

TextSource = Corpus | str | Path | IO[str] | IO[bytes] | TableInMemory | Iterable[Sequence[str]]
SAMPLE = DATA_FOLDER / "sample.txt"
TREEBANK_FILE = re.compile(r"([a-z]{2,3})_(\w+-ud|masakhapos|masakhaner\d|multiner)-")


def read_corpus(
    text: TextSource, format: str = "auto", encoding: str | None = None, letters: str | None = None
) -> Corpus:
    """Read a text and split it into sentences and words.

    Args:
        text: A file, a folder of files, a registry name such as "sample" or "ud/fr", an open file, a list of
            sentences that are lists of words, or a table with a row for each token. The table is a data
            frame of pandas or polars, a dict of columns or a list of records. It has the columns `sentence`,
            `word` and perhaps `tag`, as from `TaggedText.to_frame`.
        format: That of the files: "text", "wrapped", "usfm", "toolbox", "tokens", "conllu", "slashed" or
            "columns". By default it is detected.
        encoding: The encoding of files that are not Unicode, such as "cp1252".
        letters: Characters that are letters in this language, such as an apostrophe.

    Returns:
        The text's sentences, with any tags that came with them.
    """
    return Corpus.join(read_parts(text, format, encoding, letters))


def read_parts(
    text: TextSource, format: str = "auto", encoding: str | None = None, letters: str | None = None
) -> list[Corpus]:
    """Like `read_corpus`, but with a separate corpus for each file that has words."""
    if isinstance(text, str | Path):
        reading = TextReading(format, encoding_of(text, encoding), letters)
        parts = [Corpus.from_document(Document(path, reading)) for path in _files_behind(text)]
        if not any(parts):
            raise UserError(f"{text}: is empty; give a text that has words")
        return [part for part in parts if part]
    corpus = _from_memory(text, TextReading(format, encoding, letters))
    if not corpus:
        raise UserError(f"{corpus.source}: holds no words; give a text that has words")
    return [_with_letters(corpus, letters)]


@cache
def public_corpus(name: str) -> Corpus:
    """The corpus of a registry name. It is read only once, so that results cached for it are shared."""
    return read_corpus(name)


def public_languages(name: str) -> dict[str, str]:
    """For public data such as `ud`, a map from each language's ISO code to the code that the data uses."""
    return {iso_code(code): code for code in (source.name.split("/")[1] for source in registry_files(name))}


def language_of(document: Document) -> str | None:
    """The language code in a file's name, such as fr in fr_gsd-ud-test, or None if it has none."""
    if document.path == SAMPLE:
        return "en"
    match = TREEBANK_FILE.match(document.name)
    return match[1] if match else None


def only_language(corpus: Corpus) -> str | None:
    """The language code that the names of all its files have, or None if they do not agree."""
    langs = set(map(language_of, corpus.documents))
    return langs.pop() if len(langs) == 1 else None


def _files_behind(name: str | Path) -> list[Path]:
    """The files that a path or a registry name stands for. Those of a folder are sorted, and not hidden."""
    if not str(name):
        raise UserError("the text's name is empty; give a path or a registry name")
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return locate(name, SAMPLE.name)
    files = sorted(files_in(folder))
    return [folder / file for file in files if not any(part.startswith(".") for part in file.parts)]


def _from_memory(text: Any, reading: TextReading) -> Corpus:
    """The corpus of anything in `TextSource` other than a name."""
    if isinstance(text, Corpus):
        return text
    if callable(getattr(text, "read", None)):
        path = path_of(text) or Path("the open file")
        with copy_on_disk(text, str(path)) as copy:
            lines = list(stream_lines(copy, reading.encoding))
        return Corpus.from_document(Document(path, reading, lines))
    if isinstance(text, Mapping) or isinstance(getattr(text, "columns", None), Iterable):
        return Corpus.collect(read_token_table(text), ROW)
    if not isinstance(text, Iterable):
        kinds = "a path, an open file, a table of tokens or lists of words"
        raise UserError(f"the text: cannot be read from {type(text).__name__}; give {kinds}")
    items = iter(text)  # it may be a generator, which can be read only once
    first = list(islice(items, 1))
    if first and isinstance(first[0], Mapping):
        return _from_memory(records_as_columns([*first, *items], TABLE), reading)
    return Corpus.from_sentences(chain(first, items))


def _with_letters(corpus: Corpus, letters: str | None) -> Corpus:
    """Give a corpus these letters, unless it has its own. Refuses raw text that was split without them."""
    if not letters or corpus.letters is not None:
        return corpus
    if not all(document.is_tokenised for document in corpus.documents):
        raise UserError(
            f"{corpus.source}: was split into words without letters={letters!r}; "
            "give that to read_corpus, or give the path"
        )
    return replace(corpus, letters=letters)
