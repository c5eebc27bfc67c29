"""Which networks a text is tagged with: shipped ones, or new ones from tagged text."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from torchcog.core.checkpoint import load_checkpoint, save_checkpoint
from torchcog.core.errors import UserError
from torchcog.data.registry import HERE, members_of
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import family_of, iso_code
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.io.datasets import only_language, public_corpus, read_corpus
from torchcog.tagging.models.parents import check_parent, files_of_corpus, free_sources, shipped_counts
from torchcog.tagging.models.transfer.ensemble import Ensemble
from torchcog.tagging.models.transfer.lexicon import DEFAULT_CLUSTERING, Clustering
from torchcog.tagging.models.transfer.network import Member, from_tensors, to_tensors
from torchcog.tagging.models.transfer.training import (
    ORDINARY_TEXTS,
    SHORT_TEXTS,
    Lesson,
    Scheme,
    fit_members,
    lessons_of,
)

SHIPPED = HERE / "weights" / "transfer.safetensors"
SHIPPED_SHORT = HERE / "weights" / "transfer_short.safetensors"
N_FOLDS, STEPS = 6, 1000


def load_members(path: Path = SHIPPED) -> list[Member]:
    """From one of the shipped files."""
    tensors, facts = load_checkpoint(path)
    return from_tensors(tensors, facts["members"])


def shipped_ensemble() -> Ensemble:
    return Ensemble(load_members(SHIPPED), load_members(SHIPPED_SHORT))


class Training(NamedTuple):
    """All that new networks depend on."""

    parents: tuple[str, ...]
    n_members: int
    steps: int
    without: tuple[str, ...]
    seed: int
    clustering: Clustering


def fit_ensemble(training: Training) -> Ensemble:
    """New networks, each of which learns from all the parents."""
    are_public = all(name in shipped_counts() for name in training.parents)
    return _public_ensemble(training) if are_public else _new_ensemble(training)


def _new_ensemble(training: Training) -> Ensemble:
    names, n_members, steps, without, seed, clustering = training

    def fit(scheme: Scheme) -> list[Member]:
        lessons = lessons_for(names, seed, "variants" not in without, scheme, clustering)
        if scheme is SHORT_TEXTS and not any(lessons.values()):  # no excerpt met a tagged sentence
            return []
        members = fit_members(lessons, [list(names)] * n_members, steps, without, seed, scheme)
        return [member._replace(parents=list(map(language_of_parent, names))) for member in members]

    return Ensemble(fit(ORDINARY_TEXTS), fit(SHORT_TEXTS), clustering)


_public_ensemble = lru_cache(16)(_new_ensemble)  # the languages of a family share theirs


def parent_names(given: Sequence[str]) -> list[str]:
    """Shipped languages by their codes, and anything else as it was given."""
    shipped = {iso_code(lang): lang for lang in sorted(shipped_counts())}
    names = (x for name in given for x in (shipped.values() if name in ("default", "all") else [name]))
    return list(dict.fromkeys(shipped.get(iso_code(name), name) for name in names))


def read_parent(name: str) -> Corpus:
    """For a shipped language, its files under free licences."""
    check_parent(name)
    return _public_parent(name) if name in shipped_counts() or members_of(name) else read_corpus(name)


def language_of_parent(name: str) -> str:
    if name in shipped_counts():
        return name
    return only_language(read_parent(name)) or name


def unseen_parents(given: Sequence[str], corpus: Corpus, lang: str | None, unseen: str) -> list[str]:
    """Those that would show none of the text's own tags, nor with `unseen=family` its relatives'."""
    if unseen == "family" and not (lang and family_of(lang)):
        raise UserError(
            f"unseen=family: the family of lang={lang or ''} is not known; list the parents instead"
        )

    def is_own(name: str) -> bool:
        other = language_of_parent(name)
        is_kin = lang and (
            iso_code(other) == iso_code(lang) or (unseen == "family" and family_of(other) == family_of(lang))
        )
        return bool(is_kin or files_of_corpus(read_parent(name)) & files_of_corpus(corpus))

    names = [name for name in parent_names(given) if not is_own(name)]
    if not names:
        raise UserError(
            f"parents=[{','.join(given)}]: is the text's own language, whose tags are not used; name another"
        )
    for name in names:
        read_parent(name).gold()
    return names


def lessons_for(
    names: Sequence[str],
    seed: int,
    with_variants: bool = True,
    scheme: Scheme = ORDINARY_TEXTS,
    clustering: Clustering = DEFAULT_CLUSTERING,
) -> dict[str, list[Lesson]]:
    return {
        name: _public_lessons(name, seed, with_variants, scheme, clustering)
        if name in shipped_counts()
        else lessons_of(Path(name).name, read_parent(name), seed, with_variants, scheme, clustering)
        for name in names
    }


@cache
def _public_parent(name: str) -> Corpus:
    return (
        public_corpus(name)
        if members_of(name)
        else Corpus.join([read_corpus(x.name) for x in free_sources()[name]])
    )


@lru_cache(64)  # all parents at both sizes, but not at every setting of a sweep
def _public_lessons(
    lang: str, seed: int, with_variants: bool, scheme: Scheme, clustering: Clustering
) -> list[Lesson]:
    return lessons_of(lang, read_parent(lang), seed, with_variants, scheme, clustering)


def folds(names: Sequence[str], n_folds: int) -> list[list[str]]:
    """Lists of parents, of which one lacks each."""
    return [[name for index, name in enumerate(names) if index % n_folds != fold] for fold in range(n_folds)]


def refit(path: Path, scheme: Scheme, fold_counts: Sequence[int]) -> None:
    """Each parent is left out of one member for each count, so that it too can be tagged as unseen."""
    names = parent_names(["default"])
    member_parents = [fold for n_folds in fold_counts for fold in folds(names, n_folds)]
    members = fit_members(lessons_for(names, 0, scheme=scheme), member_parents, STEPS, (), 0, scheme)
    credits = {x.name: f"{x.credit}; {x.licence}" for lang in names for x in free_sources()[lang]}
    facts = {"tags": TAGS, "members": [member.parents for member in members], "sources": credits}
    save_checkpoint(path, to_tensors(members), facts)


if __name__ == "__main__":
    refit(SHIPPED, ORDINARY_TEXTS, [N_FOLDS, N_FOLDS + 1])
    refit(SHIPPED_SHORT, SHORT_TEXTS, [N_FOLDS])
