"""train.py and evaluate.py for the name tagger and the parser."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from torchcog.cli.config import Plan, Settings
from torchcog.cli.downstream.planner import Job, Planner
from torchcog.cli.downstream.settings import MODELS, new_model, stored_model
from torchcog.cli.journal import Scores
from torchcog.cli.results import Result, store_results
from torchcog.cli.run_folder import RunFolder
from torchcog.cli.settings import describe_stored, use_threads
from torchcog.core.errors import check_choice
from torchcog.core.progress import log
from torchcog.downstream.model import Downstream
from torchcog.downstream.names.model import NameTagger
from torchcog.report.papers.downstream import REPORTS


def train(plan: Plan) -> None:
    _run(plan, new_model)


def evaluate(plan: Plan) -> None:
    _run(plan, lambda settings: stored_model(MODELS.get(settings["model"], Downstream), settings))


def _run(plan: Plan, model_of: Callable[[Settings], Downstream]) -> None:
    models, report = list(map(model_of, plan.jobs)), plan.jobs[0]["report"]
    if report is not None:
        check_choice("report", report, REPORTS)
    folder, planner = RunFolder(plan), Planner()
    jobs = list(map(planner.job, models, plan.jobs))
    planner.loader.announce()
    with folder.working():
        results = []
        for index, (job, model, settings) in enumerate(zip(jobs, models, plan.jobs, strict=True)):
            if folder.journal.has(index):
                model, scores = Downstream.load(folder.journal.folder(index)), folder.journal.scores(index)
            else:
                folder.finish(
                    index, model, scores := _scores(job, model, settings, folder.journal.snapshot(index))
                )
            if plan.is_sweep:
                figures = (f"{key} {x:.4f}" for own in scores.values() for key, x in own.items())
                log.info(f"job {index} is done, {len(jobs) - index - 1} to go: {', '.join(figures)}")
            resolved = settings | {"model": model.name, "lang": job.lang} | model.settings
            results.append(Result(resolved, scores, model.save))
        table = (
            None if report is None else partial(REPORTS[report], [(x.settings, x.scores) for x in results])
        )
        store_results(results, folder, table, "names" if isinstance(models[0], NameTagger) else "trees")


def _scores(job: Job, model: Downstream, settings: Settings, snapshot: Path) -> Scores:
    use_threads(settings["threads"])
    if model.trained_on:
        log.info(describe_stored(model, settings))
    else:
        job.fit(snapshot)
    return {stem: model.score(text, settings["device"]) for stem, text in job.scored.items()}
