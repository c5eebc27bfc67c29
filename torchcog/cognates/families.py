"""The families of a word list, and whether words are compared only within them."""

from collections.abc import Sequence
from dataclasses import replace

from torchcog.cognates.formats.cells import is_missing
from torchcog.cognates.names import distinct_names, name_key, title_key
from torchcog.cognates.wordlist import CLASSIFICATIONS, OWN_CLASSIFICATION, WordList
from torchcog.core.errors import check_choice
from torchcog.core.progress import log, some_of

GROUPINGS = ("auto", "family", "world")
UNCLASSIFIED = "(no family)"
# Headings under which lists file what belongs to no family, as `title_key` spells them.
NO_FAMILY = {
    *("oth", "other", "na", "none", "isolate", "languageisolate", "unclassified", "unclassifiable"),
    *("artificiallanguage", "constructedlanguage", "creole", "pidgin", "mixedlanguage", "speechregister"),
    *("signlanguage", "deafsignlanguage", "spurious", "bookkeeping", "unattested"),
}


def family_in(lineage: str, separator: str = ",") -> str:
    """The family at the top of a lineage such as `Uralic,Finnic`, or "" if it names none."""
    top = lineage.partition(separator)[0].strip()
    return "" if is_missing(top) or title_key(top) in NO_FAMILY else top


def families_in(cells: Sequence[str], doculects: Sequence[str], separator: str = ",") -> list[str]:
    """Each word's family, from a column of them.

    A family that is given once for a doculect holds for its other rows, and Austro-Asiatic is Austroasiatic.
    """
    spellings: dict[str, str] = {}
    family_of_cell = {}
    for cell in dict.fromkeys(cells):
        family = family_in(cell, separator)
        family_of_cell[cell] = spellings.setdefault(title_key(family), family)
    entries = dict.fromkeys(zip(doculects, cells, strict=True))
    known = {name_key(doculect): family_of_cell[cell] for doculect, cell in entries if family_of_cell[cell]}
    family_of_entry = {
        (doculect, cell): family_of_cell[cell] or known.get(name_key(doculect), "")
        for doculect, cell in entries
    }
    return list(map(family_of_entry.__getitem__, zip(doculects, cells, strict=True)))


def check_grouping(by: str, classification: str) -> None:
    check_choice("by", by, GROUPINGS)
    check_choice("classification", classification, CLASSIFICATIONS)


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
        families = wordlist.families.get(OWN_CLASSIFICATION) or wordlist.families.get(classification, ())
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
