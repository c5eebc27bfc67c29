"""Language families, as word lists name them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.wordlist import CLASSIFICATIONS
from torchcog.cognates.io.tables.cells import is_missing
from torchcog.core.settings import setting

# Headings under which lists file what belongs to no family, as `title_key` spells them.
NO_FAMILY = {
    *("oth", "other", "na", "none", "isolate", "languageisolate", "unclassified", "unclassifiable"),
    *("artificiallanguage", "constructedlanguage", "creole", "pidgin", "mixedlanguage", "speechregister"),
    *("signlanguage", "deafsignlanguage", "spurious", "bookkeeping", "unattested"),
}


def family_in(lineage: str, separator: str = ",") -> str:
    """The family at the top of a lineage such as `Uralic,Finnic`, or "" if it names none.

    `separator` is a regular expression for what stands between the levels.
    """
    top = re.split(separator, lineage)[0].strip()
    return "" if is_missing(top) or title_key(top) in NO_FAMILY else top


def families_in(lineages: Sequence[str], doculects: Sequence[str], separator: str) -> list[str]:
    """Each word's family or "", from each word's lineage and doculect. `separator` is as in `family_in`.

    A doculect has the family that most of its rows give. Names that differ only in case, punctuation or
    accents, such as Austro-Asiatic and Austroasiatic, all get the first spelling.
    """
    spellings: dict[str, str] = {}
    votes: dict[str, Counter[str]] = defaultdict(Counter)  # by doculect, the number of rows for each family
    for (doculect, lineage), n_rows in Counter(zip(doculects, lineages, strict=True)).items():
        if family := family_in(lineage, separator):
            spelling = spellings.setdefault(title_key(unicodedata.normalize("NFKD", family)), family)
            votes[name_key(doculect)][spelling] += n_rows
    commonest = {key: max(sorted(counts), key=counts.__getitem__) for key, counts in votes.items()}
    family_of = {doculect: commonest.get(name_key(doculect), "") for doculect in set(doculects)}
    return list(map(family_of.__getitem__, doculects))


def classification_setting() -> Any:
    """Declare the setting `classification`, which both training and clustering have."""
    return setting("wals", "The classification that gives ASJP data its families", choices=CLASSIFICATIONS)
