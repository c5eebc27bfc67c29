"""train.py and evaluate.py on running text. Both learn from `data` unless there is a checkpoint."""

from functools import partial
from pathlib import Path

import numpy as np

from torchcog.cli.config import Plan, Settings
from torchcog.cli.results import Result, store_results
from torchcog.cli.run_folder import BROWN_PATHS, CLUSTER_TABLE, CONFUSION_PLOT, TAG_TABLE, RunFolder
from torchcog.cli.settings import describe_stored, use_threads
from torchcog.cli.tagging.settings import model_of, report_new_hints
from torchcog.cli.tagging.texts import Loader, Texts, warn_if_parent, with_stored_letters
from torchcog.core.errors import check_choice
from torchcog.core.progress import log
from torchcog.report.confusion import draw_confusion, tag_rows
from torchcog.report.papers.tagging import REPORTS, Job
from torchcog.report.tables import aligned, write_rows
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.models.clusters import Clusters
from torchcog.tagging.models.tagger import Tagger


def train(plan: Plan) -> None:
    _run(plan, needs_tags=False)


def evaluate(plan: Plan) -> None:
    _run(plan, needs_tags=True)


def _run(plan: Plan, needs_tags: bool) -> None:
    models, report = list(map(model_of, plan.jobs)), plan.jobs[0]["report"]
    if report is not None:
        check_choice("report", report, REPORTS)
    folder, loader = RunFolder(plan), Loader()
    texts = [
        _texts_of(with_stored_letters(settings, model.letters), loader, needs_tags)
        for settings, model in zip(plan.jobs, models, strict=True)
    ]
    for model, own in zip(models, texts, strict=True):
        model.check_can_learn(Corpus.join(own.parts), own.lang)
    loader.announce()

    with folder.working():
        jobs, results, fitted = [], [], dict[str, Clusters]()
        for index, (settings, model, own) in enumerate(zip(plan.jobs, models, texts, strict=True)):
            use_threads(settings["threads"])
            if model.trained_on:
                log.info(describe_stored(model, settings))
                report_new_hints(model, settings, Corpus.join(own.parts))
                warn_if_parent(own.lang, model.parent_langs.values() if isinstance(model, Tagger) else ())
            else:  # jobs that differ only in how they decode share a model
                # Hints may be changed later too, but only in training do they spread to other words.
                keys = (
                    key
                    for key in model.settings
                    if not model.needs_training(key) and key not in ("hints", "encoding")
                )
                decoding = {key: getattr(model, key) for key in keys}
                key = str({key: value for key, value in settings.items() if key not in decoding})
                if folder.journal.has(index):
                    fitted[key] = Clusters.load(folder.journal.folder(index))
                elif key not in fitted:
                    fitted[key] = model.fit(Corpus.join(own.parts), own.lang, settings["device"])
                    folder.finish(index, model, {})  # scoring is quick, and done anew for its plots
                model = fitted[key].changed(**decoding)
            jobs.append(Job(model, own.lang, own.parts, own.scored))
            results.append(_result(settings, jobs[-1]))
        store_results(results, folder, None if report is None else partial(REPORTS[report], jobs), "tags")


def _texts_of(settings: Settings, loader: Loader, needs_tags: bool) -> Texts:
    data = scored = loader.read("data", settings)
    if settings.get("eval") is not None:
        scored, needs_tags = loader.read("eval", settings), True
    for part in scored.scored.values() or scored.parts[: int(needs_tags)]:
        part.gold()
    return Texts(data.parts + loader.more(settings), scored.scored, data.lang or scored.lang)


def _result(settings: Settings, job: Job) -> Result:
    model, confusion = job.model, None
    if isinstance(model, Tagger) and job.scored:
        tagged = {name: model.tag(corpus) for name, corpus in job.scored.items()}
        scores = {name: text.score() for name, text in tagged.items()}
        confusion = np.sum([text.confusion() for text in tagged.values()], 0)
    else:
        scores = {name: model.score(corpus) for name, corpus in job.scored.items()}
    details = "" if confusion is None else "\n\n" + aligned(tag_rows(confusion))

    def save(folder: Path) -> None:
        model.save(folder)
        model.write_clusters(folder / (BROWN_PATHS if model.clusterer == "brown" else CLUSTER_TABLE))
        if confusion is not None:
            write_rows(tag_rows(confusion), folder / TAG_TABLE)
            draw_confusion(confusion, folder / CONFUSION_PLOT)

    return Result(settings | {"model": model.name, "lang": job.lang} | model.settings, scores, save, details)
