"""Which tags are taken for which, as a table and a picture of the counts `[gold tag, given tag]`."""

from pathlib import Path

import numpy as np

from torchcog.report.tables import Rows
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.metrics import TagScore, per_tag


def tag_rows(confusion: np.ndarray) -> Rows:
    """A table of each tag's precision, recall, F and number of gold tokens."""
    rows = [["tag", *TagScore._fields]]
    for tag, (precision, recall, f, n_tokens) in per_tag(confusion).items():
        rows.append([tag, f"{precision:.4f}", f"{recall:.4f}", f"{f:.4f}", str(n_tokens)])
    return rows


def draw_confusion(confusion: np.ndarray, path: Path) -> None:
    """Save a PNG with a row for each gold tag, which shows the percentage of its tokens given each tag."""
    from matplotlib.figure import Figure  # slow to import

    totals = confusion.sum(1)
    shares = 100 * confusion[totals > 0] / totals[totals > 0, None]  # in percent
    figure = Figure(figsize=(8, 7))
    figure.subplots_adjust(left=0.2, bottom=0.13, right=0.97, top=0.94)
    axes = figure.add_subplot()
    axes.set(title="% of each gold tag's tokens", xlabel="given tag", ylabel="gold tag (tokens)")
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    axes.set_xticks(range(len(TAGS)), TAGS, rotation=90)
    axes.set_yticks(range(len(shares)), [f"{tag} ({n:,})" for tag, n in zip(TAGS, totals, strict=True) if n])
    for row, column in np.argwhere(shares >= 1):
        colour = "white" if shares[row, column] > 55 else "black"
        axes.text(column, row, f"{shares[row, column]:.0f}", color=colour, size=8, ha="center", va="center")
    figure.savefig(path, format="png")
