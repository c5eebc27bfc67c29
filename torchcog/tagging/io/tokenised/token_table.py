"""A table in memory with a row for each token, in the columns that `TaggedText.to_frame` gives."""

from collections.abc import Iterator
from itertools import groupby
from numbers import Real
from typing import Any

from torchcog.core.errors import UserError
from torchcog.core.frames import MISSING_VALUES, titled_columns
from torchcog.tagging.io.sentence import Sentence, check_words

TABLE = "the table"  # in messages
ROW = f"{TABLE}, row"  # which count the rows from 1


def read_token_table(table: Any) -> Iterator[Sentence]:
    """Yield the sentences of a data frame or a dict of columns.

    The columns `sentence` and `word` are needed. `tag` gives the tags, and `id` is used to check the order.
    """
    given = titled_columns(table, TABLE)
    titles = [title for title, _ in given]
    if titles.count("sentence") != 1 or titles.count("word") != 1:
        raise UserError(f"{TABLE}: give a row for each token, with one column `sentence` and one `word`")
    blanks: list[Any] = [None] * len(dict(given)["word"])
    columns = {"id": blanks, "tag": blanks} | dict(given)
    finished = set()
    for key, run in groupby(range(len(blanks)), lambda row: str(columns["sentence"][row])):
        rows = list(run)
        location = f"{ROW} {rows[0] + 1}"
        if key in MISSING_VALUES:
            raise UserError(f"{location}: has no sentence number; give one on every row")
        ids = [columns["id"][row] for row in rows if isinstance(columns["id"][row], Real)]
        if key in finished or ids != sorted(ids):
            problem = f"sentence '{key}' comes again, or its ids are out of order"
            raise UserError(f"{location}: {problem}; number each sentence once, and sort by sentence and id")
        finished.add(key)
        words = check_words([columns["word"][row] for row in rows], f"{TABLE}, sentence {key}")
        tags = [tag if isinstance(tag, str) and tag else "_" for tag in map(columns["tag"].__getitem__, rows)]
        yield Sentence(rows[0] + 1, words, tags, rows=range(len(rows)))
