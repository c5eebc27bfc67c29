"""Scores over two settings, like figure 2 of Rama et al. (2017)."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from torchcog.core.numbering import number

PANELS_PER_ROW = 6


def draw_heat_maps(
    settings: Mapping[str, Sequence[str]], scores: Mapping[str, np.ndarray], measure: str, path: Path
) -> None:
    """One panel per entry of `scores`. Both mappings hold a value per job; jobs in one cell are averaged."""
    from matplotlib import rc_context  # slow to import, and only sweeps need it
    from matplotlib.figure import Figure

    (y_name, y_values), (x_name, x_values) = [
        *settings.items(),
        ("", [""] * len(next(iter(scores.values())))),
    ][:2]
    (y_labels, y), (x_labels, x) = number(y_values), number(x_values)
    n_columns = min(len(scores), PANELS_PER_ROW)
    n_rows = math.ceil(len(scores) / n_columns)
    with rc_context({"text.parse_math": False, "font.size": 8}):  # a $ in a file name is no formula
        figure = Figure(figsize=(3.8 * n_columns, 3.2 * n_rows))
        grid = figure.add_gridspec(n_rows, n_columns, wspace=0.45, hspace=0.45)
        for place, (title, f) in enumerate(scores.items()):
            totals, counts = np.zeros((2, len(y_labels), len(x_labels)))
            np.add.at(totals, (y, x), np.nan_to_num(f))
            np.add.at(counts, (y, x), ~np.isnan(f))
            means = totals / np.where(counts, counts, np.nan)
            axes = figure.add_subplot(grid[place], title=f"{title}: {measure}", xlabel=x_name, ylabel=y_name)
            figure.colorbar(axes.imshow(means, aspect="auto", origin="lower"))
            axes.set_xticks(range(len(x_labels)), x_labels, rotation=90 * (len(x_labels) > 6))
            axes.set_yticks(range(len(y_labels)), y_labels)
        figure.savefig(path, format="png", bbox_inches="tight")
