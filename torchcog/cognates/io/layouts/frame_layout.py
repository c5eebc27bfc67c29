"""The columns of `CognateSets.to_frame`, and how a table with those columns is read again."""

from collections.abc import Collection, Iterator, Sequence

from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.wordlist import Table, WordList
from torchcog.cognates.io.sets.result_titles import IN_SOURCE_SUFFIX, result_titles

SET_TITLE = "set"
FRAME_TITLES = ("doculect", "concept", "form", SET_TITLE, "alignment", "confidence")


def user_columns(wordlist: WordList, result_columns: Collection[int]) -> Iterator[tuple[str, Sequence[str]]]:
    """The titles and cells of the list's columns that follow those of `FRAME_TITLES`, since they say more."""
    replaced = {wordlist.origin.columns["doculect"], wordlist.origin.columns["concept"], *result_columns}
    for index, (title, cells) in enumerate(wordlist.table.items()):
        repeats_forms = title_key(title) == "form" and list(cells) == wordlist.spellings
        if index not in replaced and not repeats_forms:
            yield title + IN_SOURCE_SUFFIX if title in FRAME_TITLES else title, cells


def as_result_table(table: Table) -> Table:
    """A table that came from `CognateSets.to_frame`, with the titles that `CognateSets.write` gives."""
    form_column, *result_columns = map(table.titles.index, FRAME_TITLES[2:])
    original_titles = {title + IN_SOURCE_SUFFIX: title for title in FRAME_TITLES}
    columns = [(original_titles.get(title, title), cells) for title, cells in table.items()]
    has_forms_as_typed = sum(title_key(title) == "form" for title, _ in columns) > 1
    left_out = [*result_columns, form_column] if has_forms_as_typed else result_columns
    result = Table.of(column for index, column in enumerate(columns) if index not in left_out)
    for title, index in zip(result_titles(result), result_columns, strict=True):
        result = result.with_column(title, table.columns[index])
    return result
