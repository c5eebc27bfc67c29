"""Files of training pairs: two words a line, then optionally a number, which is ignored."""

import re

import torch

from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.sounds.encoding import encode
from torchcog.cognates.data.sounds.transcription import decide_transcription
from torchcog.cognates.io.delimited import DELIMITERS, split_rows
from torchcog.core.errors import UserError

_NUMBER = re.compile(r"\s*[-+]?(?:\d*[.,]?\d*(?:[eE][-+]?\d+)?)\s*")


def pair_delimiter(lines: list[str]) -> str | None:
    """The delimiter under which the first line is a pair, if there is one."""
    first = [next((line for line in lines if line.strip(" " + DELIMITERS) and line[0] != "#"), "")]
    rows = ((delimiter, cells) for delimiter in DELIMITERS for _, cells in split_rows(first, delimiter))
    return next((delimiter for delimiter, cells in rows if _is_pair(cells)), None)


def read_pair_file(lines: list[str], delimiter: str, source: str, transcription: str) -> WordPairs:
    rows: list[int] = []
    forms: list[str] = []
    for row, cells in split_rows(lines, delimiter):
        if cells[0].startswith("#"):
            continue
        if not _is_pair(cells):
            raise UserError(f"{source}, row {row}: not a pair; write two words and at most a number")
        rows += row, row
        forms += cells[:2]
    transcription = decide_transcription(dict.fromkeys(forms), transcription, source)
    _, words, ids = encode(forms, transcription, source, rows)
    return WordPairs(words, torch.from_numpy(ids).int().view(-1, 2), source, transcription)


def _is_pair(cells: list[str]) -> bool:
    return len(cells) >= 2 and all(map(str.strip, cells[:2])) and all(map(_NUMBER.fullmatch, cells[2:]))
