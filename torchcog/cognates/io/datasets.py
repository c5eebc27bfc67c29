"""Word lists, cognate sets and training pairs, from wherever a user has them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.formats import input_format
from torchcog.cognates.io.joining.join import join_wordlists
from torchcog.cognates.io.layouts.in_memory import are_rows, read_frame, read_rows
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.reading import without_garbage_collection
from torchcog.cognates.io.sets.stored_sets import read_stored_sets
from torchcog.cognates.io.subsets import select_words
from torchcog.core.errors import UserError
from torchcog.core.frames import TableInMemory, has_items
from torchcog.core.open_files import copy_on_disk, path_of
from torchcog.core.text import unpacked_name
from torchcog.data.registry import encoding_of, locate, registry_files


class PycldfDataset(Protocol):
    """A `pycldf.Dataset`, which is known by this attribute since pycldf is slow to import."""

    tablegroup: Any


OneWordList: TypeAlias = str | PathLike[str] | WordList | IO[str] | IO[bytes] | PycldfDataset | TableInMemory
WordListSource: TypeAlias = OneWordList | Iterable[OneWordList | Sequence[Any]]
"""Whatever `read_wordlist` takes."""

Data = dict[str, WordList | WordPairs]  # by the stem of each file


def read_wordlist(source: WordListSource, transcription: str = "auto", **options: Any) -> WordList:
    """Read a word list, or join several.

    Args:
        source: One of these.
            - The path of a table, a workbook, a CLDF dataset or ASJP lists, or the name of public data.
            - An open file, of text or bytes, or a `pycldf.Dataset`.
            - A pandas or polars data frame, a dict of columns, or a list of dicts or of rows.
            - A `WordList`, to which only `doculects` and `concepts` apply.
            - A list of any of these. They are joined on Concepticon ids, or else on glosses.
        transcription: "ipa" or "asjp", or "auto" to tell from the forms.
        **options: The settings for reading: `encoding`, `layout`, `sheet` and `profile`; the titles of
            columns, as `doculect`, `concept`, `form`, `tokens`, `cognates`, `loan`, `family` and `ignore`;
            and the names of the `doculects` and `concepts` to keep. Among several lists, a title applies to
            those that have it.

    Returns:
        The words, in the order of the rows.
    """
    return as_wordlist(_read_one(source, Reading(transcription, **options)))


def read_cognates(source: WordListSource, cognates: str | None = None, **options: Any) -> CognateSets:
    """Read the cognate sets that a word list has in one of its columns.

    Args:
        source: Whatever `read_wordlist` takes.
        cognates: The title of the column. By default it is AUTOCOGID, or else COGID, or else the list's own.
        **options: The keywords of `read_wordlist`.

    Returns:
        The sets, with the alignments and confidences that the list has for them.
    """
    if isinstance(source, list | tuple) and len(source) > 1 and not are_rows(source):
        options["cognates"] = cognates  # the join must know whose ids to keep apart
    return read_stored_sets(read_wordlist(source, **options), cognates)


def read_pairs(source: WordListSource, transcription: str = "auto", encoding: str | None = None) -> WordPairs:
    """Read pairs of words for training.

    Args:
        source: A path or an open file with two words a line, the name of public data, a list of pairs, or
            a data frame with two columns. A number after the two words is ignored.
        transcription: "ipa" or "asjp", or "auto" to tell from the forms.
        encoding: The encoding of a file that is not Unicode.

    Returns:
        The pairs, as sound classes.
    """
    pairs = _read_one(source, Reading(transcription, encoding))
    if not isinstance(pairs, WordPairs):
        raise UserError(f"{pairs.source}: is a word list, not a file of pairs; use probable_cognates() on it")
    return pairs


@without_garbage_collection()
def read_data(source: WordListSource | WordPairs, reading: Reading | None = None) -> Data:
    """The word list or the pairs in `source`. Only public data, such as table2, can be several."""
    reading = reading or Reading()
    data = _read_source(source, reading)
    if not reading.doculects and not reading.concepts:
        return data
    return dict(select_words({stem: as_wordlist(part) for stem, part in data.items()}, reading))


def as_wordlist(data: WordList | WordPairs) -> WordList:
    """The word list itself. Raises a `UserError` for pairs."""
    if not isinstance(data, WordList):
        raise UserError(
            f"{data.source}: holds pairs; a word list needs the columns DOCULECT, CONCEPT and IPA"
        )
    return data


def _read_one(source: WordListSource, reading: Reading) -> WordList | WordPairs:
    """Like `read_data`, for a source that must not be several files."""
    data = read_data(source, reading)
    if len(data) > 1:
        raise UserError(f"{source}: is {len(data)} files; name one, such as {source}/{next(iter(data))}")
    return next(iter(data.values()))


def _read_source(source: Any, reading: Reading, numeral: str = "") -> Data:
    """All the words in `source`. In messages, `numeral` tells a source without a name from others."""
    if isinstance(source, WordList | WordPairs):
        return {source.source: source}
    if isinstance(source, str | PathLike):
        return _read_named(source if isinstance(source, str) else Path(source), reading)
    # Frames come first, since pandas gives them an attribute for each column.
    if hasattr(source, "columns") or isinstance(source, Mapping):
        name = "columns" if isinstance(source, Mapping) else "data frame"
        return {name + numeral: _with_files(read_frame(source, reading, name + numeral), reading)}
    if hasattr(source, "tablegroup"):
        return _read_named(_path_of_dataset(source), reading)
    if hasattr(source, "read"):
        return _read_open_file(source, reading, "open file" + numeral)
    if not has_items(source) or isinstance(source, bytearray):
        raise UserError(
            f"{type(source).__name__}{numeral}: is no word list; give a path, an open file, a data frame, "
            "a dict of columns or a list of dicts"
        )
    items = list(source)
    if are_rows(items):
        return {"rows" + numeral: _with_files(read_rows(items, reading, "rows" + numeral), reading)}
    return _read_joined(items, reading) if len(items) > 1 else _read_source(items[0], reading, numeral)


def _read_open_file(file: IO[Any], reading: Reading, default_name: str) -> Data:
    """What is left of `file`. Messages call it by its path, or else `default_name`."""
    path = path_of(file)
    if path and path.suffix.lower() == ".json" and path.is_file():  # CLDF, whose tables are beside it
        return _read_named(path, reading)
    name = str(path or default_name)
    with copy_on_disk(file, name) as copy:
        return {name: _with_files(input_format(copy).read(copy, reading, name), reading, path)}


def _read_joined(sources: list[Any], reading: Reading) -> Data:
    """The lists in `sources` as one."""
    reading = replace(reading, is_shared=True)
    parts = (_read_source(source, reading, f" {n}") for n, source in enumerate(sources, 1))
    wordlists = [(stem, as_wordlist(data)) for part in parts for stem, data in part.items()]
    joined = join_wordlists([wordlist for _, wordlist in wordlists], reading)
    return {"+".join(stem for stem, _ in wordlists): joined}


def _read_named(name: str | Path, reading: Reading) -> Data:
    """The file at a path, or the files that a name of public data stands for."""
    if "\n" in str(name):
        raise UserError("a text of several lines is no path; give io.StringIO(text)")
    public_files = registry_files(name)
    collection = str(name).partition("/")[0] if public_files else ""
    reading = replace(reading, encoding=encoding_of(name, reading.encoding))
    data: Data = {}
    for path, public_file in zip_longest(locate(name), public_files):
        if collection == "cldf" and path.suffix != ".json":
            continue  # a table of a dataset, which is read through its metadata
        file_reading = _public_reading(collection, path, reading) if collection else reading
        part = _with_files(input_format(path).read(path, file_reading, str(path)), file_reading, path)
        if public_file and public_file.family and isinstance(part, WordList):
            part = part.with_origin(families=public_file.family.split(";"))
        data[_stem(path)] = part
    return data


def _with_files(data: WordList | WordPairs, reading: Reading, *paths: Path | None) -> WordList | WordPairs:
    """The data with its `paths` and its profile among the files that no output may replace."""
    if isinstance(data, WordPairs):
        return data
    files = filter(None, [*paths, *data.origin.files, reading.profile])
    return data.with_origin(files=[Path(file).expanduser().absolute() for file in files])


def _path_of_dataset(dataset: Any) -> Path:
    """The metadata file of a `pycldf.Dataset` or, if it has none, its table of forms."""
    if isinstance(dataset.directory, Path) and "FormTable" in dataset:
        for name in (dataset.filename, dataset["FormTable"].url.string):
            if (dataset.directory / name).is_file():
                return dataset.directory / name
    raise UserError(f"{dataset.directory}: holds no CLDF Wordlist; write or download the dataset first")


def _stem(path: Path) -> str:
    """The name of a file without its suffixes. A CLDF dataset goes by the name of its folder."""
    if path.name != "cldf-metadata.json" and not path.is_dir():
        return unpacked_name(path).stem
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    return (folder.parent if folder.name == "cldf" else folder).name


def _public_reading(collection: str, path: Path, reading: Reading) -> Reading:
    """How a file of public data is read. The titles in `reading` are only for the user's files."""
    plain = Reading(reading.transcription, reading.encoding, needs_sounds=reading.needs_sounds)
    if collection == "table2":
        # The paper reads the ASJP column, and in two lists merges the glosses that share a Concepticon id.
        concept = "global_id" if path.stem in ("chinese_1964", "ielex") else None
        return replace(plain, as_published=True, form="transcription", concept=concept)
    return replace(plain, as_published=collection == "cleaned")
