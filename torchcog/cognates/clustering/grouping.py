"""Whether words are compared across a whole list, or only within its families."""

from dataclasses import replace

from torchcog.cognates.clustering.settings import LinkSettings
from torchcog.cognates.data.names import distinct_names
from torchcog.cognates.data.wordlist import FAMILY_COLUMN, WordList
from torchcog.core.progress import first_few, log

UNCLASSIFIED = "(no family)"


def choose_grouping(wordlist: WordList, settings: LinkSettings) -> tuple[WordList, str | None]:
    """The list to compare, and the classification whose families are kept apart, or None if none are.

    `by="auto"` compares within families if the list names several. Its doculects without a family are then
    made one more family in the list that is returned, whereas `by="family"` leaves them uncoded.
    """
    if settings.by == "world":
        return wordlist, None
    classification = settings.classification
    is_auto = settings.by == "auto"
    families = wordlist.stated_families(classification) if is_auto else wordlist.family_names(classification)
    names = distinct_names(families)
    if is_auto and len(names) < 2:
        return wordlist, None

    source = "" if FAMILY_COLUMN in wordlist.families else f" (classification={classification})"
    log.info(
        f"words are compared only within each of {len(names):,} families{source}: {first_few(names, 5)}; "
        "by=world compares across them"
    )
    entries = zip(wordlist.doculects, families, strict=True)
    unclassified = distinct_names([doculect for doculect, family in entries if not family])
    if unclassified:
        outcome = "are compared only with each other" if is_auto else "are left uncoded"
        log.warning(f"{len(unclassified):,} doculect(s) in no family {outcome}: {first_few(unclassified, 5)}")
    if unclassified and is_auto:
        wordlist = replace(wordlist, families={classification: [name or UNCLASSIFIED for name in families]})
    return wordlist, classification
