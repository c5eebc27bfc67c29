"""The columns that a result adds to a table: sets, alignments and confidences. They replace no user's."""

import numpy as np

from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.sets.corrections import PROPOSED_SET, proposal_cells
from torchcog.cognates.io.sets.result_titles import ALIGNMENT, AUTO_PREFIX, companion_columns, result_titles
from torchcog.cognates.io.sets.stored_sets import PARTS, parts_of


def with_results(sets: CognateSets) -> Table:
    """The list's table with new sets added, or with alignments and confidences that fit the sets it has."""
    table = sets.wordlist.table
    if sets.column is None:
        return _with_new_sets(sets)
    alignments, confidences = companion_columns(table, sets.column)
    if confidences is not None:
        table = table.with_column(table.titles[confidences], confidence_cells(sets))
    if alignments is None and table.find(ALIGNMENT) is None:
        return table.with_column(ALIGNMENT, _alignment_cells(sets))
    if alignments is not None and (sets.is_result or not any(table.columns[alignments])):
        return table.with_column(table.titles[alignments], _alignment_cells(sets))
    return table


def confidence_cells(sets: CognateSets) -> list[str]:
    """[word] Its confidence with two decimals, or "" if it has none."""
    texts = np.array([f"{percent / 100:.2f}" for percent in range(101)] + [""], object)
    return texts[np.nan_to_num(100 * sets.confidences, nan=101).round().astype(int)].tolist()


def _alignment_cells(sets: CognateSets) -> list[str]:
    """[word] Its alignment. Beside partial cognates, EDICTOR and LingPy expect those of its morphemes."""
    parts = parts_of(sets)
    return sets.alignments if parts is None else parts.alignments


def _with_new_sets(sets: CognateSets) -> Table:
    """The table with the three columns of a result, the record of its ids, and any partial cognates."""
    table = sets.wordlist.table
    labels = sets.labels
    columns = labels, _alignment_cells(sets), confidence_cells(sets)
    for title, cells in zip(result_titles(table), columns, strict=True):
        table = table.with_column(title, cells)
    proposals = labels if sets.by_hand is None else proposal_cells(labels, sets.by_hand.tolist())
    table = table.with_column(PROPOSED_SET, proposals)
    if sets.parts is None:
        return table
    title = PARTS if table.find(PARTS, AUTO_PREFIX + PARTS) is None else AUTO_PREFIX + PARTS
    return table.with_column(title, sets.parts.labels)
