"""Which networks a text is tagged with: shipped ones, or new ones from tagged text."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from torchcog.core.checkpoint import load_checkpoint, save_checkpoint
from torchcog.core.errors import UserError
from torchcog.data.registry import HERE, members_of
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import only_language, public_corpus, read_corpus
from torchcog.tagging.grounders.parents import check_parent, free_sources, shipped_counts
from torchcog.tagging.languages import iso_code
from torchcog.tagging.tags import TAGS
from torchcog.tagging.transfer.network import Member, from_tensors, to_tensors
from torchcog.tagging.transfer.training import Lesson, fit_members, lessons_of

SHIPPED = HERE / "weights" / "transfer.safetensors"
N_FOLDS, STEPS = 6, 1000


def load_members(path: str | Path = SHIPPED) -> list[Member]:
    tensors, facts = load_checkpoint(path)
    if not facts.get("members"):
        raise UserError(f"{path}: holds no networks; give a run of train.py model=transfer parents=[...]")
    return from_tensors(tensors, facts["members"])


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


def lessons_for(names: Sequence[str], seed: int, with_variants: bool = True) -> dict[str, list[Lesson]]:
    return {
        name: _public_lessons(name, seed, with_variants)
        if name in shipped_counts()
        else lessons_of(Path(name).name, read_parent(name), seed, with_variants)
        for name in names
    }


@cache
def _public_parent(name: str) -> Corpus:
    return (
        public_corpus(name)
        if members_of(name)
        else Corpus.join([read_corpus(x.name) for x in free_sources()[name]])
    )


@cache
def _public_lessons(lang: str, seed: int, with_variants: bool) -> list[Lesson]:
    return lessons_of(lang, read_parent(lang), seed, with_variants)


def folds(names: Sequence[str], n_folds: int) -> list[list[str]]:
    """Lists of parents, of which one lacks each."""
    return [[name for index, name in enumerate(names) if index % n_folds != fold] for fold in range(n_folds)]


def refit() -> None:
    """Each parent is left out of two members, so that it too can be tagged as an unseen language."""
    names = parent_names(["default"])
    members = fit_members(
        lessons_for(names, 0), folds(names, N_FOLDS) + folds(names, N_FOLDS + 1), STEPS, (), 0
    )
    credits = {x.name: f"{x.credit}; {x.licence}" for lang in names for x in free_sources()[lang]}
    facts = {"tags": TAGS, "members": [member.parents for member in members], "sources": credits}
    save_checkpoint(SHIPPED, to_tensors(members), facts)


if __name__ == "__main__":
    refit()
