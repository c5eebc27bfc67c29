"""Fitting new networks on named parents.

To renew the shipped networks: python -m torchcog.tagging.models.transfer.parents
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from torchcog.core.checkpoint import save_checkpoint
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.models.parents import language_of_parent, parent_corpus, shipped_counts, source_credits
from torchcog.tagging.models.transfer.ensemble import SHIPPED_ORDINARY, SHIPPED_SHORT, Ensemble, Members
from torchcog.tagging.models.transfer.text_statistics import DEFAULT_CLUSTERING, ClusteringSettings
from torchcog.tagging.models.transfer.training import (
    ORDINARY_TEXTS,
    SHORT_TEXTS,
    Recipe,
    TrainingText,
    fit_members,
    training_texts,
)

# Room for all shipped parents at both sizes, but not at every setting of a sweep.
_cached_training_texts = lru_cache(64)(training_texts)


def fit_ensemble(
    names: Sequence[str],
    n_members: int,
    steps: int,
    without: tuple[str, ...],
    seed: int,
    clustering: ClusteringSettings,
) -> Ensemble:
    """New networks, each of which learns from all the named parents. `Transfer` explains the settings."""

    def fit(recipe: Recipe, may_be_empty: bool) -> Members:
        texts = texts_of_parents(names, recipe, clustering, seed)
        if may_be_empty and not any(texts.values()):  # no excerpt met a tagged sentence
            return Members()
        members = fit_members(texts, [list(names)] * n_members, recipe, steps, seed)
        return Members(members, [list(map(language_of_parent, names))] * n_members)

    ordinary = fit(ORDINARY_TEXTS.ablated(without), may_be_empty=False)
    return Ensemble(ordinary, fit(SHORT_TEXTS.ablated(without), may_be_empty=True), clustering)


# For shipped parents, whose texts do not change. With unseen=family, the languages of a family share theirs.
cached_ensemble = lru_cache(16)(fit_ensemble)


def texts_of_parents(
    names: Sequence[str], recipe: Recipe, clustering: ClusteringSettings = DEFAULT_CLUSTERING, seed: int = 0
) -> dict[str, list[TrainingText]]:
    """The training texts of each parent. Those of shipped languages do not change, so they are cached."""
    texts = {}
    for name in names:
        make_texts = _cached_training_texts if name in shipped_counts() else training_texts
        texts[name] = make_texts(Path(name).name, parent_corpus(name), recipe.variants, clustering, seed)
    return texts


def parent_folds(names: Sequence[str], n_folds: int) -> list[list[str]]:
    """`n_folds` lists of the names. Each name is missing from exactly one."""
    return [[name for index, name in enumerate(names) if index % n_folds != fold] for fold in range(n_folds)]


def refit_shipped_networks(path: Path, recipe: Recipe, fold_counts: Sequence[int]) -> None:
    """Fit networks on the shipped parents and write them to `path`.

    For each of `fold_counts` there are that many members, of which one lacks each parent. So a parent's
    language too can be tagged by networks that have not seen it.
    """
    names = sorted(shipped_counts())
    folds = [fold for n_folds in fold_counts for fold in parent_folds(names, n_folds)]
    members = fit_members(texts_of_parents(names, recipe), folds, recipe)
    header = {"tags": TAGS, "members": members.parents, "sources": source_credits(names)}
    save_checkpoint(path, members.state_dict(prefix="network."), header)


if __name__ == "__main__":
    refit_shipped_networks(SHIPPED_ORDINARY, ORDINARY_TEXTS, fold_counts=[6, 7])
    refit_shipped_networks(SHIPPED_SHORT, SHORT_TEXTS, fold_counts=[6])
