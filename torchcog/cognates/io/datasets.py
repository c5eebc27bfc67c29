"""Word lists and training pairs, by registry name or by path."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.reading import read_file
from torchcog.core.errors import UserError
from torchcog.core.text import unpacked_name
from torchcog.data.registry import encoding_of, locate, members_of

Data = dict[str, WordList | WordPairs]


def read_data(name: str | Path, reading: Reading | None = None) -> Data:
    """The files behind a name or path, by their stems; a CLDF dataset goes by its folder's name."""
    members, data = members_of(name), Data()
    benchmark = str(name).partition("/")[0] if members else ""
    reading = reading or Reading()
    reading = replace(reading, encoding=encoding_of(name, reading.encoding))
    for path, source in zip_longest(locate(name), members):
        if benchmark != "cldf" or path.suffix == ".json":
            found = read_file(path, _protocol(benchmark, path, reading))
            if source and source.family and isinstance(found, WordList):
                found = replace(found, origin=found.origin._replace(families=source.family.split(";")))
            data[_stem(path)] = found
    return data


def read_wordlist(name: str | Path, transcription: str = "auto", **options: Any) -> WordList:
    """Read a table, a spreadsheet, a CLDF dataset or ASJP lists. `options` are the fields of `Reading`."""
    return as_wordlist(_only(read_data(name, Reading(transcription, **options)), name))


def read_pairs(name: str | Path, transcription: str = "auto", encoding: str | None = None) -> WordPairs:
    """Read a file with two words a line."""
    pairs = _only(read_data(name, Reading(transcription, encoding)), name)
    if not isinstance(pairs, WordPairs):
        raise UserError(f"{name}: is a word list, not a file of pairs; use probable_cognates() on it")
    return pairs


def as_wordlist(data: WordList | WordPairs) -> WordList:
    if not isinstance(data, WordList):
        raise UserError(
            f"{data.source}: holds pairs; a word list needs the columns DOCULECT, CONCEPT and IPA"
        )
    return data


def _only(data: Data, name: str | Path) -> WordList | WordPairs:
    if len(data) > 1:
        raise UserError(f"{name}: is {len(data)} files; name one, such as {name}/{next(iter(data))}")
    return next(iter(data.values()))


def _stem(path: Path) -> str:
    if path.name != "cldf-metadata.json" and not path.is_dir():
        return unpacked_name(path).stem
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    return (folder.parent if folder.name == "cldf" else folder).name


def _protocol(benchmark: str, path: Path, reading: Reading) -> Reading:
    """Public data needs no help with its columns, and a run may mix it with a user's file that does."""
    if not benchmark:
        return reading
    plain = Reading(reading.transcription, reading.encoding, needs_sounds=reading.needs_sounds)
    if benchmark not in ("table2", "cleaned"):
        return plain
    published = replace(plain, as_published=True)
    if benchmark == "cleaned":
        return published
    # The paper reads the ASJP column, and in these two merges glosses that share a Concepticon id.
    concept = "global_id" if path.stem in ("chinese_1964", "ielex") else None
    return replace(published, form="transcription", concept=concept)
