"""The parents of a cipher, of which it knows only how often each tag follows each other."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from torchcog.core.errors import UserError
from torchcog.data.registry import registry_files
from torchcog.tagging.data.bigrams import count_bigrams
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import same_language
from torchcog.tagging.data.tags import TAGS, UNTAGGED
from torchcog.tagging.io.datasets import only_language, read_corpus
from torchcog.tagging.models.parents import check_parent, files_of_corpus, parent_name, shipped_counts

PAPER = ("en", "de", "fr", "it", "es", "ja", "cs", "ru", "ar", "sw")
# The licence of the Swahili corpus keeps it out of the package. Wolof is of the same family.
DEFAULT = (*PAPER[:-1], "wo")


class ParentCounts(NamedTuple):
    """The order of tags in one parent."""

    name: str
    lang: str | None  # the code of its language, if that is known
    counts: Tensor  # [tag + 1, next tag + 1] bigram counts, with the sentence boundary last
    files: frozenset[Path] = frozenset()  # that they were counted in, unless they are shipped


def count_tag_bigrams(corpus: Corpus) -> Tensor:
    """Count the bigrams [tag + 1, next tag + 1] of gold tags. Those with an untagged token are left out."""
    gold = corpus.gold()
    no_tag = len(TAGS)
    counts = count_bigrams(corpus.blocks(np.where(gold == UNTAGGED, no_tag, gold)), no_tag + 1).toarray()
    return torch.from_numpy(np.delete(np.delete(counts, no_tag, 0), no_tag, 1))


def read_parent_counts(names: Sequence[str]) -> list[ParentCounts]:
    """The parents that `names` stand for: shipped languages, sets of them, registry names and tagged files.

    A file is named without its folder, unless an earlier parent has that name.
    """
    sets = {"default": DEFAULT, "all": sorted(shipped_counts()), "paper": [f"ud/{lang}" for lang in PAPER]}
    parents: dict[str, ParentCounts] = {}
    for name in dict.fromkeys(member for given in names for member in sets.get(given, [given])):
        parent = _read_parent(parent_name(name))
        key = name if parent.name in parents else parent.name
        parents[key] = parent._replace(name=key)
    return list(parents.values())


def other_languages(parents: list[ParentCounts], corpus: Corpus, lang: str | None) -> list[ParentCounts]:
    """The parents that are not of the language `lang` and share no file with `corpus`. There must be one."""
    files = files_of_corpus(corpus)
    kept = [parent for parent in parents if not (same_language(parent.lang, lang) or parent.files & files)]
    if not kept:
        raise UserError(
            f"{parents[0].name}: is the text's own language, whose tags are not used; name another parent, "
            "or model=cipher parent=own for an upper bound"
        )
    return kept


def _read_parent(name: str) -> ParentCounts:
    """The shipped counts of a language, or else those of the text that `name` stands for."""
    if name in shipped_counts():
        return ParentCounts(name, name, shipped_counts()[name])
    check_parent(name)
    return _count_public_parent(name) if registry_files(name) else _count_parent(name)


def _count_parent(name: str) -> ParentCounts:
    """Count the tags of a file, a folder or a name in the registry."""
    corpus = read_corpus(name)
    counts = count_tag_bigrams(corpus)
    return ParentCounts(Path(name).name, only_language(corpus), counts, files_of_corpus(corpus))


_count_public_parent = cache(_count_parent)  # unlike a user's file, it does not change
