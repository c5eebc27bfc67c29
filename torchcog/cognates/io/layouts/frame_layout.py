"""The columns of `CognateSets.to_frame`, and how a table with those columns is read again."""

from collections.abc import Collection
from typing import Any

from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.sets.result_titles import IN_SOURCE_SUFFIX, result_titles

FRAME_TITLES = ("doculect", "concept", "form", "set", "alignment", "confidence")


def with_user_columns(
    main_columns: list[tuple[str, Any]], wordlist: WordList, left_out: Collection[int]
) -> list[tuple[str, Any]]:
    """The titles and cells of the `main_columns`, and then those of the list's columns that say more.

    `left_out` are the indices of further columns that the main ones replace.
    """
    replaced = {wordlist.origin.columns["doculect"], wordlist.origin.columns["concept"], *left_out}
    columns = list(main_columns)
    for index, (title, cells) in enumerate(wordlist.table.items()):
        repeats_forms = title_key(title) == "form" and list(cells) == wordlist.spellings
        if index not in replaced and not repeats_forms:
            columns.append((title + IN_SOURCE_SUFFIX if title in FRAME_TITLES else title, cells))
    return columns


def as_result_table(table: Table) -> Table:
    """A table that came from `CognateSets.to_frame`, with the titles that `CognateSets.write` gives.

    Any other table is returned as it is.
    """
    if not set(FRAME_TITLES) <= set(table.titles):
        return table
    main_columns = [table.titles.index(title) for title in FRAME_TITLES]
    form_column, *result_columns = main_columns[2:]
    original_titles = {title + IN_SOURCE_SUFFIX: title for title in FRAME_TITLES}
    titles = [original_titles.get(title, title) for title in table.titles]
    has_forms_as_typed = list(map(title_key, titles)).count("form") > 1
    left_out = [*result_columns, form_column] if has_forms_as_typed else result_columns
    result = Table.of(
        item for i, item in enumerate(zip(titles, table.columns, strict=True)) if i not in left_out
    )
    for title, column in zip(result_titles(result), result_columns, strict=True):
        result = result.with_column(title, table.columns[column])
    return result
