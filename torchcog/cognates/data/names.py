"""When two names of doculects, concepts or columns are the same name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from torchcog.core.numbering import number


@lru_cache(4096)  # the search for a header asks for the same ones many times
def title_key(title: str) -> str:
    """A key that is the same for titles which differ only in spacing, letter case or punctuation."""
    return re.sub(r"[\W_]", "", title.lower())


def name_key(name: str) -> str:
    """A key that is the same for names which differ only in spacing, letter case or Unicode form."""
    return normalised_name(name).casefold()


def number_names(names: Sequence[str]) -> np.ndarray:
    """[name] An id from 0 in order of first appearance, or -1 for a blank. Equal `name_key`s share one."""
    spellings, spelling_ids = number(names)
    return number_keys(list(map(name_key, spellings)))[spelling_ids]


def number_keys(keys: Sequence[str]) -> np.ndarray:
    """[key] An id from 0 in order of first appearance, or -1 for a blank."""
    return number(["", *keys])[1][1:] - 1


def distinct_names(names: Sequence[str]) -> list[str]:
    """Each name once, as it was first typed, in the order of the ids of `number_names`."""
    return first_spellings(names, number_names(names))


def first_spellings(names: Sequence[str], ids: np.ndarray) -> list[str]:
    """For each id from 0 in `ids` [name], the first of the names that has it, with its spacing tidied."""
    distinct_ids, firsts = np.unique(ids, return_index=True)
    return [" ".join(names[first].split()) for first in firsts[distinct_ids >= 0].tolist()]


def rank_names(names: Sequence[str]) -> np.ndarray:
    """[name] An id from 0 in alphabetical order, which does not depend on the order of the rows."""
    spellings, spelling_ids = number(names)
    keys = np.array([name_key(name) for name in spellings], object)
    return np.unique(keys, return_inverse=True)[1][spelling_ids]


def gloss_key(gloss: str) -> str:
    """A key that is the same for glosses which differ only in spacing, letter case or a final full stop."""
    return _without_full_stop(normalised_name(gloss)).casefold()


def concept_keys(concepts: Sequence[str], doculects: Sequence[str]) -> dict[str, str]:
    """A key for each concept as it is typed, in order of first appearance. Both arguments are by word.

    Spacing, Unicode form, letter case and a final full stop make no other concept. But "May" and "may", or
    "no" and "no.", get two keys if at least half of the doculects with either have both.
    """

    def in_contrast(spellings: dict[str, str], key_of: Callable[[str], str]) -> set[str]:
        """The keys that would merge `spellings` (by concept) which the doculects tell apart."""
        n_variants = Counter(map(key_of, set(spellings.values())))
        variants = {concept: name for concept, name in spellings.items() if n_variants[key_of(name)] > 1}
        if not variants:
            return set()
        words = zip(concepts, doculects, strict=True)
        uses = {(variants[concept], name_key(doculect)) for concept, doculect in words if concept in variants}
        n_spellings = Counter((key_of(spelling), doculect) for spelling, doculect in uses)
        n_doculects = Counter(key for key, _ in n_spellings)
        n_with_several = Counter(key for (key, _), count in n_spellings.items() if count > 1)
        return {key for key, count in n_with_several.items() if 2 * count >= n_doculects[key]}

    names = {concept: normalised_name(concept) for concept in dict.fromkeys(concepts)}
    stop_matters = in_contrast(names, _without_full_stop)
    for concept, name in names.items():
        if _without_full_stop(name) not in stop_matters:
            names[concept] = _without_full_stop(name)
    case_matters = in_contrast(names, str.casefold)
    return {
        concept: f"{name.casefold()}\n{name}" if name.casefold() in case_matters else name.casefold()
        for concept, name in names.items()
    }


def normalised_name(name: str) -> str:
    """The name with single spaces and in one Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


def _without_full_stop(name: str) -> str:
    return name.removesuffix(".").rstrip() or name
