"""Reading and checking the data of each job of the name tagger and the parser, before any of them trains."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from torchcog.cli.config import Settings
from torchcog.cli.downstream.splits import scored_files, splits_for_training
from torchcog.cli.tagging.texts import Loader, language_in, warn_if_parent, with_stored_letters
from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.downstream.model import Downstream
from torchcog.downstream.names.model import NameTagger
from torchcog.downstream.parsing.model import Parser
from torchcog.downstream.parsing.treebank import has_trees, read_treebank
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import language_of


class Job(NamedTuple):
    lang: str | None
    scored: Mapping[str, Any]  # by the file's stem
    fit: Callable[[Path], None] = lambda snapshot: None


class Planner:
    """Jobs get the same objects for the same texts, so that they share taggers and vectors."""

    def __init__(self) -> None:
        self.loader, self._joined = Loader(), cache(lambda *parts: Corpus.join(parts))
        self._parsers: dict[str, Parser] = {}

    def job(self, model: Downstream, settings: Settings) -> Job:
        if model.trained_on and settings["corpus"] is not None:
            raise UserError("corpus: a checkpoint learns no more; leave out one of the two")
        settings = with_stored_letters(settings, model.letters)
        if isinstance(model, Parser):
            return self._parse(model, settings)
        assert isinstance(model, NameTagger)
        return self._score_names(model, settings) if model.trained_on else self._learn_names(model, settings)

    def _learn_names(self, model: NameTagger, settings: Settings) -> Job:
        splits = splits_for_training(settings, self.loader)
        text = self._joined(*splits.parts, *self.loader.more(settings))
        lang = language_in(settings) or language_of(splits.parts[0].documents[0])
        model.check_can_learn(splits.train)

        def fit(snapshot: Path) -> None:
            log.info(f"model {model.name}, tags={model.tags}: {splits}")
            model.fit(splits.train, splits.dev, text, lang, settings["device"], snapshot)

        return Job(lang, splits.scored, fit)

    def _score_names(self, model: NameTagger, settings: Settings) -> Job:
        files = scored_files(settings, self.loader)
        for stem in (stem for stem, text in files.items() if model.has_learned_from(text.corpus)):
            log.warning(f"{stem}: the model has learned from this text, so its score is too high")
        return Job(language_in(settings), files)

    def _parse(self, model: Parser, settings: Settings) -> Job:
        data = scored = self.loader.read("data", settings, has_trees)
        if has_eval := settings.get("eval") is not None:
            scored = self.loader.read("eval", settings, has_trees)
        files = {stem: part for stem, part in scored.scored.items() if has_trees(part)}
        for part in files.values() or scored.parts[: int(has_eval or bool(model.trained_on))]:
            model.check_can_score(read_treebank(part))
        lang = data.lang or scored.lang or language_of(data.parts[0].documents[0])
        if model.trained_on:
            warn_if_parent(lang, model.facts["parents"])
            return Job(lang, files)
        text = self._joined(*dict.fromkeys([*data.parts, *scored.parts, *self.loader.more(settings)]))
        model.plan(text, lang)

        def fit(snapshot: Path) -> None:
            """Jobs that differ only in how they tag and decode the text share a network."""
            key = str(settings | {"tags": model.parents_tags, "tagger": None, "decoder": None})
            if key in self._parsers:
                model.fit_like(self._parsers[key], text, lang, settings["device"])
            else:
                self._parsers[key] = model.fit(text, lang, settings["device"], snapshot)

        return Job(lang, files, fit)
