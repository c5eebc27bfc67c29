"""Cognate ids in a wide sheet: a row of ids below each row of words, or a column of ids after each column."""

import re
from collections.abc import Sequence

from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.sets.id_cells import ID_SEPARATOR, is_short_id, split_ids
from torchcog.cognates.io.tables.cells import is_missing
from torchcog.cognates.io.tables.header import SourceTable
from torchcog.core.errors import UserError

IdCells = dict[tuple[int, int], str]  # the cells of ids, by the row and column of the words that they code

_ID_TITLE = re.compile(r"(?:\b|_)(cog|[ck]ogn\w*|cogids?|sets?|codes?|coding|ids?|class(es)?)(?:\b|_)")
# Stricter than `is_short_id`, since without such a title a word of two letters must not pass for an id.
_UNMISTAKABLE_ID = re.compile(r"\W*(?:\d+[a-z]?|[A-Za-z]\d*|[IVX]+)\W*")


def split_id_columns(table: Table, word_columns: Sequence[int]) -> tuple[list[int], IdCells]:
    """Return the columns of ids that directly follow any of the `word_columns`, and their cells.

    Such a column has no title, or one like "set". Both results are empty unless there are at least two,
    since a single column of ids gives the set of its whole row.
    """
    id_columns: list[int] = []
    for word_column in word_columns:
        column = word_column + 1
        if column < len(table.titles) and word_column not in id_columns:
            title = name_key(table.titles[column])
            if (not title or _ID_TITLE.search(title)) and _holds_ids(table.columns[column], bool(title)):
                id_columns.append(column)
    if len(id_columns) < 2:
        return [], {}
    id_cells = {(row, i - 1): cell for i in id_columns for row, cell in enumerate(table.columns[i])}
    return id_columns, id_cells


def split_id_rows(
    rows: SourceTable, label_column: int, word_columns: Sequence[int]
) -> tuple[SourceTable, IdCells]:
    """Return the rows of words alone, and the ids that stood below them, by their index among those rows.

    In the `label_column`, a row of ids has nothing, the label of the row above, or a word such as "set".
    """
    table = rows.table
    labels = [name_key(cell) for cell in table.columns[label_column]]
    word_rows: list[int] = []
    id_cells: IdCells = {}
    for row, label in enumerate(labels):
        follows_words = bool(word_rows) and word_rows[-1] == row - 1
        may_hold_ids = follows_words and (label in ("", labels[row - 1]) or _ID_TITLE.search(label))
        if may_hold_ids and _holds_ids([table.columns[column][row] for column in word_columns]):
            id_cells |= {(len(word_rows) - 1, column): table.columns[column][row] for column in word_columns}
        else:
            word_rows.append(row)
    if not id_cells:
        return rows, {}
    return rows._replace(
        numbers=[rows.numbers[row] for row in word_rows], table=table.take(word_rows)
    ), id_cells


def ids_of_forms(id_cell: str, n_forms: int, place: str) -> list[str]:
    """Share a cell of ids out among the forms that it codes. `place` names its row in an error."""
    ids = ID_SEPARATOR.split(id_cell.strip())
    if n_forms == 1 or len(ids) == 1:
        return [id_cell.strip()] * n_forms
    if len(ids) != n_forms:
        raise UserError(
            f"{place}: {n_forms} forms have the ids '{id_cell}'; give one id for all, or one for each"
        )
    return ids


def _holds_ids(cells: Sequence[str], has_id_title: bool = False) -> bool:
    """Whether the cells hold at least one id, and nothing else."""
    ids = [id_ for cell in cells if not is_missing(cell) for id_ in split_ids(cell.strip())]
    are_ids = (_UNMISTAKABLE_ID.fullmatch(id_) or (has_id_title and is_short_id(id_)) for id_ in ids)
    return bool(ids) and all(are_ids)
