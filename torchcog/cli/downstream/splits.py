"""Which labelled sentences the name tagger learns from, is checked on, and is scored on."""

import re
from typing import NamedTuple

from torchcog.cli.config import Settings
from torchcog.cli.settings import names_in
from torchcog.cli.tagging.texts import Loader
from torchcog.core.errors import UserError
from torchcog.data.registry import members_of
from torchcog.downstream.names.named_text import NamedText
from torchcog.downstream.names.reading import with_names
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.models.parents import files_of_corpus

ROLES = {"test": r"test[ab]?|eval", "dev": r"dev|devel|development|val|valid|validation"}
MIN_SENTENCES = 10  # for tenths to be held out
Files = dict[str, NamedText]  # by stem


class Splits(NamedTuple):
    train: NamedText
    dev: NamedText | None
    scored: Files
    parts: list[Corpus]  # all the files

    def __str__(self) -> str:
        dev, scored = len(self.dev or ()), sum(map(len, self.scored.values()))
        others = f"{dev:,} to choose the weights and {scored:,} to score"
        return f"{len(self.train):,} sentences to learn from, {others}"


def splits_for_training(settings: Settings, loader: Loader) -> Splits:
    """Files take their roles from their names. If none is for scoring, the last tenths are held out."""
    data, given_dev, given_scored = (_read(key, settings, loader) for key in ("data", "dev", "eval"))
    by_role = {role: {k: x for k, x in data.items() if _role(k) == role} for role in ("train", *ROLES)}
    if not by_role["train"]:
        by_role = {"train": data, "dev": {}, "test": {}}
    dev, scored = given_dev or by_role["dev"], given_scored or by_role["test"]
    held_out = {file for x in (*dev.values(), *scored.values()) for file in files_of_corpus(x.corpus)}
    if not (kept := [x for x in by_role["train"].values() if not files_of_corpus(x.corpus) & held_out]):
        raise UserError(
            "data: is also given as eval or dev, so nothing is left to learn from; name other files"
        )
    train, checked = NamedText.join(kept), NamedText.join([*dev.values()]) if dev else None
    if not scored and len(train) >= MIN_SENTENCES:
        train, checked, scored = _tenths(train, checked)
    parts = [x.corpus for x in (given_dev | given_scored | data).values()]
    return Splits(train, checked, scored, parts)


def scored_files(settings: Settings, loader: Loader) -> Files:
    """The test files if there are any. Of public data without one, the tenth that training holds out."""
    files = _read("data", settings, loader)
    if tests := {stem: x for stem, x in files.items() if _role(stem) == "test"}:
        return tests
    is_unsplit = members_of(str(settings["data"])) and all(stem.endswith("-all") for stem in files)
    return _tenths(NamedText.join([*files.values()]), None)[2] if is_unsplit else files


def _read(key: str, settings: Settings, loader: Loader) -> Files:
    files: Files = {}
    for name in [] if settings.get(key) is None else names_in(key, settings):
        for part in loader.parts(name, settings):
            if (stem := part.documents[0].name) in files:
                raise UserError(f"{key}: two files are called {stem}; rename one")
            files[stem] = with_names(part)
    return files


def _role(stem: str) -> str:
    words = re.split(r"[\W\d_]+", stem.lower())
    return next((role for role, x in ROLES.items() if any(re.fullmatch(x, word) for word in words)), "train")


def _tenths(text: NamedText, dev: NamedText | None) -> tuple[NamedText, NamedText, Files]:
    """In the file's order."""
    eight, nine = len(text) * 8 // 10, len(text) * 9 // 10
    scored = {text.corpus.documents[-1].name: text.part(nine, len(text))}
    return text.part(0, nine if dev else eight), dev or text.part(eight, nine), scored
