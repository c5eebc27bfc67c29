"""Tables 2 to 5 and figure 3 of Rama et al. (2017), for any runs and data."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from torchcog.cognates.data.names import number_names
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.base import CognateModel
from torchcog.report.tables import Rows

CHOSEN = "Where a model has several jobs, this is the best for each dataset, chosen on the test labels."


class Scored(NamedTuple):
    dataset: str
    wordlist: WordList
    model: CognateModel
    f: float


def sizes(scored: list[Scored], _: Path) -> tuple[Rows, str]:
    """Table 2."""
    rows = [["dataset", "concepts", "doculects", "sets_per_concept", "words_per_set"]]
    for name, wordlist in {x.dataset: x.wordlist for x in scored}.items():
        coded = wordlist.gold().main_sets >= 0
        concepts = np.unique(wordlist.concept_ids[coded], return_inverse=True)[1]
        n_words = np.bincount(concepts)
        n_sets = np.bincount(np.unique([concepts, wordlist.gold().main_sets[coded]], axis=1)[0])
        counts = len(n_words), number_names(wordlist.doculects).max() + 1
        rows.append([name, *map(str, counts), f"{n_sets.mean():.4f}", f"{(n_words / n_sets).mean():.4f}"])
    return rows, ""


def lengths(scored: list[Scored], plot: Path) -> tuple[Rows, str]:
    """Figure 3: per concept, the mean difference in length between its words."""
    from matplotlib import rc_context  # slow to import
    from matplotlib.figure import Figure

    found = {
        name: _length_differences(words) for name, words in {x.dataset: x.wordlist for x in scored}.items()
    }
    with rc_context({"text.parse_math": False}):  # a $ in a file name is no formula
        axes = Figure(figsize=(2 + len(found) / 2, 4)).add_subplot(
            ylabel="mean difference in word length, per concept"
        )
        axes.boxplot(list(found.values()))
        axes.set_xticks(range(1, len(found) + 1), list(found), rotation=90)
        axes.figure.savefig(plot, format="png", bbox_inches="tight")  # type: ignore[union-attr]
    rows = [[name, f"{np.mean(x):.2f}", f"{np.median(x):.2f}"] for name, x in found.items()]
    return [["dataset", "mean_difference", "median_difference"], *rows], ""


def models(scored: list[Scored], _: Path) -> tuple[Rows, str]:
    """Table 3: the F of each model on each dataset."""
    rows = _best_jobs(scored, ["dataset"], lambda x: (x.dataset,), lambda x: {x.model.name: f"{x.f:.4f}"})
    best = _best(scored, lambda x: x.dataset).values()
    means = [np.mean([x.f for x in best if x.model.name == name]) for name in rows[0][1:]]
    return [*rows, ["mean", *(f"{mean:.4f}" for mean in means)]], CHOSEN


def settings(scored: list[Scored], _: Path) -> tuple[Rows, str]:
    """Table 4: the best m and alpha of each model on each dataset."""
    return _best_jobs(scored, ["dataset"], lambda x: (x.dataset,), _steps_and_f), CHOSEN


def sources(scored: list[Scored], _: Path) -> tuple[Rows, str]:
    """Table 5: the same, for each source of training pairs."""
    titles = ["dataset", "trained_on"]
    return _best_jobs(scored, titles, lambda x: (x.dataset, x.model.trained_on), _steps_and_f), CHOSEN


REPORTS = {report.__name__: report for report in (sizes, lengths, models, settings, sources)}


def _length_differences(wordlist: WordList) -> list[float]:
    groups, found = wordlist.groups(), []
    lengths = wordlist.forms.lengths.numpy()[wordlist.form_ids]
    for group in np.unique(groups[groups >= 0]):
        ascending = np.sort(lengths[groups == group])
        if (n := len(ascending)) > 1:  # the k-th is subtracted from n - 1 - k others, and k are from it
            found.append(float(ascending @ (2 * np.arange(n) - n + 1)) / (n * (n - 1) / 2))
    return found or [0.0]


def _steps_and_f(x: Scored) -> dict[str, str]:
    steps = {
        f"{x.model.name}_{key}": str(value)
        for key, value in x.model.settings.items()
        if key in ("m", "alpha")
    }
    return steps | {f"{x.model.name}_f": f"{x.f:.4f}"}


def _best(scored: list[Scored], row_of: Callable[[Scored], Hashable]) -> dict[tuple, Scored]:
    """The best job of each model in each row; on a tie, the first."""
    best: dict[tuple, Scored] = {}
    for x in scored:
        if x.f > best.setdefault((row_of(x), x.model.name), x).f:
            best[row_of(x), x.model.name] = x
    return best


def _best_jobs(
    scored: list[Scored],
    row_titles: list[str],
    row_of: Callable[[Scored], tuple[str, ...]],
    cells_of: Callable[[Scored], dict[str, str]],
) -> Rows:
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for x in _best(scored, row_of).values():
        rows.setdefault(row_of(x), {}).update(cells_of(x))
    titles = list(dict.fromkeys(title for cells in rows.values() for title in cells))
    return [
        row_titles + titles,
        *([*row, *(cells.get(title, "") for title in titles)] for row, cells in rows.items()),
    ]
