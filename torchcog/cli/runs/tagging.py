"""train.py and evaluate.py for word clusters and taggers. Without a checkpoint, both learn from `data`."""

from functools import partial
from pathlib import Path

import numpy as np

from torchcog.cli.config.job import Job, Plan
from torchcog.cli.runs.folder import BROWN_PATHS, CLUSTER_TABLE, CONFUSION_PLOT, TAG_TABLE, RunFolder
from torchcog.cli.runs.results import Result, chosen_report, store_results
from torchcog.cli.settings import General
from torchcog.cli.texts import (
    TextLearning,
    TextLoader,
    Texts,
    announce_stored,
    text_model,
    warn_if_parent,
    with_letters_of,
)
from torchcog.report.confusion import draw_confusion, tag_rows
from torchcog.report.papers.tagging import REPORTS, TaggingRun
from torchcog.report.tables import as_aligned_text, write_rows
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.settings import TextReading
from torchcog.tagging.models.clusters import Clusters
from torchcog.tagging.models.tagger import Tagger

SETTINGS = dict.fromkeys(("train", "evaluate"), (TextLearning, TextReading))
# These may be changed in a trained model too, but only in training do hints spread to other words.
HINT_SETTINGS = ("hints", "encoding")


def run(plan: Plan) -> float | None:
    """Fit or load each job's model, score it, and write the run's folder. Returns the first job's score."""
    models = list(map(text_model, plan.jobs))
    report = chosen_report(plan, REPORTS)
    folder = RunFolder(plan)
    loader = TextLoader()
    all_texts = [
        _read_texts(with_letters_of(model, job), loader, needs_tags=plan.command == "evaluate")
        for job, model in zip(plan.jobs, models, strict=True)
    ]
    for model, texts in zip(models, all_texts, strict=True):
        model.check_can_learn(Corpus.join(texts.files), texts.lang)
    loader.announce()

    with folder.working():
        runs = []
        fitted_models: dict[str, Clusters] = {}  # jobs that differ only in how they decode share a model
        for number, (job, model, texts) in enumerate(zip(plan.jobs, models, all_texts, strict=True)):
            general = job.settings(General)
            general.use_threads()
            if model.trained_on:
                announce_stored(model, job, Corpus.join(texts.files))
                warn_if_parent(texts.lang, model.parent_langs.values() if isinstance(model, Tagger) else ())
            else:
                keys = [key for key in model.settings if not model.needs_training(key)]
                decoding = {key: getattr(model, key) for key in keys if key not in HINT_SETTINGS}
                training = str(job.values() | dict.fromkeys(decoding))
                if folder.journal.has(number):
                    fitted_models[training] = Clusters.load(folder.journal.folder(number))
                elif training not in fitted_models:
                    fitted_models[training] = model.fit(Corpus.join(texts.files), texts.lang, general.device)
                    folder.finish(number, model, {})  # scoring is quick, and done anew for its plots
                model = fitted_models[training].changed(**decoding)
            runs.append(TaggingRun(model, texts.lang, texts.files, texts.scored))
        results = list(map(_result, plan.jobs, runs))
        return store_results(results, folder, report and partial(report, runs), "tags")


def _read_texts(job: Job, loader: TextLoader, needs_tags: bool) -> Texts:
    """The files of `data` and `corpus` to learn from, with those of `eval` or else `data` to score."""
    data = loader.texts("data", job)
    tested = loader.texts("eval", job) if job.names("eval") else data
    if not tested.scored and (needs_tags or job.names("eval")):
        tested.files[0].gold()  # which says why it cannot be scored
    for file in tested.scored.values():
        file.gold()
    return Texts(data.files + loader.files(job.names("corpus"), job), tested.scored, data.lang or tested.lang)


def _result(job: Job, fitted: TaggingRun) -> Result:
    """Score a model. A tagger's result also has a table and a plot of which tags it confuses."""
    model = fitted.model
    confusion = None
    if isinstance(model, Tagger) and fitted.scored:
        tagged = {name: model.tag(corpus) for name, corpus in fitted.scored.items()}
        scores = {name: text.score() for name, text in tagged.items()}
        confusion = np.sum([text.confusion() for text in tagged.values()], 0)
    else:
        scores = {name: model.score(corpus) for name, corpus in fitted.scored.items()}

    def save(folder: Path) -> None:
        model.save(folder)
        model.write_clusters(folder / (BROWN_PATHS if model.clusterer == "brown" else CLUSTER_TABLE))
        if confusion is not None:
            write_rows(tag_rows(confusion), folder / TAG_TABLE)
            draw_confusion(confusion, folder / CONFUSION_PLOT)

    details = "" if confusion is None else "\n\n" + as_aligned_text(tag_rows(confusion))
    return Result(job.values(model) | {"lang": fitted.lang}, scores, save, details)
