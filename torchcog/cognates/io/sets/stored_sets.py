"""The cognate sets that stand in a list's table: the user's, or an earlier result with its corrections."""

from collections.abc import Sequence

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.cognate_sets import CognateSets, Parts, number_sets
from torchcog.cognates.data.morpheme_list import morphemes_of
from torchcog.cognates.data.morphemes import BOUNDARIES
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.sets import corrections
from torchcog.cognates.io.sets.code_column import read_codes
from torchcog.cognates.io.sets.result_titles import AUTO_PREFIX, COGID, companion_columns, is_result_column
from torchcog.cognates.io.tables.cells import is_missing
from torchcog.cognates.io.tables.notices import report_odd_codes
from torchcog.cognates.io.tables.titles import TITLES, check_named_columns, find_columns
from torchcog.core.errors import UserError
from torchcog.core.numbering import number
from torchcog.core.progress import log

PARTS = "COGIDS"  # the title of partial cognates
_DELETE_NON_SOUNDS = str.maketrans("", "", " -()" + "".join(BOUNDARIES))


def read_stored_sets(wordlist: WordList, title: str | None = None) -> CognateSets:
    """The sets in the column with this title, or by default in that of `latest_sets`."""
    table = wordlist.table
    if title is None or title == wordlist.origin.former_sets_title:
        column = latest_sets(wordlist)
    elif wordlist.origin.is_joined and title.upper() not in (COGID, PARTS):
        raise UserError(
            f"{wordlist.source}: the ids in {title} may clash between the lists; "
            f"read the lists with cognates={title}, which puts them in {COGID}"
        )
    else:
        check_named_columns(table.titles, Reading(cognates=title), wordlist.source)
        column = find_columns(table.titles, Reading(cognates=title)).get("cognates")
    if column is None:
        raise UserError(
            f"{wordlist.source}: has no cognate sets; run `torchcog cluster` first, or set cognates="
        )
    is_already_read = column == wordlist.origin.columns.get("cognates") and not wordlist.origin.as_published
    codes = wordlist.codes if is_already_read else read_codes(wordlist, column)
    if codes is None:
        raise UserError(
            f"{wordlist.source}: no word is coded in {table.titles[column]}; set cognates= to another"
        )
    report_odd_codes(wordlist, codes, table.titles[column])
    if title is None:
        _warn_of_recoding(wordlist, column)
    return _sets_in_column(wordlist, column, codes)


def latest_sets(wordlist: WordList) -> int | None:
    """The index of the column AUTOCOGID, or else of COGID, or else of the list's own sets, if any."""
    # In CLDF, the table of cognates beats a column of the forms that happens to be called COGID.
    titles = [AUTO_PREFIX + COGID] if wordlist.origin.cldf else [AUTO_PREFIX + COGID, COGID]
    column = wordlist.table.find(*titles)
    return wordlist.origin.columns.get("cognates") if column is None else column


def sets_to_keep(wordlist: WordList) -> tuple[int | None, Codes | None]:
    """The index of the column of sets that a person has vouched for, and its codes.

    That is the column that the user named, or else a result that was corrected, or else the list's own sets,
    or else a result as it was written.
    """
    table = wordlist.table
    column = wordlist.origin.columns.get("cognates")
    latest = latest_sets(wordlist)
    if latest is None or latest == column or "cognates" in wordlist.origin.named:
        return column, wordlist.codes
    codes = read_codes(wordlist, latest)
    if codes is None:
        return column, wordlist.codes
    proposals = corrections.proposals_for(table, latest)
    if proposals is None:  # then COGID may hold corrections, whereas AUTOCOGID is there to be renewed
        is_preferred = latest != table.find(AUTO_PREFIX + COGID)
    else:
        is_preferred = any(corrections.corrected_words(table.columns[latest], codes.main_sets + 1, proposals))
    return (latest, codes) if is_preferred or wordlist.codes is None else (column, wordlist.codes)


def expert_sets(sets: CognateSets, title: str | None = None) -> CognateSets | None:
    """The sets in the column with this title, or by default any that the user has besides `sets`."""
    wordlist = sets.wordlist
    table = wordlist.table
    if title is not None:
        return read_stored_sets(wordlist, title)
    results = [column for column in range(len(table.titles)) if is_result_column(table, column)]
    for column in (wordlist.origin.columns.get("cognates"), *map(table.find, TITLES["cognates"])):
        if column is None or table.titles[column] == sets.title or column in results:
            continue
        if column == table.find(PARTS) and results and column > results[0]:
            continue  # torchcog wrote these partial cognates
        codes = read_codes(wordlist, column)
        if codes is not None:
            return _sets_in_column(wordlist, column, codes)
    return None


def parts_of(sets: CognateSets) -> Parts | None:
    """The partial cognates that go with `sets`, whether they were just found or stand in the table."""
    if sets.column is None:
        return sets.parts
    table = sets.wordlist.table
    column = sets.column if sets.codes.morphemes is not None else table.find(AUTO_PREFIX + PARTS, PARTS)
    if column is None:
        return None
    if column != sets.column and not (sets.is_result and column > sets.column):
        return None  # the user coded these apart from `sets`
    aligned, _ = companion_columns(table, sets.column)
    morphemes, owners = morphemes_of(sets.wordlist, table.columns[column], table.cells_at(aligned))
    if morphemes.codes is None:
        return None
    return Parts(_sets_in_column(morphemes, morphemes.origin.columns["cognates"], morphemes.codes), owners)


def _sets_in_column(wordlist: WordList, column: int, codes: Codes) -> CognateSets:
    """The `codes` that were read from `column`, with the confidences and corrections that the table shows."""
    table = wordlist.table
    ids = number_sets(codes.main_sets, codes.main_sets >= 0)
    confidences = np.full(len(ids), np.nan)
    aligned, stated = companion_columns(table, column)
    if stated is not None:
        cells, cell_of_word = number(table.columns[stated])
        confidences[ids > 0] = np.array(list(map(_confidence_in, cells)))[cell_of_word[ids > 0]]
    proposals = corrections.proposals_for(table, column)
    if proposals is None:
        return CognateSets(wordlist, ids, confidences, column, codes)
    is_moved = corrections.corrected_words(table.columns[column], ids, proposals)
    is_corrected = is_moved | _retyped_words(wordlist, table.cells_at(aligned))
    confidences[is_corrected] = np.nan  # it was about another set or form
    by_hand = is_corrected | corrections.kept_words(proposals)
    return CognateSets(wordlist, ids, confidences, column, codes, by_hand)


def _warn_of_recoding(wordlist: WordList, result_column: int) -> None:
    """Warn if the user has changed their own sets since the result in `result_column` kept them."""
    column = wordlist.origin.columns.get("cognates")
    proposals = corrections.proposals_for(wordlist.table, result_column)
    if proposals is None or wordlist.cognates is None or column is None or column == result_column:
        return
    is_kept = corrections.kept_words(proposals)
    sets_now = wordlist.cognates[is_kept].tolist()
    sets_as_kept = corrections.proposed_main_sets(proposals)[is_kept].tolist()
    n_combinations = len(set(zip(sets_now, sets_as_kept, strict=True)))
    if n_combinations > min(len(set(sets_now)), len(set(sets_as_kept))):
        titles = wordlist.table.titles
        log.warning(
            f"{wordlist.source}: {titles[column]} differs from the sets that were kept in "
            f"{titles[result_column]}, which are taken; cognates={titles[column]} takes the others"
        )


def _retyped_words(wordlist: WordList, alignments: Sequence[str]) -> np.ndarray:
    """[word] Whether its form is no longer the one in its cell of `alignments` [word]."""

    def differs(segments: tuple[str, ...], alignment: str) -> bool:
        if " ".join(segments) == alignment.replace("- ", "").replace(" -", ""):  # the usual case, and quick
            return False
        is_same = "".join(segments).translate(_DELETE_NON_SOUNDS) == alignment.translate(_DELETE_NON_SOUNDS)
        return not is_same and not is_missing(alignment)

    is_retyped = np.fromiter(map(differs, wordlist.segments, alignments), bool, len(alignments))
    # If most words differ, nobody retyped them: the forms are read in another way now.
    return is_retyped & (is_retyped.mean() < 0.5)


def _confidence_in(cell: str) -> float:
    """The number from 0 to 1 in a cell, which may have a decimal comma, or else NaN."""
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return np.nan
    return value if 0 <= value <= 1 else np.nan
