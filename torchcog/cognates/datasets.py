"""Word lists and training pairs, by registry name or by path."""

from pathlib import Path

from torchcog.cognates.formats.reading import read_file
from torchcog.cognates.formats.table import Protocol
from torchcog.cognates.pairs import WordPairs
from torchcog.cognates.wordlist import WordList
from torchcog.core.errors import UserError
from torchcog.core.text import unpacked_name
from torchcog.data.registry import locate

Data = dict[str, WordList | WordPairs]


def read_data(name: str | Path, transcription: str = "auto") -> Data:
    """The files behind a name or path, by their stems."""
    benchmark = name.partition("/")[0] if isinstance(name, str) and not Path(name).is_file() else ""
    return {
        unpacked_name(path).stem: read_file(path, transcription, _protocol(benchmark, path))
        for path in locate(name)
    }


def read_wordlist(name: str | Path, transcription: str = "auto") -> WordList:
    """Read a table with a row per word, native ASJP lists or the wide ASJP table."""
    return as_wordlist(_only(read_data(name, transcription), name))


def read_pairs(name: str | Path, transcription: str = "auto") -> WordPairs:
    """Read a file with two words a line."""
    pairs = _only(read_data(name, transcription), name)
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


def _protocol(benchmark: str, path: Path) -> Protocol | None:
    if benchmark == "table2":
        # The paper reads the ASJP column, and in these two merges glosses that share a Concepticon id.
        by_id = {"concept": ["globalid"]} if path.stem in ("chinese_1964", "ielex") else {}
        return Protocol({"tokens": [], **by_id})
    return Protocol({}) if benchmark == "cleaned" else None
