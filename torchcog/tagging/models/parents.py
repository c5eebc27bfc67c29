"""Parent languages, of which only the order of tags is known."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from torchcog.core.checkpoint import load_checkpoint
from torchcog.core.errors import UserError
from torchcog.data.registry import HERE, Source, members_of
from torchcog.tagging.data.bigrams import count_bigrams
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.data.tags import TAGS, UNTAGGED
from torchcog.tagging.io.datasets import language_of, read_corpus

SHIPPED = HERE / "weights" / "parents.safetensors"
FREE_LICENCE = re.compile(r"CC0|CC BY(-SA)? \d")
PAPER = ("en", "de", "fr", "it", "es", "ja", "cs", "ru", "ar", "sw")
# The licence of the Swahili corpus keeps it out of the package. Wolof is of the same family.
DEFAULT = (*PAPER[:-1], "wo")


class Parent(NamedTuple):
    name: str
    lang: str | None
    counts: Tensor  # [tag + 1, next tag + 1], with the sentence boundary last
    files: frozenset[Path] = frozenset()


@cache
def shipped_counts() -> dict[str, Tensor]:
    return load_checkpoint(SHIPPED)[0]


def free_sources() -> dict[str, list[Source]]:
    """By language, the files whose licences let weights be shipped."""
    files: dict[str, list[Source]] = defaultdict(list)
    for source in members_of("ud"):
        if FREE_LICENCE.match(source.licence):
            files[source.name.split("/")[1]].append(source)
    return files


def count_tag_bigrams(corpus: Corpus) -> Tensor:
    """Bigrams with an untagged token are left out."""
    n, gold = len(TAGS), corpus.gold()
    counts = count_bigrams(corpus.blocks(np.where(gold == UNTAGGED, n, gold)), n + 1).toarray()
    return torch.from_numpy(np.delete(np.delete(counts, n, 0), n, 1))


def read_parents(names: Sequence[str]) -> list[Parent]:
    """From shipped languages, sets of them, registry names and tagged files."""
    sets = {"default": DEFAULT, "all": sorted(shipped_counts()), "paper": [f"ud/{lang}" for lang in PAPER]}
    parents: dict[str, Parent] = {}
    for name in dict.fromkeys(member for given in names for member in sets.get(given, [given])):
        parent = _read_parent(name)
        key = name if parent.name in parents else parent.name
        parents[key] = parent._replace(name=key)
    return list(parents.values())


def unrelated_to(corpus: Corpus, lang: str | None, parents: list[Parent]) -> list[Parent]:
    """The parents that would show none of the text's own tags."""
    files = files_of_corpus(corpus)
    kept = [
        parent
        for parent in parents
        if not parent.files & files and not (lang and parent.lang and iso_code(lang) == iso_code(parent.lang))
    ]
    if not kept:
        raise UserError(
            f"{parents[0].name}: is the text's own language, whose tags are not used; name another parent, "
            "or model=cipher parent=own for an upper bound"
        )
    return kept


def _read_parent(name: str) -> Parent:
    for lang, counts in shipped_counts().items():
        if iso_code(name) == iso_code(lang):
            return Parent(lang, lang, counts)
    check_parent(name)
    return _public_parent(name) if members_of(name) else _counted_parent(name)


def check_parent(name: str) -> None:
    if name not in shipped_counts() and not members_of(name) and not Path(name).expanduser().exists():
        choices = ", ".join(sorted(shipped_counts()))
        raise UserError(f"{name}: no such parent; give a tagged file, ud/LANG, default, all, or {choices}")


def _counted_parent(name: str) -> Parent:
    corpus = read_corpus(name)
    langs = set(map(language_of, corpus.documents))
    own_lang = langs.pop() if len(langs) == 1 else None
    return Parent(Path(name).name, own_lang, count_tag_bigrams(corpus), files_of_corpus(corpus))


_public_parent = cache(_counted_parent)  # unlike a user's file, it does not change


def files_of_corpus(corpus: Corpus) -> frozenset[Path]:
    return frozenset(document.path.resolve() for document in corpus.documents)
