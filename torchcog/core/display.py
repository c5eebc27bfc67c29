"""Results as HTML for a notebook, and as data frames."""

import zlib
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any

from torchcog.core.errors import UserError

if TYPE_CHECKING:
    import pandas

MAX_ROWS_SHOWN = 12
MAX_SENTENCES_SHOWN = 5
MAX_WORDS_SHOWN = 60  # of a sentence
TitledColumns = Sequence[tuple[str, Any]]  # each column's title, which may repeat, and its cells


def data_frame(columns: TitledColumns, index: Any = None) -> "pandas.DataFrame":
    """A pandas data frame of these columns. An `index` takes the place of the columns that it names."""
    try:
        import pandas
    except ImportError as error:
        raise UserError('to_frame: needs pandas; in a clone, run pip install ".[pandas]"') from error
    columns = [(title, cells) for title, cells in columns if title not in getattr(index, "names", ())]
    frame = pandas.DataFrame(dict(enumerate(cells for _, cells in columns)), index)
    return frame.set_axis([title for title, _ in columns], axis="columns")


def table_html(summary: object, columns: TitledColumns) -> str:
    """A paragraph with `summary`, and a table of the first rows."""
    head = "".join(f"<th>{_escaped(title)}</th>" for title, _ in columns)
    rows = islice(zip(*(cells for _, cells in columns), strict=True), MAX_ROWS_SHOWN)
    body = "".join(f"<tr>{''.join(f'<td>{_escaped(cell)}</td>' for cell in row)}</tr>" for row in rows)
    return f"<p>{_escaped(summary)}</p><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def sentences_html(summary: object, sentences: Iterable[Sequence[Sequence[object]]]) -> str:
    """A paragraph with `summary`, and the first sentences. Each token is a word followed by its labels."""
    html = f"<p>{_escaped(summary)}</p>"
    for tokens in islice(sentences, MAX_SENTENCES_SHOWN):
        line = "".join(_token_html(*token) for token in tokens[:MAX_WORDS_SHOWN])
        ellipsis = " …" if len(tokens) > MAX_WORDS_SHOWN else ""
        html += f'<div dir="auto" style="margin:6px 0">{line}{ellipsis}</div>'
    return html


def _token_html(word: object, *labels: object) -> str:
    """A box with the word above its labels. The first, without a prefix such as B-, gives the colour."""
    kind = str(labels[0]).split("-", 1)[-1]
    colour = "none" if kind in ("O", "_") else f"hsla({zlib.crc32(kind.encode()) % 360},70%,55%,.25)"
    style = f"display:inline-block;margin:1px;padding:1px 4px;text-align:center;background:{colour}"
    caption = _escaped(" ".join(map(str, labels)))
    return f'<span style="{style}">{_escaped(word)}<br><small>{caption}</small></span>'


def _escaped(value: object) -> str:
    """The value as HTML. A dollar, which ASJP uses, gets its own element so that it starts no formula."""
    return escape(str(value)).replace("$", "<span>$</span>")
