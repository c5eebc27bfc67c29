"""Parsing one cell of cognate ids, such as `3`, `3?`, `3, 12` or `eye:A`."""

import re
from collections.abc import Collection

from torchcog.cognates.io.tables.cells import is_missing

NOT_AVAILABLE = ("NA", "NaN", "nan", "None", "NULL")  # a blank, as R, pandas and databases write it
# The + of a number such as 1E+05, as spreadsheets and R write 100000, separates nothing.
ID_SEPARATOR = re.compile(r"\s*(?!(?<=\d[eE])\+\d\d)[,;/|&+]\s*|\s+(?:or|and)\s+")
LOAN_ID = re.compile(r"[-−]\d+")  # a negative id marks a loan

_SHORT_ID = r"[-−]?\d+(?:\.0|[a-z])?|[A-Za-z]{1,2}\d*"
# A bracket may open before one id and close after the next.
_SHORT_ID_IN_DOUBT = re.compile(rf"[(\[?\s]*({_SHORT_ID})[()\]?\s]*")
_QUESTION_MARKS = re.compile(r"^\?+\s*|\s*(?:\(\?\)|\?+)$")
_SPACE_BETWEEN_IDS = re.compile(r"\s+(?!\(?\?\)?(?:\s|$))")  # a question mark belongs to the id before it
_WITH_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE]\+\d\d")
_WHOLE_NUMBER = re.compile(r"(-?)0*(\d+?)(?:\.0)?")  # a spreadsheet turns 7 into 7.0, and 07 into 7


def split_ids(cell: str, whole_cells: Collection[str] = (), split_at_spaces: bool = False) -> list[str]:
    """Return the ids in a cell such as `3, 12`, each with its mark of doubt if it has one.

    A label such as `lie, recline:A` stays whole. It is split only if all its pieces are short ids, or if one
    is among `whole_cells`, the cells of the same column. With `split_at_spaces`, every space separates ids.
    """
    if cell.isdecimal():
        return [cell]
    if is_missing(cell):
        return []
    pieces = list(filter(None, ID_SEPARATOR.split(cell)))
    are_short = all(is_short_id(word) for piece in pieces for word in _SPACE_BETWEEN_IDS.split(piece))
    if not (are_short or any(piece in whole_cells for piece in pieces)):
        pieces = [cell]
    ids = []
    for piece in pieces:
        words = _SPACE_BETWEEN_IDS.split(piece)
        are_ids = all(is_short_id(word) or word in whole_cells for word in words)
        ids += words if split_at_spaces or are_ids else [piece]
    if not ids:
        return []
    # IELex writes because:E/Z for because:E and because:Z.
    concept, colon, _ = ids[0].rpartition(":")
    return [id_ if ":" in id_ else concept + colon + id_ for id_ in ids]


def is_short_id(text: str) -> bool:
    """Whether the text is a number or a letter or two, with or without a mark of doubt."""
    return bool(_SHORT_ID_IN_DOUBT.fullmatch(text))


def is_doubtful(id_: str) -> bool:
    """Whether the id has a mark of doubt, as `3?` and `(3)` do."""
    return not id_.isdecimal() and _without_doubt(id_) != id_


def label_of(id_: str) -> str:
    """Return the id without a mark of doubt, leading zeros or an exponent, or "" if it names no set."""
    if id_.isdecimal():
        return id_.lstrip("0")
    label = _without_doubt(id_)
    if _WITH_EXPONENT.fullmatch(label):
        label = f"{float(label):.15g}"
    if number := _WHOLE_NUMBER.fullmatch(label):
        label = number[1] + number[2]
    return "" if is_missing(label) or label in NOT_AVAILABLE else label


def as_one_id(label: str) -> str:
    """Return the label with _ for the spaces and punctuation at which `split_ids` would split it."""
    return re.sub(r"[\s,;/|&+]+", "_", label.strip())


def _without_doubt(id_: str) -> str:
    short = _SHORT_ID_IN_DOUBT.fullmatch(id_)
    return short[1] if short else _QUESTION_MARKS.sub("", id_)
