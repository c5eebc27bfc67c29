"""Results in a notebook, and as data frames."""

import zlib
from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any

from torchcog.core.errors import UserError

N_ROWS, N_SENTENCES, N_WORDS = 12, 5, 60
Columns = Sequence[tuple[str, Any]]  # titles may repeat


def data_frame(columns: Columns) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise UserError('to_frame: needs pandas; in a clone, run pip install ".[pandas]"') from error
    frame = pandas.DataFrame(dict(enumerate(cells for _, cells in columns)))
    return frame.set_axis([title for title, _ in columns], axis="columns")


def table_html(summary: object, columns: Columns) -> str:
    """The first rows."""
    head = "".join(f"<th>{_text(title)}</th>" for title, _ in columns)
    rows = islice(zip(*(cells for _, cells in columns), strict=True), N_ROWS)
    body = "".join(f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>" for row in rows)
    return f"<p>{_text(summary)}</p><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def sentences_html(summary: object, sentences: Iterable[Sequence[Sequence[object]]]) -> str:
    """The first sentences, with each word's labels below it. The first label gives the colour."""
    lines = (
        "".join(_word_html(*word) for word in words[:N_WORDS]) + " …" * (len(words) > N_WORDS)
        for words in islice(sentences, N_SENTENCES)
    )
    return f"<p>{_text(summary)}</p>" + "".join(
        f'<div dir="auto" style="margin:6px 0">{x}</div>' for x in lines
    )


def _word_html(word: object, *labels: object) -> str:
    kind = str(labels[0]).split("-", 1)[-1]
    colour = "none" if kind in ("O", "_") else f"hsla({zlib.crc32(kind.encode()) % 360},70%,55%,.25)"
    style = f"display:inline-block;margin:1px;padding:1px 4px;text-align:center;background:{colour}"
    return f'<span style="{style}">{_text(word)}<br><small>{_text(" ".join(map(str, labels)))}</small></span>'


def _text(value: object) -> str:
    """In its own element, a dollar, which ASJP has, starts no formula."""
    return escape(str(value)).replace("$", "<span>$</span>")
