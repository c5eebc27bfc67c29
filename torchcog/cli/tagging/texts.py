"""The corpora that settings name."""

from typing import NamedTuple

from torchcog.cli.config import Settings
from torchcog.cli.settings import names_in
from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.data.registry import members_of
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import language_of, read_parts
from torchcog.tagging.languages import iso_code


class Texts(NamedTuple):
    parts: list[Corpus]  # one for each file
    scored: dict[str, Corpus]  # by the file's stem
    lang: str | None


def language_in(settings: Settings) -> str | None:
    if settings["lang"] is not None and not (isinstance(settings["lang"], str) and settings["lang"]):
        raise UserError(f"lang={settings['lang']}: give one language code, such as fr or swh")
    return settings["lang"]


class Loader:
    """Reads each dataset once. It says what it read only when asked, so that an error stands alone."""

    def __init__(self) -> None:
        self._read: dict[str, list[Corpus]] = {}
        self._n_announced = 0

    def parts(self, name: str, settings: Settings) -> list[Corpus]:
        """A corpus for each file. Public data needs no help with its format."""
        name = _resolved(name, settings)
        reading = ("auto", None) if members_of(name) else (settings["format"], settings["encoding"])
        if (request := str((name, reading))) not in self._read:
            self._read[request] = read_parts(name, *reading)
        return self._read[request]

    def read(self, key: str, settings: Settings) -> Texts:
        """Of a language in `ud` only the `eval` file is scored; of anything else, each file with tags."""
        parts, scored = [], dict[str, Corpus]()
        for name in names_in(key, settings):
            members = members_of(_resolved(name, settings))
            stems = {source.name.rpartition("/")[2] for source in members if source.role == "eval"}
            for part in self.parts(name, settings):
                parts.append(part)
                stem = part.documents[0].name
                if stem in stems if stems else part.has_tags:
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
    if name != "ud" or not members_of(name):
        return name
    lang = language_in(settings)
    codes = {iso_code(code): code for code in (source.name.split("/")[1] for source in members_of("ud"))}
    if lang is None or iso_code(lang) not in codes:
        raise UserError(f"lang={lang or ''}: the ud data needs one of {', '.join(codes.values())}")
    return f"ud/{codes[iso_code(lang)]}"
