"""The families of a word list, and whether words are compared only within them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from torchcog.cognates.data.names import distinct_names, name_key, title_key
from torchcog.cognates.data.wordlist import CLASSIFICATIONS, OWN_CLASSIFICATION, WordList
from torchcog.cognates.io.cells import is_missing
from torchcog.core.progress import log, some_of
from torchcog.core.settings import setting

GROUPINGS = ("auto", "family", "world")
UNCLASSIFIED = "(no family)"
# Headings under which lists file what belongs to no family, as `title_key` spells them.
NO_FAMILY = {
    *("oth", "other", "na", "none", "isolate", "languageisolate", "unclassified", "unclassifiable"),
    *("artificiallanguage", "constructedlanguage", "creole", "pidgin", "mixedlanguage", "speechregister"),
    *("signlanguage", "deafsignlanguage", "spurious", "bookkeeping", "unattested"),
}


def family_in(lineage: str, separator: str = ",") -> str:
    """The family at the top of a lineage such as `Uralic,Finnic`, or "". `separator` is a pattern."""
    top = re.split(separator, lineage)[0].strip()
    return "" if is_missing(top) or title_key(top) in NO_FAMILY else top


def families_in(cells: Sequence[str], doculects: Sequence[str], separator: str) -> list[str]:
    """Each word's family, from a column of lineages.

    A doculect has the family that most of its rows give. Austro-Asiatic is Austroasiatic, and Tupi is Tupí.
    """
    spellings: dict[str, str] = {}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (doculect, cell), n_rows in Counter(zip(doculects, cells, strict=True)).items():
        if family := family_in(cell, separator):
            spelling = spellings.setdefault(title_key(unicodedata.normalize("NFKD", family)), family)
            counts[name_key(doculect)][spelling] += n_rows
    commonest = {key: max(sorted(families), key=families.__getitem__) for key, families in counts.items()}
    family_of = {doculect: commonest.get(name_key(doculect), "") for doculect in set(doculects)}
    return list(map(family_of.__getitem__, doculects))


def classification_setting() -> Any:
    return setting("wals", "The classification that gives ASJP data its families", choices=CLASSIFICATIONS)


def grouped(wordlist: WordList, by: str, classification: str) -> tuple[WordList, str | None]:
    """The list to compare, and the classification within whose families that is done, if any.

    `by="auto"` compares within families if the list names several. Its doculects without a family are then
    compared with each other, whereas `by="family"` leaves them uncoded.
    """
    if by == "world":
        return wordlist, None
    if by == "family":
        families = wordlist.family_names(classification)
    else:
        families = wordlist.stated_families(classification)
    names = distinct_names(families)
    if by == "auto" and len(names) < 2:
        return wordlist, None

    source = "" if OWN_CLASSIFICATION in wordlist.families else f" (classification={classification})"
    log.info(
        f"words are compared only within each of {len(names):,} families{source}: {some_of(names, 5)}; "
        "by=world compares across them"
    )
    unclassified = distinct_names(
        [x for x, family in zip(wordlist.doculects, families, strict=True) if not family]
    )
    if unclassified:
        fate = "are left uncoded" if by == "family" else "are compared only with each other"
        log.warning(f"{len(unclassified):,} doculect(s) in no family {fate}: {some_of(unclassified, 5)}")
    if by == "auto" and unclassified:
        wordlist = replace(wordlist, families={classification: [x or UNCLASSIFIED for x in families]})
    return wordlist, classification
