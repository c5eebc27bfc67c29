"""The name tagging result and tables 4 and 5 of Cardenas et al. (2019), for any runs."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from torchcog.report.tables import Cells, Rows, pivot

# A job's settings, and for each file that it scored the value of each measure.
SettingsAndScores = tuple[Mapping[str, Any], Mapping[str, Mapping[str, float]]]


def name_scores_table(jobs: list[SettingsAndScores], _figure: Path) -> tuple[Rows, str]:
    """The name tagger's F in each language, with a row for each source of tags."""
    cells: Cells = defaultdict(dict)
    for row, by_language in _percentages(jobs, ["tags"], "f").items():
        for lang, scores in by_language.items():
            cells[row] |= {f"{lang}": fmean(scores), f"{lang}_sd": stdev(scores) if len(scores) > 1 else 0}
    return pivot(["tags"], cells), "F in percent: the mean of the seeds, and their standard deviation."


def attachment_table(jobs: list[SettingsAndScores], _figure: Path) -> tuple[Rows, str]:
    """Tables 4 and 5: the parser's UAS and LAS in each language, by its embeddings and source of tags."""
    keys = ["embeddings", "tags"]
    cells: Cells = {}
    for measure in ("uas", "las"):
        for row, by_language in _percentages(jobs, keys, measure).items():
            means = {lang: fmean(scores) for lang, scores in by_language.items()}
            cells[measure, *row] = means | {"mean": fmean(means.values())}
    return pivot(["measure", *keys], cells), "In percent."


REPORTS = {"names": name_scores_table, "trees": attachment_table}


def _percentages(jobs: list[SettingsAndScores], keys: list[str], measure: str) -> Cells:
    """Lists of each job's mean score over its files, by its values of the settings `keys` and by language."""
    cells: Cells = defaultdict(lambda: defaultdict(list))
    for settings, scores_by_file in jobs:
        percentages = [100 * scores[measure] for scores in scores_by_file.values() if measure in scores]
        if percentages:
            row = tuple(str(settings[key]) for key in keys)
            cells[row][settings["lang"] or next(iter(scores_by_file))].append(fmean(percentages))
    return cells
