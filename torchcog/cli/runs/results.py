"""Storing and printing what train.py and evaluate.py found."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from omegaconf import OmegaConf

from torchcog.cli.config.job import Plan
from torchcog.cli.config.quoting import escaped
from torchcog.cli.runs.folder import CONFIG, REPORT_PLOT, REPORT_TABLE, RunFolder
from torchcog.cli.runs.journal import METRICS, Scores
from torchcog.cli.runs.sweep import main_measure, summarise_sweep
from torchcog.cli.settings import Run
from torchcog.core.errors import check_choice
from torchcog.core.progress import log
from torchcog.report.tables import Rows, as_aligned_text, write_rows

Report = Callable[[Path], tuple[Rows, str]]  # from the path for a plot to a table and a note


class Result(NamedTuple):
    """What one job found."""

    values: dict[str, Any]  # its settings
    scores: Scores
    save: Callable[[Path], None]  # writes the model, and whatever else the job made, into a folder
    details: str = ""  # to print if it is the only job

    @property
    def means(self) -> dict[str, float]:
        """Each measure's mean over the datasets."""
        datasets = list(self.scores.values())
        measures = datasets[0] if datasets else {}
        return {measure: fmean(dataset[measure] for dataset in datasets) for measure in measures}


def chosen_report(plan: Plan, reports: Mapping[str, Any]) -> Any:
    """The one of a task's reports that `report=` names, or None."""
    name = plan.jobs[0].settings(Run).report
    if name is None:
        return None
    check_choice("report", name, reports)
    return reports[name]


def store_results(
    results: list[Result], folder: RunFolder, report: Report | None, labels: str
) -> float | None:
    """Write the run's folder and print its scores. Returns the first job's main score, if it has one.

    `labels` says what data must have to be scored, such as "tags".
    """
    is_scored = any(result.scores for result in results)
    summary = None
    with folder.writing() as draft:
        for number, result in enumerate(results):
            name = str(number) if folder.is_sweep else ""
            _store(result, draft / name, folder.path / name)
        if folder.is_sweep:
            summary = summarise_sweep(results, draft)
        if report and is_scored:
            rows, note = report(draft / REPORT_PLOT)
            write_rows(rows, draft / REPORT_TABLE)
            summary = f"{as_aligned_text(rows)}\n{note}".rstrip()
    if is_scored:
        print(summary or _score_table(results[0]) + results[0].details)
    else:
        log.info(f"nothing is scored, since the data has no {labels}; eval= names some that has")
    log.info(f"wrote {folder.path}")
    return results[0].means.get(main_measure(results[0].means))


def _store(result: Result, draft: Path, out: Path) -> None:
    """Write one job's files into `draft`, which will become the folder `out`."""
    draft.mkdir(exist_ok=True)
    result.save(draft)
    OmegaConf.save(escaped(result.values | {"out": str(out)}), draft / CONFIG)
    metrics = {"mean": result.means, "datasets": result.scores}
    (draft / METRICS).write_text(json.dumps(metrics, indent=2) + "\n")


def _score_table(result: Result) -> str:
    scores = list(result.scores.items())
    if len(scores) > 1:
        scores.append(("mean", result.means))
    rows = [[name, *(f"{figure:.4f}" for figure in measures.values())] for name, measures in scores]
    return as_aligned_text([["dataset", *result.means], *rows])
