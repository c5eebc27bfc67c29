"""Which words of a result were placed by hand.

A result repeats its ids in the column PROPOSED_SET, which users leave alone. Unlike a checksum, that record
travels with the file through spreadsheets and EDICTOR, and tells which words were moved.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from torchcog.cognates.data.wordlist import Table
from torchcog.core.numbering import number

PROPOSED = "PROPOSED_SET"
KEPT = "kept "  # before the id of a word that a person had placed before the run


def proposal_cells(labels: Sequence[str], is_kept: Iterable[bool]) -> list[str]:
    return [KEPT + label if kept else label for label, kept in zip(labels, is_kept, strict=True)]


def has_proposals(table: Table, column: int) -> bool:
    """Whether the sets in this column have a record. Only a table's latest result has one."""
    return table.find(PROPOSED) is not None and column == table.find("AUTOCOGID", "COGID")


def proposals_for(table: Table, column: int) -> Sequence[str] | None:
    return table.cells(PROPOSED) if has_proposals(table, column) else None


def kept_words(proposals: Sequence[str]) -> np.ndarray:
    return np.array([cell.startswith(KEPT) for cell in proposals])


def proposed_main_sets(proposals: Sequence[str]) -> np.ndarray:
    """[word] The first of its sets in the record, numbered from 0."""
    return number([cell.removeprefix(KEPT).partition(" ")[0] for cell in proposals])[1]


def corrected_words(labels: Sequence[str], ids: np.ndarray, proposals: Sequence[str]) -> np.ndarray:
    """[word] Whether it has left the set that was written. A new number for a whole set is no change."""
    proposed = [cell.removeprefix(KEPT).strip() or "0" for cell in proposals]
    differs = np.array([(label.strip() or "0") != old for label, old in zip(labels, proposed, strict=True)])
    old_labels, old_ids = number(proposed)
    was_coded = np.array([label != "0" for label in old_labels])[old_ids]
    _, overlaps, overlap_sizes = np.unique(
        ids * len(old_labels) + old_ids, return_inverse=True, return_counts=True
    )
    sizes = overlap_sizes[overlaps]
    has_same_members = (sizes == np.bincount(ids)[ids]) & (sizes == np.bincount(old_ids)[old_ids])
    return differs & ~(has_same_members & was_coded & (ids > 0))
