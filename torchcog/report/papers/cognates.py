"""Tables 2 to 5 and figure 3 of Rama et al. (2017), for any runs and data."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from torchcog.cognates.data.names import number_names
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.base import CognateModel
from torchcog.report.tables import Cells, Rows, pivot

CHOICE_NOTE = "Where a model has several jobs, this is the best for each dataset, chosen on the test labels."


class DatasetScore(NamedTuple):
    """The result of one job's model on one dataset."""

    dataset: str  # its name
    wordlist: WordList
    model: CognateModel
    f: float  # B-cubed


def dataset_sizes_table(jobs: list[DatasetScore], _figure: Path) -> tuple[Rows, str]:
    """Table 2: the size of each dataset and of its experts' cognate sets."""
    rows = [["dataset", "concepts", "doculects", "sets_per_concept", "words_per_set"]]
    for name, wordlist in {job.dataset: job.wordlist for job in jobs}.items():
        is_coded = wordlist.gold().main_sets >= 0
        concepts = np.unique(wordlist.concept_ids[is_coded], return_inverse=True)[1]
        n_words = np.bincount(concepts)  # [concept]
        n_sets = np.bincount(np.unique([concepts, wordlist.gold().main_sets[is_coded]], axis=1)[0])
        counts = len(n_words), number_names(wordlist.doculects).max() + 1
        rows.append([name, *map(str, counts), f"{n_sets.mean():.4f}", f"{(n_words / n_sets).mean():.4f}"])
    return rows, ""


def word_lengths_figure(jobs: list[DatasetScore], figure_path: Path) -> tuple[Rows, str]:
    """Figure 3: for each dataset, a box plot of how much the words for a concept differ in length."""
    from matplotlib import rc_context  # slow to import
    from matplotlib.figure import Figure

    wordlists = {job.dataset: job.wordlist for job in jobs}
    differences = list(map(_length_differences, wordlists.values()))
    with rc_context({"text.parse_math": False}):  # a $ in a file name is no formula
        figure = Figure(figsize=(2 + len(wordlists) / 2, 4))
        axes = figure.add_subplot(ylabel="mean difference in word length, per concept")
        axes.boxplot(differences)
        axes.set_xticks(range(1, len(wordlists) + 1), list(wordlists), rotation=90)
        figure.savefig(figure_path, format="png", bbox_inches="tight")
    rows = [["dataset", "mean_difference", "median_difference"]]
    for name, by_concept in zip(wordlists, differences, strict=True):
        rows.append([name, f"{np.mean(by_concept):.2f}", f"{np.median(by_concept):.2f}"])
    return rows, ""


def model_scores_table(jobs: list[DatasetScore], _figure: Path) -> tuple[Rows, str]:
    """Table 3: the F of each model on each dataset, and its mean."""
    best = _best_jobs(jobs, by_source=False)
    cells: Cells = defaultdict(dict)
    for (row, model_name), job in best.items():
        cells[row][model_name] = job.f
    rows = pivot(["dataset"], cells, ".4f")
    means = [np.mean([job.f for job in best.values() if job.model.name == name]) for name in rows[0][1:]]
    return [*rows, ["mean", *(f"{mean:.4f}" for mean in means)]], CHOICE_NOTE


def best_settings_table(jobs: list[DatasetScore], _figure: Path, by_source: bool = False) -> tuple[Rows, str]:
    """Table 4: each model's best batch size m and step decay alpha on each dataset, with its F.

    With `by_source` it is table 5, which has a row for each source of training pairs too.
    """
    cells: Cells = defaultdict(dict)
    for (row, model_name), job in _best_jobs(jobs, by_source).items():
        settings = job.model.settings
        cells[row] |= {f"{model_name}_{key}": settings[key] for key in settings if key in ("m", "alpha")}
        cells[row][f"{model_name}_f"] = f"{job.f:.4f}"
    return pivot(["dataset", "trained_on"] if by_source else ["dataset"], cells, ""), CHOICE_NOTE


REPORTS: dict[str, Callable[[list[DatasetScore], Path], tuple[Rows, str]]] = {
    "sizes": dataset_sizes_table,
    "lengths": word_lengths_figure,
    "models": model_scores_table,
    "settings": best_settings_table,
    "sources": partial(best_settings_table, by_source=True),
}


def _length_differences(wordlist: WordList) -> list[float]:
    """For each concept with several words, the mean difference in length between two of them."""
    groups = wordlist.groups()
    lengths = wordlist.forms.lengths.numpy()[wordlist.form_ids]
    differences = []
    for group in np.unique(groups[groups >= 0]):
        ascending = np.sort(lengths[groups == group])
        n = len(ascending)
        if n > 1:  # over all pairs, the k-th length is added k times and subtracted n - 1 - k times
            differences.append(float(ascending @ (2 * np.arange(n) - n + 1)) / (n * (n - 1) / 2))
    return differences or [0.0]


def _best_jobs(jobs: list[DatasetScore], by_source: bool) -> dict[tuple[tuple[str, ...], str], DatasetScore]:
    """The job with the highest F, or the first of a tie, by a table's row and the model's name.

    A row is named by its dataset and, with `by_source`, by what the model was trained on.
    """
    best: dict[tuple[tuple[str, ...], str], DatasetScore] = {}
    for job in jobs:
        row = (job.dataset, job.model.trained_on) if by_source else (job.dataset,)
        if job.f > best.setdefault((row, job.model.name), job).f:
            best[row, job.model.name] = job
    return best
