"""The labels in a table with a row for each token, whose words `read_corpus` reads."""

from collections.abc import Iterable, Mapping
from typing import Any


def column_of(text: Any, title: str) -> list[Any]:
    """A column of a data frame, a dict of columns or a list of records. It is empty if the text has none."""
    if isinstance(text, list | tuple):
        has_column = all(isinstance(record, Mapping) and title in record for record in text)
        return [record[title] for record in text] if has_column else []
    is_table = isinstance(text, Mapping) or hasattr(text, "columns")
    return list(text[title]) if is_table and title in text and isinstance(text[title], Iterable) else []
