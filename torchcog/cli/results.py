"""Storing and printing what train.py and evaluate.py found."""

import json
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from omegaconf import OmegaConf

from torchcog.cli.config import GIVEN, Settings
from torchcog.cli.journal import METRICS, Scores
from torchcog.cli.overrides import without_interpolation
from torchcog.cli.run_folder import CONFIG, REPORT_PLOT, REPORT_TABLE, RunFolder
from torchcog.cli.sweep import summarise_sweep
from torchcog.core.progress import log
from torchcog.report.tables import Rows, aligned, write_rows

Report = Callable[[Path], tuple[Rows, str]]  # from the path for a plot to a table and a note


class Result(NamedTuple):
    settings: Settings
    scores: Scores
    save: Callable[[Path], None]  # writes the model, and whatever else the job made, into a folder
    details: str = ""  # to print if it is the only job


def store_results(results: list[Result], folder: RunFolder, report: Report | None, labels: str) -> None:
    is_scored, summary = any(result.scores for result in results), None
    with folder.writing() as draft:
        for index, result in enumerate(results):
            name = str(index) if folder.is_sweep else ""
            _store(result, draft / name, folder.path / name)
        if folder.is_sweep:
            jobs, scores = [x.settings for x in results], [x.scores for x in results]
            summary = summarise_sweep(jobs, list(map(_mean, scores)), scores, draft)
        if report and is_scored:
            rows, note = report(draft / REPORT_PLOT)
            write_rows(rows, draft / REPORT_TABLE)
            summary = f"{aligned(rows)}\n{note}".rstrip()
    if is_scored:
        print(summary or _table(results[0].scores) + results[0].details)
    else:
        log.info(f"nothing is scored, since the data has no {labels}; eval= names some that has")
    log.info(f"wrote {folder.path}")


def _store(result: Result, draft: Path, out: Path) -> None:
    draft.mkdir(exist_ok=True)
    result.save(draft)
    settings = {key: value for key, value in result.settings.items() if key != GIVEN}
    OmegaConf.save(_escaped(settings | {"out": str(out)}), draft / CONFIG)
    metrics = {"mean": _mean(result.scores), "datasets": result.scores}
    (draft / METRICS).write_text(json.dumps(metrics, indent=2) + "\n")


def _escaped(value: Any) -> Any:
    """The value with its text kept from being read as an interpolation."""
    if isinstance(value, dict):
        return {key: _escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return without_interpolation(value) if isinstance(value, str) else value


def _mean(scores: Scores) -> dict[str, float]:
    return {
        measure: fmean(own[measure] for own in scores.values()) for measure in next(iter(scores.values()), {})
    }


def _table(scores: Scores) -> str:
    rows = [*scores.items(), ("mean", _mean(scores))][: len(scores) + (len(scores) > 1)]
    return aligned(
        [["dataset", *rows[0][1]], *([name, *(f"{x:.4f}" for x in own.values())] for name, own in rows)]
    )
