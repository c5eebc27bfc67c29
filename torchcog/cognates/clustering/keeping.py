"""Keeping a list's own cognate sets while its other words are placed."""

from dataclasses import replace

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.code_column import read_codes
from torchcog.cognates.io.columns import AUTO, SETS
from torchcog.cognates.io.corrections import corrected_words, proposals_for
from torchcog.cognates.io.notices import name_odd_codes
from torchcog.cognates.io.results import latest_sets
from torchcog.core.errors import UserError
from torchcog.core.progress import log


def codes_to_keep(wordlist: WordList) -> Codes:
    """Those of the column that was named, or else of a corrected result, or else the list's own."""
    column = wordlist.origin.columns.get("cognates")
    codes = wordlist.codes
    latest = latest_sets(wordlist)
    if latest is not None and latest != column and "cognates" not in wordlist.origin.named:
        n_corrected = count_corrections(wordlist)
        # Without a record, COGID may hold corrections too, whereas AUTOCOGID is there to be renewed.
        is_preferred = latest != wordlist.table.find(AUTO + SETS) if n_corrected is None else n_corrected > 0
        if is_preferred or codes is None:
            column = latest
            codes = read_codes(wordlist, latest)
    if codes is None or column is None:
        raise UserError(
            f"{wordlist.source}: has no cognate sets to keep; add a COGID column, or set cognates="
        )
    log.info(f"keeping the sets in column {wordlist.table.titles[column]}; cognates= names another")
    name_odd_codes(wordlist, codes, wordlist.table.titles[column])
    return codes


def count_corrections(wordlist: WordList) -> int | None:
    """How many words were moved by hand in the list's latest result; None if it has no record of that."""
    column = latest_sets(wordlist)
    proposals = None if column is None else proposals_for(wordlist.table, column)
    if column is None or proposals is None:
        return None
    codes = read_codes(wordlist, column)
    ids = np.zeros(len(wordlist), np.int64) if codes is None else codes.main_sets + 1
    return int(corrected_words(wordlist.table.columns[column], ids, proposals).sum())


def with_kept_sets(found: CognateSets, codes: Codes) -> CognateSets:
    """The sets that were `found` around the coded words, under the experts' numbers.

    A new set gets a higher number, as does one whose label is no number or is that of an earlier set.
    """
    kept = codes.whole_words
    is_kept = codes.main_sets >= 0
    n_kept_sets = len(kept.labels)
    set_of_found = n_kept_sets + np.arange(found.ids.max() + 1)
    set_of_found[found.ids[is_kept]] = codes.main_sets[is_kept]
    set_of_found[0] = -1
    main_sets = np.where(is_kept, codes.main_sets, set_of_found[found.ids])

    # Each word's main set comes first, and then any others that the experts gave it.
    coded = np.flatnonzero(main_sets >= 0)
    others = kept.select(kept.sets != codes.main_sets[kept.words])
    words = np.concatenate([coded, others.words])
    order = words.argsort(kind="stable")
    words = words[order]
    sets = np.concatenate([main_sets[coded], others.sets])[order]
    is_in_doubt = np.zeros(len(main_sets), bool)
    is_in_doubt[kept.words[kept.is_doubtful & (kept.sets == codes.main_sets[kept.words])]] = True
    is_doubtful = np.concatenate([is_in_doubt[coded], others.is_doubtful])[order]

    all_codes = Codes(len(main_sets), kept.labels + [""] * len(set_of_found), words, sets, is_doubtful)
    numbers = all_codes.set_numbers()
    ids = np.where(main_sets >= 0, numbers[main_sets], 0)
    all_codes = replace(all_codes, labels=list(map(str, numbers.tolist())))
    confidences = np.where(is_in_doubt, np.nan, np.where(is_kept, 1, found.confidences))
    return CognateSets(found.wordlist, ids, confidences, given_codes=all_codes, by_hand=is_kept)
