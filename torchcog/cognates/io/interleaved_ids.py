"""Wide sheets in which a row of cognate ids follows each row of words, or a column each column."""

import re
from collections.abc import Sequence

from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.cells import is_missing
from torchcog.cognates.io.columns import Rows
from torchcog.cognates.io.id_cells import ID_SEPARATOR, is_short_id, split_ids
from torchcog.core.errors import UserError

IdCells = dict[tuple[int, int], str]  # by the row and column of the words that they code

_NAMES_IDS = re.compile(r"(?:\b|_)(cog|[ck]ogn\w*|cogids?|sets?|codes?|coding|ids?|class(es)?)(?:\b|_)")
# Where no title says that they are ids, a short word must not pass for one.
_PLAINLY_AN_ID = re.compile(r"\W*(?:\d+[a-z]?|[A-Za-z]\d*|[IVX]+)\W*")


def split_id_columns(table: Table, word_columns: Sequence[int]) -> tuple[list[int], IdCells]:
    """The columns of ids that follow some of the `word_columns`, and their cells."""
    id_columns: list[int] = []
    for column in (x + 1 for x in word_columns if x + 1 < len(table.titles)):
        title = name_key(table.titles[column])
        is_named = bool(_NAMES_IDS.search(title))
        if (
            column - 1 not in id_columns
            and (is_named or not title)
            and _holds_ids(table.columns[column], is_named)
        ):
            id_columns.append(column)
    if len(id_columns) < 2:  # a single one gives the set of its whole row
        return [], {}
    cells = {(row, x - 1): cell for x in id_columns for row, cell in enumerate(table.columns[x])}
    return id_columns, cells


def split_id_rows(rows: Rows, label: int, word_columns: Sequence[int]) -> tuple[Rows, IdCells]:
    """The rows of words, and the ids that stood below them.

    In the column `label`, a row of ids has nothing, the label above, or a word such as "set".
    """
    table = rows.table
    labels = [name_key(cell) for cell in table.columns[label]]
    word_rows: list[int] = []
    ids: IdCells = {}
    for row in range(len(labels)):
        follows_words = bool(word_rows) and word_rows[-1] == row - 1
        may_hold_ids = labels[row] in ("", labels[row - 1]) or _NAMES_IDS.search(labels[row])
        if (
            follows_words
            and may_hold_ids
            and _holds_ids([table.columns[x][row] for x in word_columns], False)
        ):
            ids |= {(len(word_rows) - 1, column): table.columns[column][row] for column in word_columns}
        else:
            word_rows.append(row)
    if not ids:
        return rows, {}
    columns: list[Sequence[str]] = [[cells[row] for row in word_rows] for cells in table.columns]
    numbers = [rows.numbers[row] for row in word_rows]
    return rows._replace(numbers=numbers, table=Table(table.titles, columns)), ids


def ids_of_forms(cell: str, n_forms: int, place: str) -> list[str]:
    """A cell's ids for each of the forms that it codes."""
    ids = ID_SEPARATOR.split(cell.strip())
    if n_forms == 1 or len(ids) == 1:
        return [cell.strip()] * n_forms
    if len(ids) != n_forms:
        raise UserError(
            f"{place}: {n_forms} forms have the ids '{cell}'; give one id for all, or one for each"
        )
    return ids


def _holds_ids(cells: Sequence[str], is_named: bool) -> bool:
    ids = [id_ for cell in cells if not is_missing(cell) for id_ in split_ids(cell.strip())]
    return bool(ids) and all(_PLAINLY_AN_ID.fullmatch(id_) or (is_named and is_short_id(id_)) for id_ in ids)
