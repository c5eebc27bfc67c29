"""The titles of the columns that hold a result, and finding those columns again. Columns count from 0."""

from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.wordlist import Table
from torchcog.cognates.io.sets.corrections import has_proposals

COGID = "COGID"
ALIGNMENT = "ALIGNMENT"
CONFIDENCE = "CONFIDENCE"
RESULT_TITLES = (COGID, ALIGNMENT, CONFIDENCE)  # `cluster` writes these side by side
AUTO_PREFIX = "AUTO"  # put before the title of a result when the user has a column of that title
IN_SOURCE_SUFFIX = "_IN_SOURCE"  # appended to the title of a user's column when torchcog needs that title


def _result_starts_at(table: Table, column: int) -> bool:
    """Whether this column and the next two have the `RESULT_TITLES`, with or without AUTO."""
    titles = table.titles[column : column + len(RESULT_TITLES)]
    return tuple(title_key(title).upper().removeprefix(AUTO_PREFIX) for title in titles) == RESULT_TITLES


def is_result_column(table: Table, column: int) -> bool:
    """Whether `cluster` wrote the sets in this column, even if columns were moved or deleted since."""
    is_auto = column == table.find(AUTO_PREFIX + COGID)
    return is_auto or has_proposals(table, column) or _result_starts_at(table, column)


def result_titles(table: Table) -> list[str]:
    """Return the titles for a new result's sets, alignments and confidences.

    Each gets the prefix AUTO if the table has that title already. An earlier result under AUTOCOGID keeps its
    titles, and so is replaced.
    """
    earlier = table.find(AUTO_PREFIX + COGID)
    if earlier is not None and _result_starts_at(table, earlier):
        return table.titles[earlier : earlier + len(RESULT_TITLES)]
    return [
        title if table.find(title, AUTO_PREFIX + title) is None else AUTO_PREFIX + title
        for title in RESULT_TITLES
    ]


def companion_columns(table: Table, sets_column: int | None) -> tuple[int | None, int | None]:
    """Return the column that aligns the sets in `sets_column`, and that of torchcog's confidences in them.

    Either is None if the table lacks it, and both are for sets that stand in no column.
    """

    def find(offset: int, *titles: str) -> int | None:
        """The column with one of these titles, unless it stands `offset` after the sets of another result."""
        column = table.find(*titles)
        return None if column is None or _result_starts_at(table, column - offset) else column

    if sets_column is None:
        return None, None
    if _result_starts_at(table, sets_column):
        return sets_column + 1, sets_column + 2
    if is_result_column(table, sets_column):
        return find(1, AUTO_PREFIX + ALIGNMENT, ALIGNMENT), find(2, AUTO_PREFIX + CONFIDENCE, CONFIDENCE)
    return find(1, ALIGNMENT + IN_SOURCE_SUFFIX, ALIGNMENT), None
