"""Keeping the cognate sets that a list already has, while its other words are placed."""

from dataclasses import replace

import numpy as np

from torchcog.cognates.data.codes import Codes
from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.sets.code_column import read_codes
from torchcog.cognates.io.sets.corrections import corrected_words, proposals_for
from torchcog.cognates.io.sets.stored_sets import latest_sets, sets_to_keep
from torchcog.cognates.io.tables.notices import report_odd_codes
from torchcog.core.errors import UserError
from torchcog.core.progress import log


def codes_to_keep(wordlist: WordList) -> Codes:
    """The sets that `keep=true` keeps, as `sets_to_keep` chooses them. Raises a `UserError` without any."""
    column, codes = sets_to_keep(wordlist)
    if codes is None or column is None:
        raise UserError(
            f"{wordlist.source}: has no cognate sets to keep; add a COGID column, or set cognates="
        )
    log.info(f"keeping the sets in column {wordlist.table.titles[column]}; cognates= names another")
    report_odd_codes(wordlist, codes, wordlist.table.titles[column])
    return codes


def count_corrections(wordlist: WordList) -> int | None:
    """How many words were moved by hand in the list's latest result, or None if it has no record of that."""
    column = latest_sets(wordlist)
    proposals = None if column is None else proposals_for(wordlist.table, column)
    if column is None or proposals is None:
        return None
    codes = read_codes(wordlist, column)
    ids = np.zeros(len(wordlist), np.int64) if codes is None else codes.main_sets + 1
    return int(corrected_words(wordlist.table.columns[column], ids, proposals).sum())


def with_kept_sets(clustered: CognateSets, codes: Codes) -> CognateSets:
    """Combine the experts' `codes` with the sets that were `clustered` around them.

    A kept set has the experts' number. A new set gets a higher one, as does a set whose label is no number
    or is that of an earlier set. A kept word has the confidence 1, or none if its set was doubted.
    """
    kept = codes.whole_words
    is_kept = codes.main_sets >= 0
    # A cluster with a kept word is that word's set. The others are new sets, which follow the kept ones.
    set_of_cluster = len(kept.labels) + np.arange(clustered.ids.max() + 1)
    set_of_cluster[clustered.ids[is_kept]] = codes.main_sets[is_kept]
    set_of_cluster[0] = -1
    main_sets = np.where(is_kept, codes.main_sets, set_of_cluster[clustered.ids])

    is_main = kept.sets == codes.main_sets[kept.words]  # [judgement]
    is_in_doubt = np.zeros(len(main_sets), bool)  # [word]
    is_in_doubt[kept.words[kept.is_doubtful & is_main]] = True

    # Each word's main set comes first, and then any others that the experts gave it.
    coded = np.flatnonzero(main_sets >= 0)
    others = kept.select(~is_main)
    words = np.concatenate([coded, others.words])
    order = words.argsort(kind="stable")
    sets = np.concatenate([main_sets[coded], others.sets])[order]
    is_doubtful = np.concatenate([is_in_doubt[coded], others.is_doubtful])[order]
    all_codes = Codes(
        len(main_sets), kept.labels + [""] * len(set_of_cluster), words[order], sets, is_doubtful
    )

    numbers = all_codes.set_numbers()
    all_codes = replace(all_codes, labels=list(map(str, numbers.tolist())))
    ids = np.where(main_sets >= 0, numbers[main_sets], 0)
    confidences = np.where(is_kept, 1, clustered.confidences)
    confidences[is_in_doubt] = np.nan
    return CognateSets(clustered.wordlist, ids, confidences, given_codes=all_codes, by_hand=is_kept)
