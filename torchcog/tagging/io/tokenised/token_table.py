"""A table in memory with a row for each token, in the columns that `TaggedText.to_frame` gives."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from numbers import Real
from typing import Any, Protocol

from torchcog.core.errors import UserError
from torchcog.tagging.io.sentence import Sentence, check_words

ROW = "the table, row"  # in messages, which count the rows from 1
MISSING_VALUES = ("", "None", "nan", "<NA>")  # as they are printed


class TokenFrame(Protocol):
    """A data frame of pandas or polars."""

    @property
    def columns(self) -> Any: ...


TokenTable = TokenFrame | Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]]


def read_token_table(table: Any) -> Iterator[Sentence]:
    """Yield the sentences of a data frame, a dict of columns or a list of records.

    The columns `sentence` and `word` are needed. `tag` gives the tags, and `id` is used to check the order.
    """
    columns = _columns_of(table)
    finished = set()
    for key, run in groupby(range(len(columns["word"])), lambda row: str(columns["sentence"][row])):
        rows = list(run)
        location = f"{ROW} {rows[0] + 1}"
        if key in MISSING_VALUES:
            raise UserError(f"{location}: has no sentence number; give one on every row")
        ids = [columns["id"][row] for row in rows if isinstance(columns["id"][row], Real)]
        if key in finished or ids != sorted(ids):
            problem = f"sentence '{key}' comes again, or its ids are out of order"
            raise UserError(f"{location}: {problem}; number each sentence once, and sort by sentence and id")
        finished.add(key)
        words = check_words([columns["word"][row] for row in rows], f"the table, sentence {key}")
        tags = [tag if isinstance(tag, str) and tag else "_" for tag in map(columns["tag"].__getitem__, rows)]
        yield Sentence(rows[0] + 1, words, tags, rows=range(len(rows)))


def _columns_of(table: Any) -> dict[str, list[Any]]:
    """The table's sentence, word, id and tag, as lists of one length. A missing id or tag is None."""
    if isinstance(table, list):
        if not all(isinstance(record, Mapping) for record in table):
            raise UserError("the table: mixes dicts and lists; give a dict for every token")
        table = {title: [record.get(title) for record in table] for title in set().union(*table)}
    titles = list(table if isinstance(table, Mapping) else table.columns)
    if titles.count("sentence") != 1 or titles.count("word") != 1:
        raise UserError("the table: give a row for each token, with one column `sentence` and one `word`")
    columns: dict[str, list[Any]] = {}
    for title in ("word", "sentence", "id", "tag"):
        values = table[title] if title in titles else [None] * len(columns["word"])
        is_column = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        if is_column:
            columns[title] = values.to_list() if hasattr(values, "to_list") else list(values)
        if not is_column or len(columns[title]) != len(columns["word"]):
            raise UserError(f"the table: `{title}` is not a list with a value for each word; make it one")
    return columns
