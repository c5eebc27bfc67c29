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


def alignment_column(table: Table, sets_column: int) -> int | None:
    """Return the column that aligns the sets in `sets_column`, if there is one."""
    if _result_starts_at(table, sets_column):
        return sets_column + 1
    preferred = (
        AUTO_PREFIX + ALIGNMENT if is_result_column(table, sets_column) else ALIGNMENT + IN_SOURCE_SUFFIX
    )
    column = table.find(preferred, ALIGNMENT)
    # The column may belong to another result.
    return None if column is None or _result_starts_at(table, column - 1) else column


def confidence_column(table: Table, sets_column: int) -> int | None:
    """Return the column with torchcog's confidences for the sets in `sets_column`, if there is one."""
    if _result_starts_at(table, sets_column):
        return sets_column + 2
    column = (
        table.find(AUTO_PREFIX + CONFIDENCE, CONFIDENCE) if is_result_column(table, sets_column) else None
    )
    # The column may belong to another result.
    return None if column is None or _result_starts_at(table, column - 2) else column
