"""Tables in memory: the data frames of pandas and polars, dicts of columns, and lists of records.

A *record* is a row as a dict from titles to values. Messages call the table `source`.
"""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Protocol

from torchcog.core.errors import UserError

MISSING_VALUES = ("", "None", "nan", "NaN", "<NA>", "NaT")  # as they are printed


class DataFrame(Protocol):
    """A data frame of pandas or polars."""

    @property
    def columns(self) -> Any: ...


TableInMemory = DataFrame | Mapping[Any, Any] | Iterable[Mapping[Any, Any]]


def records_as_columns(records: Sequence[Any], source: str) -> dict[Any, list[Any]]:
    """The values under each title, with None where a record lacks the title."""
    if not all(isinstance(record, Mapping) for record in records):
        raise UserError(f"{source}: mixes dicts and lists; give every row in the same way")
    titles = dict.fromkeys(title for record in records for title in record)
    return {title: [record.get(title) for record in records] for title in titles}


def titled_columns(frame: Any, source: str) -> list[tuple[Any, list[Any]]]:
    """The title and the values of each column of a data frame or a dict. All have one length.

    The levels of a pandas index come first, unless they only number the rows.
    """
    try:
        # Only `items` gives both of two pandas columns that share a title.
        items = list(frame.items() if hasattr(frame, "items") else ((x, frame[x]) for x in frame.columns))
    except (TypeError, LookupError, ValueError) as error:
        raise UserError(
            f"{source}: a {type(frame).__name__} does not give its columns; give a pandas or polars DataFrame"
        ) from error
    titles = [title for title, _ in items]
    if any(isinstance(title, tuple) for title in titles):
        raise UserError(f"{source}: has several levels of titles; keep one, as with droplevel()")
    if hasattr(frame, "index"):
        levels = map(frame.index.get_level_values, range(frame.index.nlevels))
        meaningful = [level for level in levels if level.name is not None or level.dtype.kind not in "iu"]
        items = [(level.name, level) for level in meaningful if level.name not in titles] + items
    columns = []
    for title, values in items:
        if isinstance(values, Mapping) or not has_items(values):
            raise UserError(f"{source}: {title!r} is no column; give a list of values for each title")
        columns.append((title, values.to_list() if hasattr(values, "to_list") else list(values)))
    if len({len(values) for _, values in columns}) > 1:
        lengths = ", ".join(f"{title} {len(values):,}" for title, values in columns)
        raise UserError(f"{source}: its columns differ in length ({lengths}); give each a value in every row")
    return columns


def has_items(value: Any) -> bool:
    """Whether the value is a list or the like, rather than one cell."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | PathLike)
