"""Reading files of training pairs: two words a line, then optionally a number, which is ignored."""

import re
from itertools import islice

import torch

from torchcog.cognates.data.names import title_key
from torchcog.cognates.data.pairs import WordPairs
from torchcog.cognates.data.sounds.encoding import encode_forms
from torchcog.cognates.data.sounds.transcription import decide_transcription
from torchcog.cognates.io.files.delimited import DELIMITERS, split_rows
from torchcog.cognates.io.tables.titles import TITLES
from torchcog.core.errors import UserError

N_SAMPLED_LINES = 10
_NUMBER_OR_BLANK = re.compile(r"\s*[-+]?(?:\d*[.,]?\d*(?:[eE][-+]?\d+)?)\s*")


def pair_delimiter(lines: list[str]) -> str | None:
    """Return the delimiter of a pair file, or None if the lines are not those of a pair file.

    The first line decides. If that is no pair but most of the next are, and none is a word list's header,
    this is a pair file with a bad first row, which `read_pair_file` then reports.
    """
    filled = (line for line in lines if line.strip(" " + DELIMITERS) and line[0] != "#")
    sample = list(islice(filled, N_SAMPLED_LINES))
    for delimiter in DELIMITERS:
        if any(_is_pair(cells) for _, cells in split_rows(sample[:1], delimiter)):
            return delimiter
    delimiter = max(DELIMITERS, key="".join(sample).count)
    rows = [cells for _, cells in split_rows(sample, delimiter)]
    keys = {title_key(cell) for cells in rows for cell in cells}
    has_header = not keys.isdisjoint(TITLES["doculect"] + TITLES["concept"])
    are_mostly_pairs = 2 * sum(map(_is_pair, rows[1:])) > len(rows[1:])
    return delimiter if are_mostly_pairs and not has_header else None


def read_pair_file(lines: list[str], delimiter: str, source: str, transcription: str) -> WordPairs:
    """Return the pairs in the lines of the file `source`. `transcription` is "ipa", "asjp" or "auto"."""
    row_of_form: list[int] = []
    forms: list[str] = []
    for row, cells in split_rows(lines, delimiter):
        if cells[0].startswith("#"):
            continue
        if not _is_pair(cells):
            raise UserError(f"{source}, row {row}: not a pair; write two words and at most a number")
        row_of_form += [row, row]
        forms += cells[:2]
    transcription = decide_transcription(dict.fromkeys(forms), transcription, source)
    _, distinct_forms, form_ids = encode_forms(forms, transcription, source, row_of_form)
    return WordPairs(distinct_forms, torch.from_numpy(form_ids).int().view(-1, 2), source, transcription)


def _is_pair(cells: list[str]) -> bool:
    has_two_words = len(cells) >= 2 and all(map(str.strip, cells[:2]))
    return has_two_words and all(map(_NUMBER_OR_BLANK.fullmatch, cells[2:]))
