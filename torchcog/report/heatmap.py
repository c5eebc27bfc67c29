"""The scores of a sweep over two settings, like figure 2 of Rama et al. (2017)."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from torchcog.core.numbering import number

PANELS_PER_ROW = 6


def draw_heat_maps(
    settings: Mapping[str, Sequence[str]], scores: Mapping[str, np.ndarray], measure: str, path: Path
) -> None:
    """Save a PNG with a heat map for each dataset. The scores of jobs that share a cell are averaged.

    Args:
        settings: For each swept setting, its value in each job. The first gives the rows, and any second
            the columns.
        scores: For each dataset, an array `[job]` of scores, with NaN where a job has none.
        measure: The name of the score, for the titles.
        path: The file to write.
    """
    from matplotlib import rc_context  # slow to import, and only sweeps need it
    from matplotlib.figure import Figure

    y_name, x_name, *_ = [*settings, ""]
    y_labels, y = number(settings[y_name])
    x_labels, x = number(settings.get(x_name, [""] * len(y)))
    n_columns = min(len(scores), PANELS_PER_ROW)
    n_rows = math.ceil(len(scores) / n_columns)
    with rc_context({"text.parse_math": False, "font.size": 8}):  # a $ in a file name is no formula
        figure = Figure(figsize=(3.8 * n_columns, 3.2 * n_rows))
        grid = figure.add_gridspec(n_rows, n_columns, wspace=0.45, hspace=0.45)
        for panel, (title, job_scores) in enumerate(scores.items()):
            totals, counts = np.zeros((2, len(y_labels), len(x_labels)))
            np.add.at(totals, (y, x), np.nan_to_num(job_scores))
            np.add.at(counts, (y, x), ~np.isnan(job_scores))
            means = totals / np.where(counts, counts, np.nan)
            axes = figure.add_subplot(grid[panel], title=f"{title}: {measure}", xlabel=x_name, ylabel=y_name)
            figure.colorbar(axes.imshow(means, aspect="auto", origin="lower"))
            axes.set_xticks(range(len(x_labels)), x_labels, rotation=90 if len(x_labels) > 6 else 0)
            axes.set_yticks(range(len(y_labels)), y_labels)
        figure.savefig(path, format="png", bbox_inches="tight")
