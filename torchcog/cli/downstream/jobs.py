"""train.py and evaluate.py for the name tagger and the parser."""

from collections.abc import Callable
from functools import cache, partial

from torchcog.cli.config import Settings
from torchcog.cli.downstream.settings import MODELS, announce, new_model, stored_model
from torchcog.cli.downstream.splits import scored_files, splits_for_training
from torchcog.cli.results import Result, Scores, store_results
from torchcog.cli.run_folder import RunFolder
from torchcog.cli.settings import use_threads
from torchcog.cli.tagging.texts import Loader, language_in, warn_if_parent
from torchcog.core.errors import UserError, check_choice
from torchcog.core.progress import log
from torchcog.downstream.model import Downstream
from torchcog.downstream.names.model import NameTagger
from torchcog.downstream.parsing.model import Parser
from torchcog.downstream.parsing.treebank import has_trees, read_treebank
from torchcog.report.downstream_paper import REPORTS
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import language_of

Job = Callable[[], Result]  # checked, and ready to run


def train(all_settings: list[Settings], is_sweep: bool) -> None:
    _run(all_settings, is_sweep, new_model)


def evaluate(all_settings: list[Settings], is_sweep: bool) -> None:
    _run(
        all_settings,
        is_sweep,
        lambda settings: stored_model(MODELS.get(settings["model"], Downstream), settings),
    )


def _run(all_settings: list[Settings], is_sweep: bool, model_of: Callable[[Settings], Downstream]) -> None:
    models, report = list(map(model_of, all_settings)), all_settings[0]["report"]
    if report is not None:
        check_choice("report", report, REPORTS)
    folder, planner = RunFolder(all_settings, is_sweep), Planner()
    jobs = list(map(planner.job, models, all_settings))
    planner.loader.announce()
    results = []
    for number, (job, settings) in enumerate(zip(jobs, all_settings, strict=True)):
        use_threads(settings["threads"])
        results.append(job())
        if is_sweep:
            scores = (f"{key} {x:.4f}" for own in results[-1].scores.values() for key, x in own.items())
            log.info(f"job {number} is done, {len(jobs) - number - 1} to go: {', '.join(scores)}")
    table = None if report is None else partial(REPORTS[report], [(x.settings, x.scores) for x in results])
    store_results(results, folder, table, "names" if isinstance(models[0], NameTagger) else "trees")


class Planner:
    """Reads and checks each job's data. Jobs get the same objects, so that they share taggers and vectors."""

    def __init__(self) -> None:
        self.loader, self._joined = Loader(), cache(lambda *parts: Corpus.join(parts))
        self._parsers: dict[str, Parser] = {}

    def job(self, model: Downstream, settings: Settings) -> Job:
        if model.trained_on and settings["corpus"] is not None:
            raise UserError("corpus: a checkpoint learns no more; leave out one of the two")
        if isinstance(model, Parser):
            return self._parse(model, settings)
        assert isinstance(model, NameTagger)
        return self._score_names(model, settings) if model.trained_on else self._learn_names(model, settings)

    def _learn_names(self, model: NameTagger, settings: Settings) -> Job:
        splits = splits_for_training(settings, self.loader)
        text = self._joined(*splits.parts, *self.loader.more(settings))
        lang = language_in(settings) or language_of(splits.parts[0].documents[0])
        model.check_can_learn(splits.train)

        def run() -> Result:
            log.info(f"model {model.name}, tags={model.tags}: {splits}")
            model.fit(splits.train, splits.dev, text, lang, settings["device"])
            scores = {stem: model.score(x, settings["device"]) for stem, x in splits.scored.items()}
            return _result(model, settings, lang, scores)

        return run

    def _score_names(self, model: NameTagger, settings: Settings) -> Job:
        files = scored_files(settings, self.loader)

        def run() -> Result:
            announce(model, settings)
            for stem in (stem for stem, x in files.items() if model.has_learned_from(x.corpus)):
                log.warning(f"{stem}: the model has learned from this text, so its score is too high")
            scores = {stem: model.score(x, settings["device"]) for stem, x in files.items()}
            return _result(model, settings, language_in(settings), scores)

        return run

    def _parse(self, model: Parser, settings: Settings) -> Job:
        data = scored = self.loader.read("data", settings, has_trees)
        if is_named := settings.get("eval") is not None:
            scored = self.loader.read("eval", settings, has_trees)
        for part in scored.scored.values() or scored.parts[: int(is_named or bool(model.trained_on))]:
            if is_named or model.trained_on or has_trees(part):
                model.check_can_score(read_treebank(part))
        files = {stem: part for stem, part in scored.scored.items() if has_trees(part)}
        parts = dict.fromkeys([*data.parts, *scored.parts, *self.loader.more(settings)])
        text, lang = self._joined(*parts), data.lang or scored.lang or language_of(data.parts[0].documents[0])
        if not model.trained_on:
            model.plan(text, lang)

        def run() -> Result:
            if model.trained_on:
                announce(model, settings)
                warn_if_parent(lang, model.facts["parents"])
            parser = model if model.trained_on else self._fitted(model, text, lang, settings)
            return _result(
                parser,
                settings,
                lang,
                {stem: parser.score(x, settings["device"]) for stem, x in files.items()},
            )

        return run

    def _fitted(self, model: Parser, text: Corpus, lang: str | None, settings: Settings) -> Parser:
        """Jobs that differ only in how they tag and decode the text share a network."""
        key = str(settings | {"tags": model.parents_tags, "tagger": None, "decoder": None})
        if key in self._parsers:
            return model.fit_like(self._parsers[key], text, lang, settings["device"])
        self._parsers[key] = model.fit(text, lang, settings["device"])
        return model


def _result(model: Downstream, settings: Settings, lang: str | None, scores: Scores) -> Result:
    return Result(settings | {"model": model.name, "lang": lang} | model.settings, scores, model.save)
