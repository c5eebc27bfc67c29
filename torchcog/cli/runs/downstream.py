"""train.py and evaluate.py for the name tagger and the parser."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from torchcog.cli.config.job import Job, Plan
from torchcog.cli.runs.folder import RunFolder
from torchcog.cli.runs.name_splits import scored_files, splits_for_training
from torchcog.cli.runs.results import Result, chosen_report, store_results
from torchcog.cli.settings import General
from torchcog.cli.texts import TextLearning, TextLoader, trained_text_model, warn_if_parent, with_letters_of
from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.core.settings import Settings, setting
from torchcog.downstream.names.model import NameTagger
from torchcog.downstream.parsing.model import Parser
from torchcog.downstream.parsing.treebank import has_trees, read_treebank
from torchcog.report.papers.downstream import REPORTS
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import language_of
from torchcog.tagging.io.settings import TextReading


@dataclass(frozen=True)
class Development(Settings):
    """Training the name tagger"""

    dev: str | Path | None = setting(
        None, "Labelled text on which the best step is chosen; by default a file of data with dev in its name"
    )


SETTINGS = {"train": (TextLearning, TextReading, Development), "evaluate": (TextLearning, TextReading)}


class Preparation(NamedTuple):
    """A job's data, read and checked."""

    lang: str | None
    scored: Mapping[str, Any]  # labelled texts, by the stems of their files
    fit: Callable[[Path], None] | None = None  # takes the file for snapshots; None for a trained model


def run(plan: Plan) -> float | None:
    """Fit or load each job's model, score it, and write the run's folder. Returns the first job's score."""
    models = [job.new_model() if plan.command == "train" else trained_text_model(job) for job in plan.jobs]
    report = chosen_report(plan, REPORTS)
    folder = RunFolder(plan)
    preparer = Preparer()
    preparations = list(map(preparer.prepare, models, plan.jobs))
    preparer.loader.announce()

    with folder.working():
        results = []
        for number, (job, model, prepared) in enumerate(zip(plan.jobs, models, preparations, strict=True)):
            if folder.journal.has(number):
                model = type(model).load(folder.journal.folder(number))
                scores = folder.journal.scores(number)
            else:
                general = job.settings(General)
                general.use_threads()
                if prepared.fit:
                    prepared.fit(folder.journal.snapshot(number))
                else:
                    log.info(job.describe_stored(model))
                scores = {stem: model.score(text, general.device) for stem, text in prepared.scored.items()}
                folder.finish(number, model, scores)
            if plan.is_sweep:
                figures = (f"{key} {x:.4f}" for measures in scores.values() for key, x in measures.items())
                log.info(f"job {number} is done, {len(models) - number - 1} to go: {', '.join(figures)}")
            results.append(Result(job.values(model) | {"lang": prepared.lang}, scores, model.save))
        rows = [(result.values, result.scores) for result in results]
        labels = "names" if isinstance(models[0], NameTagger) else "trees"
        return store_results(results, folder, report and partial(report, rows), labels)


class Preparer:
    """Reads and checks each job's data before any job trains.

    Jobs get the same objects for the same texts, so that they share taggers and vectors.
    """

    def __init__(self) -> None:
        self.loader = TextLoader()
        self._joined = cache(lambda *files: Corpus.join(files))
        self._fitted_parsers: dict[str, Parser] = {}

    def prepare(self, model: NameTagger | Parser, job: Job) -> Preparation:
        """Read the job's data, and raise any `UserError` that training or scoring would."""
        job = with_letters_of(model, job)
        if isinstance(model, Parser):
            return self._for_parser(model, job)
        if not model.trained_on:
            return self._for_new_name_tagger(model, job)
        files = scored_files(job, self.loader)
        for stem, text in files.items():
            if model.has_learned_from(text.corpus):
                log.warning(f"{stem}: the model has learned from this text, so its score is too high")
        return Preparation(job.settings(TextLearning).lang, files)

    def _for_new_name_tagger(self, model: NameTagger, job: Job) -> Preparation:
        """Split the labelled data. The tagger and the vectors learn from all the words."""
        splits = splits_for_training(job, self.loader)
        text = self._joined(*splits.files, *self.loader.files(job.names("corpus"), job))
        lang = job.settings(TextLearning).lang or language_of(splits.files[0].documents[0])
        model.check_can_learn(splits.train)

        def fit(snapshot: Path) -> None:
            log.info(f"model {model.name}, tags={model.tags}: {splits}")
            model.fit(splits.train, splits.dev, text, lang, job.settings(General).device, snapshot)

        return Preparation(lang, splits.scored, fit)

    def _for_parser(self, model: Parser, job: Job) -> Preparation:
        """Find the files whose trees are scored. An untrained parser learns from the words of all files."""
        if job.names("dev"):
            raise UserError("dev: the parser sees no tree of the text's language; leave it out")
        data = self.loader.texts("data", job, has_trees)
        tested = self.loader.texts("eval", job, has_trees) if job.names("eval") else data
        scored = {stem: file for stem, file in tested.scored.items() if has_trees(file)}
        if not scored and (model.trained_on or job.names("eval")):
            read_treebank(tested.files[0])  # which says why it cannot be scored
        for file in scored.values():
            model.check_can_score(read_treebank(file))
        lang = data.lang or tested.lang or language_of(data.files[0].documents[0])
        if model.trained_on:
            warn_if_parent(lang, model.parent_langs)
            return Preparation(lang, scored)
        more_text = self.loader.files(job.names("corpus"), job)
        text = self._joined(*dict.fromkeys([*data.files, *tested.files, *more_text]))
        model.plan(text, lang)

        def fit(snapshot: Path) -> None:
            """Jobs that differ only in how they tag and decode the text share a network."""
            device = job.settings(General).device
            ignored = {"tagger": None, "decoder": None}
            training = str(job.values() | ignored | {"tags": model.training_tag_source})
            if training in self._fitted_parsers:
                model.fit_like(self._fitted_parsers[training], text, lang, device)
            else:
                self._fitted_parsers[training] = model.fit(text, lang, device, snapshot)

        return Preparation(lang, scored, fit)
