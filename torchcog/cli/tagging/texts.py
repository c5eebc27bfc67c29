"""The corpora that settings name."""

from typing import NamedTuple

from torchcog.cli.config import Settings
from torchcog.cli.settings import names_in
from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.data.registry import members_of
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import read_parts
from torchcog.tagging.languages import iso_code, language_of_file

SAMPLE_LANGUAGE = "en"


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
        self._read: dict[tuple[str, str, str], list[Corpus]] = {}
        self._n_announced = 0

    def read(self, key: str, settings: Settings) -> Texts:
        """Of a language in `ud` only the `eval` file is scored; of anything else, each file with tags."""
        parts, scored, lang = [], dict[str, Corpus](), language_in(settings)
        for name in names_in(key, settings):
            name = _treebanks_of(lang) if name == "ud" and members_of(name) else name
            request = name, str(settings["format"]), str(settings["encoding"])
            if request not in self._read:
                self._read[request] = read_parts(name, settings["format"], settings["encoding"])
            parts += self._read[request]
            stems = {source.name.rpartition("/")[2] for source in members_of(name) if source.role == "eval"}
            for part in self._read[request]:
                stem = part.documents[0].name
                if key != "corpus" and (stem in stems if stems else part.has_tags):
                    if stem in scored:
                        raise UserError(f"{key}: two files are called {stem}; score them in separate runs")
                    scored[stem] = part
            lang = lang or (SAMPLE_LANGUAGE if name == "sample" else None)
        return Texts(parts, scored, lang or next(filter(None, map(language_of_file, scored)), None))

    def more(self, settings: Settings) -> list[Corpus]:
        """What `corpus=` adds to learn from."""
        return [] if settings["corpus"] is None else self.read("corpus", settings).parts

    def announce(self) -> None:
        for parts in list(self._read.values())[self._n_announced :]:
            log.info("\n".join(map(repr, parts)) if len(parts) < 12 else Corpus.join(parts))
        self._n_announced = len(self._read)


def _treebanks_of(lang: str | None) -> str:
    codes = {iso_code(code): code for code in (source.name.split("/")[1] for source in members_of("ud"))}
    if lang is None or iso_code(lang) not in codes:
        raise UserError(f"lang={lang or ''}: the ud data needs one of {', '.join(codes.values())}")
    return f"ud/{codes[iso_code(lang)]}"
