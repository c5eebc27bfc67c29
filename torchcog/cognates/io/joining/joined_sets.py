"""The cognate sets of several word lists, under ids that keep the sets of different lists apart."""

from collections.abc import Sequence

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.morphemes import morpheme_spans
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.sets.code_column import MORPHEME_TITLES, read_codes
from torchcog.cognates.io.sets.corrections import corrected_words, proposals_for
from torchcog.cognates.io.sets.result_titles import ALIGNMENT, AUTO_PREFIX, COGID, alignment_column
from torchcog.cognates.io.sets.stored_sets import PARTS, latest_sets
from torchcog.core.progress import log


def set_columns(wordlists: Sequence[WordList]) -> dict[str, list[str]]:
    """The columns COGID, COGIDS and ALIGNMENT of the joined lists, as far as any list has such cells."""
    word_codes: list[Codes | None] = []
    morpheme_codes: list[Codes | None] = []
    alignments: list[str] = []
    has_word_ids = False
    for wordlist in wordlists:
        table = wordlist.table
        column, codes = sets_to_keep(wordlist)
        if column is not None and codes is not None:
            log.info(f"{wordlist.source}: its cognate sets are those in {table.titles[column]}")
        word_codes.append(None if codes is None else codes.whole_words)
        has_word_ids |= codes is not None and codes.morphemes is None
        if codes is None or codes.morphemes is None:
            parts_column = table.find(*MORPHEME_TITLES)
            codes = None if parts_column is None else read_codes(wordlist, parts_column)
        morpheme_codes.append(codes)
        aligned = None if column is None else alignment_column(table, column)
        alignments += [""] * len(wordlist) if aligned is None else table.columns[aligned]
    columns = {
        COGID: _id_cells(wordlists, word_codes) if has_word_ids else [],
        PARTS: _id_cells(wordlists, morpheme_codes),
        ALIGNMENT: alignments,
    }
    return {title: cells for title, cells in columns.items() if any(cells)}


def sets_to_keep(wordlist: WordList) -> tuple[int | None, Codes | None]:
    """The index of the column of sets that a person has vouched for, and its codes.

    That is the column that the user named, or else a result that was corrected, or else the list's own sets,
    or else a result as it was written.
    """
    column = wordlist.origin.columns.get("cognates")
    latest = latest_sets(wordlist)
    if latest is None or latest == column or "cognates" in wordlist.origin.named:
        return column, wordlist.codes
    codes = read_codes(wordlist, latest)
    proposals = proposals_for(wordlist.table, latest)
    if proposals is None or codes is None:
        # Without a record, COGID may hold corrections, whereas AUTOCOGID is there to be renewed.
        is_preferred = codes is not None and latest != wordlist.table.find(AUTO_PREFIX + COGID)
    else:
        is_preferred = bool(
            corrected_words(wordlist.table.columns[latest], codes.main_sets + 1, proposals).any()
        )
    return (latest, codes) if is_preferred or wordlist.codes is None else (column, wordlist.codes)


def _id_cells(wordlists: Sequence[WordList], codes_of_lists: Sequence[Codes | None]) -> list[str]:
    """[word] The numbers of its sets. A list keeps its numbers, unless an earlier list uses one of them."""
    cells: list[str] = []
    taken: set[int] = set()
    for wordlist, codes in zip(wordlists, codes_of_lists, strict=True):
        if codes is None:
            cells += [""] * len(wordlist)
            continue
        numbers = codes.set_numbers()[codes.sets]  # [judgement]
        if not taken.isdisjoint(numbers.tolist()):
            numbers += max(taken)
        taken.update(numbers.tolist())
        ids_of_words: list[list[str]] = [[] for _ in range(len(wordlist))]
        for judgement, word in enumerate(codes.words.tolist()):
            ids = ids_of_words[word]
            if codes.morphemes is not None:  # 0 stands for each morpheme that is not coded
                ids += ["0"] * (codes.morphemes[judgement] - len(ids))
            ids.append(f"{numbers[judgement]}?" if codes.is_doubtful[judgement] else str(numbers[judgement]))
        for word in () if codes.partly_coded is None else codes.partly_coded:
            ids = ids_of_words[word]
            ids += ["0"] * (len(morpheme_spans(wordlist.segments[word])) - len(ids))
        cells += map((", " if codes.morphemes is None else " ").join, ids_of_words)
    return cells
