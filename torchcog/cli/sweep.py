"""A sweep's table, heat map and summary."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from torchcog.cli.config import GIVEN, Settings
from torchcog.cli.run_folder import SWEEP_PLOT, SWEEP_TABLE
from torchcog.report.heatmap import draw_heat_maps
from torchcog.report.tables import write_rows

ALWAYS_LISTED = ("m", "alpha", "clusterer", "seed")
# Jobs are compared by the first of these that they have.
HEADLINES = {"f": "F", "accuracy": "accuracy", "many_to_one": "many-to-one", "las": "LAS"}


def summarise_sweep(
    jobs: Sequence[Settings],
    means: Sequence[dict[str, float]],
    results: Sequence[dict[str, dict[str, float]]],
    folder: Path,
) -> str:
    """Write the table and, if anything was scored, the heat map. Returns the lines to print."""
    keys = dict.fromkeys(key for job in jobs for key in job if key != GIVEN)
    values = {key: [str(job.get(key, "")) for job in jobs] for key in keys}
    swept = [key for key in keys if len(set(values[key])) > 1]
    settings = {key: values[key] for key in (*ALWAYS_LISTED, *swept) if key in keys}

    figures = {key: np.array([mean.get(key, np.nan) for mean in means]) for own in means for key in own}
    headline = next((key for key in HEADLINES if key in figures), "")
    names = dict.fromkeys(name for scores in results for name in scores)
    by_dataset = {name: np.array([x.get(name, {}).get(headline, np.nan) for x in results]) for name in names}
    figures |= {f"{headline}_{name}": column for name, column in by_dataset.items()}
    columns = {"job": [str(job) for job in range(len(jobs))], **settings}
    columns |= {title: ["" if np.isnan(x) else str(x) for x in column] for title, column in figures.items()}
    write_rows([list(columns), *map(list, zip(*columns.values(), strict=True))], folder / SWEEP_TABLE)
    if not names:
        return ""

    mean, measure = figures[headline], HEADLINES[headline]
    axes = sorted(settings, key=lambda key: (key not in swept, key == "seed"))[:2]
    panels = {"mean": mean, **by_dataset} if len(names) > 1 else by_dataset
    draw_heat_maps({key: settings[key] for key in axes}, panels, measure, folder / SWEEP_PLOT)

    best = int(np.nanargmax(mean))
    best_settings = " ".join(f"{key}={column[best]}" for key, column in settings.items() if column[best])
    lines = [
        f"best job, chosen on the test labels: {best} ({best_settings}), mean {measure} {mean[best]:.4f}"
    ]
    if len(names) > 1:
        oracle = np.mean([np.nanmax(column) for column in by_dataset.values() if not np.isnan(column).all()])
        lines.append(f"best job per dataset, chosen on the test labels: mean {measure} {oracle:.4f}")
    return "\n".join(lines)
