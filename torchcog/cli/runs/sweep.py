"""A sweep's table, heat map and summary."""

from collections.abc import Container
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from torchcog.cli.runs.folder import SWEEP_PLOT, SWEEP_TABLE
from torchcog.report.heatmap import draw_heat_maps
from torchcog.report.tables import write_rows

if TYPE_CHECKING:
    from torchcog.cli.runs.results import Result

ALWAYS_LISTED = ("m", "alpha", "clusterer", "seed")
# Jobs are compared by the first of these measures that they have. The values are for people to read.
MAIN_MEASURES = {"f": "F", "accuracy": "accuracy", "many_to_one": "many-to-one", "las": "LAS"}


def main_measure(measures: Container[str]) -> str:
    return next((measure for measure in MAIN_MEASURES if measure in measures), "")


def summarise_sweep(results: "list[Result]", folder: Path) -> str:
    """Write the table and, if anything was scored, the heat map. Returns the lines to print.

    Each column, of a setting's values or of figures, has an item for each job.
    """
    keys = dict.fromkeys(key for result in results for key in result.values)
    values = {key: [str(result.values.get(key, "")) for result in results] for key in keys}
    swept = [key for key in keys if len(set(values[key])) > 1]
    settings = {key: values[key] for key in (*ALWAYS_LISTED, *swept) if key in keys}

    means = [result.means for result in results]
    measures = dict.fromkeys(measure for job_means in means for measure in job_means)
    figures = {
        measure: np.array([job_means.get(measure, np.nan) for job_means in means]) for measure in measures
    }
    measure = main_measure(measures)
    by_dataset = {
        name: np.array([result.scores.get(name, {}).get(measure, np.nan) for result in results])
        for name in dict.fromkeys(name for result in results for name in result.scores)
    }
    figures |= {f"{measure}_{name}": column for name, column in by_dataset.items()}
    columns = {"job": list(map(str, range(len(results)))), **settings}
    columns |= {title: ["" if np.isnan(x) else str(x) for x in column] for title, column in figures.items()}
    write_rows([list(columns), *map(list, zip(*columns.values(), strict=True))], folder / SWEEP_TABLE)
    if not by_dataset:
        return ""

    mean = figures[measure]
    label = MAIN_MEASURES[measure]
    axes = sorted(settings, key=lambda key: (key not in swept, key == "seed"))[:2]
    panels = {"mean": mean, **by_dataset} if len(by_dataset) > 1 else by_dataset
    draw_heat_maps({key: settings[key] for key in axes}, panels, label, folder / SWEEP_PLOT)

    best = int(np.nanargmax(mean))
    best_settings = " ".join(f"{key}={column[best]}" for key, column in settings.items() if column[best])
    summary = f"best job, chosen on the test labels: {best} ({best_settings}), mean {label} {mean[best]:.4f}"
    if len(by_dataset) > 1:
        oracle = np.mean([np.nanmax(column) for column in by_dataset.values() if not np.isnan(column).all()])
        summary += f"\nbest job per dataset, chosen on the test labels: mean {label} {oracle:.4f}"
    return summary
