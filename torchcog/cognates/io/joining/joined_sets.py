"""The cognate sets of several word lists, under ids that keep the sets of different lists apart."""

from collections.abc import Sequence

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.morphemes import morpheme_spans
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.sets.code_column import MORPHEME_TITLES, read_codes
from torchcog.cognates.io.sets.result_titles import ALIGNMENT, COGID, companion_columns
from torchcog.cognates.io.sets.stored_sets import PARTS, sets_to_keep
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
        aligned, _ = companion_columns(table, column)
        alignments += table.cells_at(aligned)
    columns = {
        COGID: _id_cells(wordlists, word_codes) if has_word_ids else [],
        PARTS: _id_cells(wordlists, morpheme_codes),
        ALIGNMENT: alignments,
    }
    return {title: cells for title, cells in columns.items() if any(cells)}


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
