"""Several word lists as one.

The joined table starts with the columns that torchcog reads, filled in alike for every list: one name for
each concept, one transcription, and ids of words and sets that do not clash. The lists' other columns follow,
as does any whose cells had to change. The table is then read like any other, so it reads back the same.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, count

import numpy as np

from torchcog.cognates.data.morphemes import BOUNDARIES
from torchcog.cognates.data.names import name_key, title_key
from torchcog.cognates.data.sounds import phones
from torchcog.cognates.data.wordlist import CLASSIFICATIONS, Table, WordList
from torchcog.cognates.io.joining.concept_matching import JoinedConcepts
from torchcog.cognates.io.joining.joined_sets import set_columns
from torchcog.cognates.io.layouts.long import LINEAGE_TITLES, read_built_table
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.sets.result_titles import IN_SOURCE_SUFFIX
from torchcog.cognates.io.tables.header import SourceTable
from torchcog.cognates.io.tables.titles import TITLES
from torchcog.core.errors import UserError
from torchcog.core.progress import first_few, log

# Under these titles, one list's column would change how the joined table is read.
_RESERVED_TITLES = (
    *(title for meaning in TITLES.keys() - {"doculect", "concept"} for title in TITLES[meaning]),
    *("alignment", "confidence", "proposedset", *LINEAGE_TITLES.values()),
    *("autocogid", "autocogids", "autoalignment", "autoconfidence"),
)


def join_wordlists(wordlists: Sequence[WordList], reading: Reading) -> WordList:
    """One list with the words of all `wordlists` in their order. They were read with the shared `reading`."""
    _check_joinable(wordlists, reading)
    transcription = "asjp" if all(wordlist.transcription == "asjp" for wordlist in wordlists) else "ipa"
    main_columns = {
        "ID": _word_ids(wordlists),
        "DOCULECT": [cell for wordlist in wordlists for cell in wordlist.doculects],
        "CONCEPT": list(chain.from_iterable(_joined_concepts(wordlists))),
        **_sound_columns(wordlists, transcription),
        "LOAN": ["1" if is_loan else "0" for wordlist in wordlists for is_loan in wordlist.loans],
        **_family_columns(wordlists),
        **set_columns(wordlists),
        "SOURCE_LIST": [wordlist.source for wordlist in wordlists for _ in range(len(wordlist))],
    }
    rows = SourceTable(
        " + ".join(wordlist.source for wordlist in wordlists),
        [row for wordlist in wordlists for row in wordlist.origin.rows],
        Table.of([*main_columns.items(), *_other_columns(wordlists, main_columns)]),
        list(dict.fromkeys(line for wordlist in wordlists for line in wordlist.origin.comments)),
    )
    # What is wrong with any forms was said when their list was read.
    joined = read_built_table(rows, Reading(transcription, needs_sounds=False))
    return joined.with_origin(
        files=[file for wordlist in wordlists for file in wordlist.origin.files],
        families=[family for wordlist in wordlists for family in wordlist.families_by_key.values()],
        is_joined=True,
        former_sets_title=reading.cognates,
    )


def _check_joinable(wordlists: Sequence[WordList], reading: Reading) -> None:
    """Refuse a list that is given twice, and a setting that names a column which no list has."""
    for first, second in combinations(wordlists, 2):
        if first.table == second.table:
            raise UserError(f"{second.source}: has the same words as {first.source}; give each list once")
    named = {meaning for wordlist in wordlists for meaning in wordlist.origin.named}
    unused = [f"{meaning}={title}" for meaning, title in reading.named.items() if meaning not in named]
    for title in reading.ignore:
        if all(wordlist.table.find(title, title + IN_SOURCE_SUFFIX) is None for wordlist in wordlists):
            unused.append(f"ignore={title}")
    if unused:
        raise UserError(f"{unused[0]} is no column of any list; check the title")


def _word_ids(wordlists: Sequence[WordList]) -> list[str]:
    """[word] Its id as typed, or a new number if it has none or an earlier list has the same."""
    typed_ids = [[id_.strip() for id_ in wordlist.column("id")] for wordlist in wordlists]
    numbers = (int(id_) for ids in typed_ids for id_ in ids if id_.isdecimal())
    new_ids = map(str, count(1 + max(numbers, default=0)))
    joined_ids: list[str] = []
    for ids in typed_ids:
        taken = {"", *joined_ids}
        joined_ids += [next(new_ids) if id_ in taken else id_ for id_ in ids]
    return joined_ids


def _joined_concepts(wordlists: Sequence[WordList]) -> Iterator[list[str]]:
    """For each list, [word] the name of its concept in the joined list. Logs how well they match."""
    joined = JoinedConcepts()
    earlier_entries: set[tuple[str, str]] = set()  # each is a doculect's `name_key` and one of its concepts
    for wordlist in wordlists:
        earlier_names = set(joined.concepticon_ids)
        names = joined.add(wordlist)
        concepts = np.array([*names, ""], object)[wordlist.concept_ids].tolist()
        typed_entries = set(zip(wordlist.doculects, concepts, strict=True))
        entries = {(name_key(doculect), concept) for doculect, concept in typed_entries}
        earlier_doculects = {doculect for doculect, _ in earlier_entries}
        shared = [name for name in wordlist.doculect_names if name_key(name) in earlier_doculects]
        if earlier_names:
            _report_matches(wordlist.source, names, earlier_names, may_match_none=bool(shared))
        if shared:
            log.warning(
                f"{wordlist.source}: {first_few(shared, 5)} also in an earlier list, and read as the same "
                f"doculect(s), with synonyms for {len(entries & earlier_entries):,} concept(s); "
                "to compare the two, rename one"
            )
        earlier_entries |= entries
        yield concepts


def _report_matches(source: str, names: list[str], earlier_names: set[str], may_match_none: bool) -> None:
    """Log how many of a list's concepts the earlier lists have. A list that shares none may be refused."""
    new_names = [name for name in names if name not in earlier_names]
    if len(new_names) == len(names) and not may_match_none:
        raise UserError(
            f"{source}: none of its concepts ({first_few(names, 3)}) is in the lists before it "
            f"({first_few(sorted(earlier_names), 3)}); use the same glosses, or a CONCEPTICON_ID column"
        )
    report = log.warning if 2 * len(new_names) > len(names) else log.info
    report(
        f"{source}: {len(names) - len(new_names):,} of its {len(names):,} concepts match the lists before it"
        + (f"; new are {first_few(new_names)}" if new_names else "")
    )


def _sound_columns(wordlists: Sequence[WordList], transcription: str) -> dict[str, list[str]]:
    """The columns of forms and of segments. Beside a list in IPA, one in ASJP is turned into IPA."""
    forms: list[str] = []
    tokens: list[str] = []
    for wordlist in wordlists:
        if wordlist.transcription == transcription:
            forms += wordlist.spellings
            tokens += map(" ".join, wordlist.segments)
            continue
        log.info(f"{wordlist.source}: is in ASJP, so each symbol becomes the IPA of its typical sound")
        words = [list(chain.from_iterable(map(_as_ipa, segments))) for segments in wordlist.segments]
        forms += map("".join, words)
        tokens += map(" ".join, words)
    # When the table is read again, the title IPA settles what plain letters such as y and j mean.
    is_titled_ipa = any(wordlist.table.find("IPA") is not None for wordlist in wordlists)
    return {"IPA" if transcription == "ipa" and is_titled_ipa else "FORM": forms, "TOKENS": tokens}


@cache
def _as_ipa(segment: str) -> list[str]:
    """The IPA segments that an ASJP segment stands for."""
    if segment in BOUNDARIES:
        return [segment]
    sounds = []
    for phone in phones.of_segment(segment, "asjp"):
        marks, letter = divmod(phone, len(phones.LETTERS))
        nasality = "\u0303" if marks & phones.NASAL else ""
        aspiration = "ʰ" if marks & phones.ASPIRATED else ""
        sounds.append(phones.LETTERS[letter] + nasality + aspiration)
    return sounds


def _family_columns(wordlists: Sequence[WordList]) -> dict[str, list[str]]:
    """ASJP's three classifications if any list has them, or else one column if any list has families."""
    classifications = {name for wordlist in wordlists for name in wordlist.families}
    if not classifications:
        return {}
    titles = LINEAGE_TITLES if classifications & set(CLASSIFICATIONS) else {CLASSIFICATIONS[0]: "FAMILY"}
    return {
        title: [x for wordlist in wordlists for x in wordlist.stated_families(name) or [""] * len(wordlist)]
        for name, title in titles.items()
    }


def _other_columns(
    wordlists: Sequence[WordList], main_columns: dict[str, list[str]]
) -> list[tuple[str, list[str]]]:
    """The titles and cells of the lists' columns that the `main_columns` do not already hold.

    Lists share the columns whose titles are alike. A title that is taken gets the ending _IN_SOURCE.
    """
    reserved = set(map(title_key, [*_RESERVED_TITLES, *main_columns]))
    meaning_of = {title: meaning for meaning, titles in TITLES.items() for title in titles}
    columns: dict[str, tuple[str, list[str]]] = {}  # by `title_key`
    stop = 0
    for wordlist in wordlists:
        words = slice(stop, stop + len(wordlist))
        stop = words.stop
        held = {meaning_of.get(title_key(x), title_key(x)): cells[words] for x, cells in main_columns.items()}
        taken = set(reserved)
        for title, cells in wordlist.table.items():
            if list(cells) == held.get(meaning_of.get(title_key(title), title_key(title))):
                continue
            while title_key(title) in taken:
                title += IN_SOURCE_SUFFIX
            taken.add(title_key(title))
            _, joined_cells = columns.setdefault(title_key(title), (title, [""] * len(main_columns["ID"])))
            joined_cells[words] = cells
    return list(columns.values())
