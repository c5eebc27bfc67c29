"""Telling which words of a result were placed by hand.

A result repeats its cognate ids in the column PROPOSED_SET, which users leave alone. The cells of that column
are called proposals here. Unlike a checksum, they travel with the file through spreadsheets and EDICTOR, and
comparing them with the ids shows which words were moved.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from torchcog.cognates.data.wordlist import Table
from torchcog.core.numbering import number

PROPOSED_SET = "PROPOSED_SET"
KEPT_PREFIX = "kept "  # marks a word that a person had placed before the run


def proposal_cells(labels: Sequence[str], is_kept: Iterable[bool]) -> list[str]:
    """Return the column PROPOSED_SET, given each word's cognate ids and whether a person had placed it."""
    return [KEPT_PREFIX + label if kept else label for label, kept in zip(labels, is_kept, strict=True)]


def has_proposals(table: Table, column: int) -> bool:
    """Whether the table has proposals for the sets in this column. Only its latest result can have them."""
    return table.find(PROPOSED_SET) is not None and column == table.find("AUTOCOGID", "COGID")


def proposals_for(table: Table, column: int) -> Sequence[str] | None:
    """Return the proposals for the sets in this column, or None if the table has none."""
    return table.cells(PROPOSED_SET) if has_proposals(table, column) else None


def kept_words(proposals: Sequence[str]) -> np.ndarray:
    """Return [word] whether a person had placed the word before the run."""
    return np.array([cell.startswith(KEPT_PREFIX) for cell in proposals])


def proposed_main_sets(proposals: Sequence[str]) -> np.ndarray:
    """Return [word] the first of the sets that were proposed for the word, numbered from 0."""
    return number([cell.removeprefix(KEPT_PREFIX).partition(" ")[0] for cell in proposals])[1]


def corrected_words(labels: Sequence[str], ids: np.ndarray, proposals: Sequence[str]) -> np.ndarray:
    """Return [word] whether the word has left its proposed set. Renumbering a whole set moves no word.

    `labels` are the cells that now hold the cognate ids, and `ids` [word] are the main sets that were read
    from those, from 1, with 0 for an uncoded word.
    """
    proposed = [cell.removeprefix(KEPT_PREFIX).strip() or "0" for cell in proposals]
    has_new_label = np.array([(new.strip() or "0") != old for new, old in zip(labels, proposed, strict=True)])
    old_labels, old_ids = number(proposed)
    was_coded = np.array([label != "0" for label in old_labels])[old_ids]
    # A set is unchanged if its overlap with the proposed set is as large as either of the two.
    overlap_keys = ids * len(old_labels) + old_ids
    _, overlap_of_word, overlap_sizes = np.unique(overlap_keys, return_inverse=True, return_counts=True)
    n_shared = overlap_sizes[overlap_of_word]
    has_same_members = (n_shared == np.bincount(ids)[ids]) & (n_shared == np.bincount(old_ids)[old_ids])
    return has_new_label & ~(has_same_members & was_coded & (ids > 0))
