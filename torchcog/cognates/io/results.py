"""The columns that hold cognate sets, alignments and confidences, which never replace a user's own."""

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.coding import Coding, Parts, number_sets
from torchcog.cognates.data.morpheme_list import morphemes_of
from torchcog.cognates.data.morphemes import BOUNDARIES
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.cells import is_missing
from torchcog.cognates.io.code_column import read_codes
from torchcog.cognates.io.columns import (
    ALIGNMENT,
    AUTO,
    SETS,
    TITLES,
    alignment_column,
    check_named,
    confidence_column,
    find_columns,
    is_result_column,
    result_titles,
)
from torchcog.cognates.io.corrections import (
    PROPOSED,
    corrected_words,
    kept_words,
    proposal_cells,
    proposals_for,
    proposed_main_sets,
)
from torchcog.cognates.io.notices import name_odd_codes
from torchcog.cognates.io.options import Reading
from torchcog.core.errors import UserError
from torchcog.core.numbering import number
from torchcog.core.progress import log

PARTS = "COGIDS"
_NO_SOUNDS = str.maketrans("", "", " -()" + "".join(BOUNDARIES))


def with_results(coding: Coding) -> Table:
    """The list's table with new sets, or with alignments and confidences that fit the sets that it has."""
    table = coding.wordlist.table
    if coding.column is None:
        return _with_new_results(coding)
    if (column := confidence_column(table, coding.column)) is not None:
        table = table.with_column(table.titles[column], confidence_cells(coding))
    column = alignment_column(table, coding.column)
    if column is None and table.find(ALIGNMENT) is None:
        return table.with_column(ALIGNMENT, alignment_cells(coding))
    if column is not None and (coding.is_result or not any(table.columns[column])):
        return table.with_column(table.titles[column], alignment_cells(coding))
    return table


def alignment_cells(coding: Coding) -> list[str]:
    """Beside partial cognates, EDICTOR and LingPy expect each morpheme to be aligned with its own set."""
    parts = parts_of(coding)
    return coding.alignments if parts is None else parts.alignments


def confidence_cells(coding: Coding) -> list[str]:
    texts = np.array([f"{percent / 100:.2f}" for percent in range(101)] + [""], object)
    return texts[np.nan_to_num(100 * coding.confidences, nan=101).round().astype(int)].tolist()


def parts_of(coding: Coding) -> Parts | None:
    """The partial cognates that go with these sets, whether they were just found or stand in the table."""
    if coding.column is None:
        return coding.parts
    table = coding.wordlist.table
    column = coding.column if coding.codes.morphemes is not None else table.find(AUTO + PARTS, PARTS)
    if column is None:
        return None
    if column != coding.column and not (coding.is_result and column > coding.column):  # it is the user's
        return None
    typed = alignment_column(table, coding.column)
    alignments = None if typed is None else table.columns[typed]
    morphemes, owners = morphemes_of(coding.wordlist, table.columns[column], alignments)
    if morphemes.codes is None:
        return None
    return Parts(_coding_of(morphemes, morphemes.origin.columns["cognates"], morphemes.codes), owners)


def result_columns(coding: Coding) -> list[int]:
    """Where the table holds this result, or the one that it renews."""
    table = coding.wordlist.table
    if not coding.is_result:
        return []
    if coding.column is None:
        columns = list(map(table.find, result_titles(table)))
    else:
        columns = [
            coding.column,
            alignment_column(table, coding.column),
            confidence_column(table, coding.column),
        ]
    return [column for column in (*columns, table.find(PROPOSED)) if column is not None]


def read_coding(wordlist: WordList, title: str | None = None) -> Coding:
    """The sets in the named column, or else in AUTOCOGID, COGID or the list's own column."""
    table = wordlist.table
    if title is not None:
        check_named(table.titles, Reading(cognates=title), wordlist.source)
        column = find_columns(table.titles, Reading(cognates=title)).get("cognates")
    else:
        column = latest_sets(wordlist)
    if column is None:
        raise UserError(
            f"{wordlist.source}: has no cognate sets; run `torchcog cluster` first, or set cognates="
        )
    is_read = column == wordlist.origin.columns.get("cognates") and not wordlist.origin.as_published
    codes = wordlist.codes if is_read else read_codes(wordlist, column)
    if codes is None:
        raise UserError(
            f"{wordlist.source}: no word is coded in {table.titles[column]}; set cognates= to another"
        )
    name_odd_codes(wordlist, codes, table.titles[column])
    coding = _coding_of(wordlist, column, codes)
    if title is None:
        _check_still_kept(coding)
    return coding


def _check_still_kept(coding: Coding) -> None:
    """Warn if the list's own sets no longer are those that a result has kept."""
    wordlist = coding.wordlist
    column = wordlist.origin.columns.get("cognates")
    proposals = None if coding.column is None else proposals_for(wordlist.table, coding.column)
    if proposals is None or wordlist.cognates is None or column is None or column == coding.column:
        return
    is_kept = kept_words(proposals)
    if not is_kept.any():
        return
    own_sets = wordlist.cognates[is_kept]
    kept_sets = proposed_main_sets(proposals)[is_kept]
    pairs = {*zip(own_sets.tolist(), kept_sets.tolist(), strict=True)}
    if len(pairs) > len(set(kept_sets.tolist())) or len(pairs) > len(set(own_sets.tolist())):
        title = wordlist.table.titles[column]
        log.warning(
            f"{wordlist.source}: {title} differs from the sets that were kept in {coding.title}, which are "
            f"taken; cognates={title} takes the others"
        )


def latest_sets(wordlist: WordList) -> int | None:
    """The column AUTOCOGID, or else COGID, or else that of the list's own sets."""
    # In CLDF, the table of cognates beats a column of the forms that happens to be called COGID.
    column = (
        wordlist.table.find(AUTO + SETS) if wordlist.origin.cldf else wordlist.table.find(AUTO + SETS, SETS)
    )
    return wordlist.origin.columns.get("cognates") if column is None else column


def expert_coding(coding: Coding, title: str | None = None) -> Coding | None:
    """The sets in the named column, or else the user's own, if it has any besides those of `coding`."""
    wordlist = coding.wordlist
    table = wordlist.table
    if title is not None:
        return read_coding(wordlist, title)
    first_result = min((x for x in range(len(table.titles)) if is_result_column(table, x)), default=None)
    for column in (wordlist.origin.columns.get("cognates"), *map(table.find, TITLES["cognates"])):
        if column is None or table.titles[column] == coding.title or is_result_column(table, column):
            continue
        if column == table.find(PARTS) and first_result is not None and column > first_result:
            continue  # torchcog's own partial cognates
        if (codes := read_codes(wordlist, column)) is not None:
            return _coding_of(wordlist, column, codes)
    return None


def _with_new_results(coding: Coding) -> Table:
    table = coding.wordlist.table
    labels = coding.labels
    columns = labels, alignment_cells(coding), confidence_cells(coding)
    for title, cells in zip(result_titles(table), columns, strict=True):
        table = table.with_column(title, cells)
    proposals = labels if coding.by_hand is None else proposal_cells(labels, coding.by_hand.tolist())
    table = table.with_column(PROPOSED, proposals)
    if coding.parts is None:
        return table
    title = PARTS if table.find(PARTS, AUTO + PARTS) is None else AUTO + PARTS
    return table.with_column(title, coding.parts.labels)


def _coding_of(wordlist: WordList, column: int, codes: Codes) -> Coding:
    table = wordlist.table
    ids = number_sets(codes.main_sets, codes.main_sets >= 0)
    confidences = np.full(len(ids), np.nan)
    if (stated := confidence_column(table, column)) is not None:
        typed, cell_of_word = number(table.columns[stated])
        confidences[ids > 0] = np.array(list(map(_confidence, typed)))[cell_of_word[ids > 0]]
    by_hand = None
    if (proposals := proposals_for(table, column)) is not None:
        is_corrected = corrected_words(table.columns[column], ids, proposals) | _retyped_words(
            wordlist, column
        )
        confidences[is_corrected] = np.nan  # it was about another set or form
        by_hand = is_corrected | kept_words(proposals)
    return Coding(wordlist, ids, confidences, column, codes, by_hand)


def _retyped_words(wordlist: WordList, column: int) -> np.ndarray:
    """[word] Whether its form is no longer the one that was aligned."""
    aligned = alignment_column(wordlist.table, column)
    cells = [""] * len(wordlist) if aligned is None else wordlist.table.columns[aligned]

    def differs(segments: tuple[str, ...], cell: str) -> bool:
        if " ".join(segments) == cell.replace("- ", "").replace(" -", ""):  # the usual case, and quick
            return False
        is_same = "".join(segments).translate(_NO_SOUNDS) == cell.translate(_NO_SOUNDS)
        return not is_same and not is_missing(cell)

    retyped = np.fromiter(map(differs, wordlist.segments, cells), bool, len(cells))
    return retyped & (retyped.mean() < 0.5)  # or else the forms are merely read in another way now


def _confidence(cell: str) -> float:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return np.nan
    return value if 0 <= value <= 1 else np.nan
