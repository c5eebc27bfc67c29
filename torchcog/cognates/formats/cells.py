"""What linguists type into a cell: variants, notes, marks for missing data, and cognate ids."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from torchcog.core.numbering import number

_MISSING = re.compile(r"[\s?\-–—_.…∅Ø0]*|XXX|[nN]/[aA]|#N/A|[nN]\.[adAD]\.|(?i:no data|missing|unknown)")
_PHONETIC_BRACKETS = re.compile(r"(?:^|(?<=[,;~]))\s*(?:/([^/\s][^/]*)/|\[([^\]]*)\])(?=\s*(?:$|[,;~(\[{<]))")
_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>")
_SEPARATOR = re.compile(r"[,;/，；\n]|\s~\s")
_ANY_OF_THESE = re.compile(r"[,;/，；\n~(\[{<]")
_WHOLE_FLOAT = re.compile(r"^([-−]?\d+)\.0$")


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip()))


def forms_in(cell: str) -> list[str]:
    """The forms in a cell, without notes in brackets."""
    if is_missing(cell):
        return []
    if not _ANY_OF_THESE.search(cell):
        return [cell.strip()]
    cell, n_notes = _PHONETIC_BRACKETS.sub(r"\1\2", cell), 1
    while n_notes:  # inner brackets first
        cell, n_notes = _NOTE.subn("", cell)
    return [form.strip() for form in _SEPARATOR.split(cell) if not is_missing(form)]


def cognate_labels(cells: Sequence[str], literal: bool = False) -> np.ndarray | None:
    """Labels as integers, or None if there are none; -1 is not coded.

    Unless `literal`, 0 is not coded and a negative id is a loan, a set of its own.
    """
    typed, ids = number(cells)
    plain = (unicodedata.normalize("NFKC", cell).strip() for cell in typed)
    # A spreadsheet may have turned 7 into 7.0.
    labels, sets = number([label if literal else _WHOLE_FLOAT.sub(r"\1", label) for label in plain])
    sets = sets[ids]
    uncoded = np.array([not label if literal else is_missing(label) for label in labels])[sets]
    if not literal:
        borrowed = np.array([bool(re.fullmatch(r"[-−]\d+", label)) for label in labels])[sets]
        sets[borrowed] = len(labels) + np.arange(borrowed.sum())
    return None if uncoded.all() else np.where(uncoded, -1, sets)
