"""Wide sheets in which a row of cognate ids follows each row of words."""

import re
from collections.abc import Sequence

from torchcog.cognates.formats.cells import is_missing
from torchcog.cognates.formats.columns import Rows
from torchcog.cognates.names import name_key
from torchcog.cognates.wordlist import Table
from torchcog.core.errors import UserError

# Unlike a short word, an id is a number or a capital.
_ID = r"(?:[-−]?\d+[a-z]?|[A-Z]\d*)\??"
_IDS = re.compile(rf"\s*{_ID}(?:\s*[,;/ ]\s*{_ID})*\s*")
_LABEL_OF_IDS = re.compile(r"\b(cog\w*|sets?|codes?|coding|ids?|class(es)?)\b")


def split_code_rows(
    rows: Rows, label: int, word_columns: Sequence[int]
) -> tuple[Rows, dict[tuple[int, int], str]]:
    """The rows of words, and by (index among those, column) the ids that stood below a cell.

    In the column `label`, a row of ids has nothing, the label above, or a word such as "set".
    """
    table = rows.table
    labels = [name_key(cell) for cell in table.columns[label]]
    word_rows: list[int] = []
    ids: dict[tuple[int, int], str] = {}
    for row in range(len(labels)):
        follows_words = bool(word_rows) and word_rows[-1] == row - 1
        has_own_label = labels[row] not in ("", labels[row - 1]) and not _LABEL_OF_IDS.search(labels[row])
        if follows_words and not has_own_label and _holds_ids([table.columns[x][row] for x in word_columns]):
            ids |= {(len(word_rows) - 1, column): table.columns[column][row] for column in word_columns}
        else:
            word_rows.append(row)
    if not ids:
        return rows, {}
    columns: list[Sequence[str]] = [[cells[row] for row in word_rows] for cells in table.columns]
    return rows._replace(
        numbers=[rows.numbers[row] for row in word_rows], table=Table(table.titles, columns)
    ), ids


def ids_of_forms(cell: str, n_forms: int, place: str) -> list[str]:
    """A cell's ids for each of the forms above it."""
    ids = re.split(r"\s*[,;/]\s*", cell.strip())
    if n_forms == 1 or len(ids) == 1:
        return [cell.strip()] * n_forms
    if len(ids) != n_forms:
        raise UserError(
            f"{place}: {n_forms} forms have the ids '{cell}'; give one id for all, or one for each"
        )
    return ids


def _holds_ids(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return bool(filled) and all(map(_IDS.fullmatch, filled))
