"""The name tagging result and tables 4 and 5 of Cardenas et al. (2019), for any runs."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from torchcog.report.tables import Rows, pivot

Job = tuple[Mapping[str, Any], Mapping[str, Mapping[str, float]]]  # its settings, and its scores by file
Figures = dict[tuple[str, ...], dict[str, list[float]]]  # by row and language: one for each job


def names(jobs: list[Job], _: Path) -> tuple[Rows, str]:
    rows = {
        row: {
            f"{lang}{suffix}": value
            for lang, found in own.items()
            for suffix, value in (("", fmean(found)), ("_sd", stdev(found) if found[1:] else 0))
        }
        for row, own in _figures(jobs, ["tags"], "f").items()
    }
    return pivot(["tags"], rows), "F in percent: the mean of the seeds, and their standard deviation."


def trees(jobs: list[Job], _: Path) -> tuple[Rows, str]:
    keys, rows = ["embeddings", "tags"], {}
    for measure in ("uas", "las"):
        for row, own in _figures(jobs, keys, measure).items():
            means = {lang: fmean(found) for lang, found in own.items()}
            rows[measure, *row] = means | {"mean": fmean(means.values())}
    return pivot(["measure", *keys], rows), "In percent."


REPORTS = {report.__name__: report for report in (names, trees)}


def _figures(jobs: list[Job], keys: list[str], measure: str) -> Figures:
    figures: Figures = defaultdict(lambda: defaultdict(list))
    for settings, scores in jobs:
        if found := [100 * own[measure] for own in scores.values() if measure in own]:
            row = tuple(str(settings[key]) for key in keys)
            figures[row][settings["lang"] or next(iter(scores))].append(fmean(found))
    return figures
