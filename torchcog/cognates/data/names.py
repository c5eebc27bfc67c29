"""When two names of doculects, concepts or columns are the same name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from torchcog.core.numbering import number


@lru_cache(4096)  # the search for a header asks for the same ones many times
def title_key(title: str) -> str:
    """Titles that differ only in spacing, letter case or punctuation are one title."""
    return re.sub(r"[\W_]", "", title.lower())


def name_key(name: str) -> str:
    """Names that differ only in spacing, letter case or Unicode form are one name."""
    return _cased_key(name).casefold()


def number_names(names: Sequence[str]) -> np.ndarray:
    """An integer per name, from 0; -1 for a blank."""
    typed, ids = number(names)
    return number_keys(list(map(name_key, typed)))[ids]


def number_keys(keys: Sequence[str]) -> np.ndarray:
    """An integer per key, from 0 in order of first appearance; -1 for a blank."""
    return number(["", *keys])[1][1:] - 1


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names that `number_names` numbers, as they were first typed."""
    return first_spellings(names, number_names(names))


def first_spellings(names: Sequence[str], ids: np.ndarray) -> list[str]:
    """For each id from 0, the first of the names that has it."""
    found, firsts = np.unique(ids, return_index=True)
    return [" ".join(names[first].split()) for first in firsts[found >= 0].tolist()]


def rank_names(names: Sequence[str]) -> np.ndarray:
    """An integer per name, from 0 in alphabetical order, so the order of the rows leaves no trace."""
    typed, ids = number(names)
    return np.unique(np.array([name_key(name) for name in typed], object), return_inverse=True)[1][ids]


def case_variants(names: Sequence[str]) -> dict[str, set[str]]:
    """By `name_key`, the spellings of each name that is typed in more than one letter case."""
    spellings = defaultdict(set)
    for name in dict.fromkeys(names):
        spellings[name_key(name)].add(_cased_key(name))
    return {key: variants for key, variants in spellings.items() if len(variants) > 1}


def concept_keys(concepts: Sequence[str], doculects: Sequence[str]) -> dict[str, str]:
    """A key for each concept as typed. May and may get two if most of their doculects have both."""
    keys = {concept: name_key(concept) for concept in dict.fromkeys(concepts)}
    variants = case_variants(concepts)
    if not variants:
        return keys
    entries = {
        (keys[concept], name_key(doculect), _cased_key(concept))
        for concept, doculect in zip(concepts, doculects, strict=True)
        if keys[concept] in variants
    }
    n_spellings = Counter((key, doculect) for key, doculect, _ in entries)
    n_doculects = Counter(key for key, _ in n_spellings)
    n_with_both = Counter(key for (key, _), n in n_spellings.items() if n > 1)
    return {
        concept: f"{key}\n{_cased_key(concept)}" if 2 * n_with_both[key] >= n_doculects[key] > 0 else key
        for concept, key in keys.items()
    }


def _cased_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())
