"""The corpora that settings name."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from torchcog.cli.config import GIVEN, Settings
from torchcog.cli.settings import names_in
from torchcog.core.errors import UserError
from torchcog.core.files import real_path
from torchcog.core.outputs import check_output
from torchcog.core.progress import log
from torchcog.data.registry import members_of
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.datasets import language_of, public_languages, read_parts

BY_LANGUAGE = ("ud", "masakhaner1", "masakhaner2", "multiner")  # public data in which lang= picks the files


class Texts(NamedTuple):
    parts: list[Corpus]  # one for each file
    scored: dict[str, Corpus]  # by the file's stem
    lang: str | None


def language_in(settings: Settings) -> str | None:
    if (lang := settings.get("lang")) is not None and not (isinstance(lang, str) and lang[:1].isalpha()):
        raise UserError(f"lang={lang}: give one language code, such as fr or swh")
    return lang


def letters_in(settings: Settings) -> str | None:
    letters = settings.get("letters")
    return str(letters) if type(letters) is int else letters  # a config file reads 7 as a number


def with_stored_letters(settings: Settings, stored: str | None) -> Settings:
    """A stored model reads text with the letters that it was trained with, unless others are given."""
    if settings.get("letters") is not None or stored is None:
        return settings
    return settings | {"letters": "" if "letters" in settings[GIVEN] else stored}


def warn_if_parent(lang: str | None, parents: Iterable[str | None]) -> None:
    if lang and iso_code(lang) in map(iso_code, filter(None, parents)):
        log.warning(f"{lang} is among this model's parents, so its score is not that of an unseen language")


def output_path(name: str | None, text: str, settings: Settings) -> Path | None:
    """Where a verb writes what it made of `text`, unless that is standard output."""
    if not name:
        return None
    output = Path(name).expanduser()
    others = [name for key in ("corpus", "hints") if settings.get(key) for name in names_in(key, settings)]
    check_output(output, [text, *others], settings["overwrite"])
    if real_path(Path(text).expanduser()) in real_path(output).parents:
        raise UserError(
            f"{output}: is in the folder {text}, and would be read as input next time; put it elsewhere"
        )
    return output


class Loader:
    """Reads each dataset once. It says what it read only when asked, so that an error stands alone."""

    def __init__(self) -> None:
        self._read: dict[str, list[Corpus]] = {}
        self._n_announced = 0

    def parts(self, name: str, settings: Settings) -> list[Corpus]:
        """A corpus for each file. Public data needs no help with its format."""
        name = _resolved(name, settings)
        format = "auto" if members_of(name) else settings["format"]
        encoding = settings["encoding"]
        letters = letters_in(settings)
        if (request := str((name, format, encoding, letters))) not in self._read:
            self._read[request] = read_parts(name, format, encoding, letters)
        return self._read[request]

    def read(
        self, key: str, settings: Settings, has_labels: Callable[[Corpus], bool] = lambda x: x.has_tags
    ) -> Texts:
        """Of a language in `ud` only the `eval` file is scored; of anything else, each file with labels."""
        parts, scored = [], dict[str, Corpus]()
        for name in names_in(key, settings):
            members = members_of(_resolved(name, settings))
            stems = {source.name.rpartition("/")[2] for source in members if source.role == "eval"}
            for part in self.parts(name, settings):
                parts.append(part)
                stem = part.documents[0].name
                if stem in stems if stems else has_labels(part):
                    if stem in scored:
                        raise UserError(f"{key}: two files are called {stem}; score them in separate runs")
                    scored[stem] = part
        langs = (language_of(part.documents[0]) for part in scored.values())
        return Texts(parts, scored, language_in(settings) or next(filter(None, langs), None))

    def more(self, settings: Settings) -> list[Corpus]:
        """What `corpus=` adds to learn from."""
        names = [] if settings["corpus"] is None else names_in("corpus", settings)
        return [part for name in names for part in self.parts(name, settings)]

    def announce(self) -> None:
        for parts in list(self._read.values())[self._n_announced :]:
            log.info("\n".join(map(repr, parts)) if len(parts) < 12 else Corpus.join(parts))
        self._n_announced = len(self._read)


def _resolved(name: str, settings: Settings) -> str:
    if name not in BY_LANGUAGE or not members_of(name):
        return name
    lang = language_in(settings)
    codes = public_languages(name)
    if lang is None and len(codes) == 1:
        return name
    if lang is None or iso_code(lang) not in codes:
        raise UserError(f"lang={lang or ''}: the {name} data needs one of {', '.join(codes.values())}")
    return f"{name}/{codes[iso_code(lang)]}"
