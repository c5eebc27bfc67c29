"""Reading hints: the tags that a speaker gives to some words."""

import csv
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from torchcog.core.errors import UserError
from torchcog.core.text import read_lines
from torchcog.tagging.data.bigrams import normalised
from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS, UNTAGGED

WORD, TAG, GUESS = "WORD", "TAG", "GUESS"  # column titles
_ANY_TAG = "|".join([*TAGS, "CONJ"])
_WORD_AND_TAGS = re.compile(rf"(\S+?)(?:\s+|[,;/]\s*)((?:(?:{_ANY_TAG})\b[\s,;/|?]*)+)", re.IGNORECASE)


def read_hints(hints: str | Path | Mapping[str, str], encoding: str | None = None) -> dict[str, set[int]]:
    """The tags that each word may have, as indices into `TAGS`. Words without a tag are left out.

    `hints` is a dictionary such as `{"mill": "NOUN/VERB"}`, or a file that is Unicode or else in `encoding`.
    """
    if isinstance(hints, Mapping):
        if not all(isinstance(text, str) for item in hints.items() for text in item):
            raise UserError("hints: give each word and its tags as strings, as in {'mill': 'NOUN/VERB'}")
        rows = [("hints", word, tags) for word, tags in hints.items()]
    else:
        rows = list(_hints_in_file(Path(hints).expanduser(), encoding))
    word_tags: dict[str, set[int]] = {}
    for place, typed_word, tags in rows:
        word = normalised(typed_word.strip())
        for tag in _tags_in(tags):
            if tag not in TAG_NUMBERS:
                raise UserError(f"{place}: '{tag}' is not a UD tag; give one of {', '.join(TAGS)}")
            if TAG_NUMBERS[tag] == UNTAGGED:
                continue
            if not word:
                raise UserError(f"{place}: {tag} has no word; put the word before its tag")
            word_tags.setdefault(word, set()).add(TAG_NUMBERS[tag])
    return word_tags


def _tags_in(cell: str) -> list[str]:
    """The names in a cell such as "noun, verb?", in capitals."""
    return re.findall(r"[^\s,;/|?]+", cell.upper())


def _hints_in_file(path: Path, encoding: str | None) -> Iterator[tuple[str, str, str]]:
    """Yield each line's place, its word and its tags as typed. Headers and captions are skipped."""
    lines = read_lines(path, encoding)
    delimiter = _delimiter(lines)
    table = [_cells(line, delimiter) for line in lines]
    headers = [index for index, cells in enumerate(table) if {WORD, TAG} <= set(map(str.upper, cells))]
    titles = [cell.upper() for cell in table[headers[0]]] if headers else []
    if delimiter == " " and GUESS in titles:
        raise UserError(f"{path}: with spaces for tabs, answers look like guesses; save it with tabs")
    for index, cells in enumerate(table):
        if index in headers:  # joined files have several
            titles = [cell.upper() for cell in cells]
            continue
        word, tags = _word_and_tags(cells, titles)
        is_caption = headers and index < headers[0] and not TAG_NUMBERS.keys() >= set(_tags_in(tags))
        if not is_caption:
            yield f"{path}, line {index + 1}", word, tags


def _delimiter(lines: list[str]) -> str:
    """The delimiter that stands before a tag on most lines.

    Counting every comma would mislead, since a word may be a comma and an example may hold one.
    """

    def score(delimiter: str) -> float:
        before_tag = re.compile(rf".{delimiter}[\s\"]*(?:{_ANY_TAG}|{TAG}|{WORD})\b", re.IGNORECASE)
        return sum(bool(before_tag.search(line)) for line in lines) * (0.5 if delimiter == " " else 1)

    return max("\t;, ", key=score)


def _cells(line: str, delimiter: str) -> list[str]:
    """Split a line, which may be typed by hand or saved by a spreadsheet."""
    typed = _WORD_AND_TAGS.fullmatch(line.strip())
    if typed and "\t" not in line and typed.string[typed.end(1)] == " ":  # commas then only separate tags
        return [typed[1], typed[2]]
    try:
        [cells] = csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True)
    except csv.Error:  # the word is a quote
        cells = line.split(delimiter)
    return [cell.strip() for cell in cells]


def _word_and_tags(cells: list[str], titles: list[str]) -> tuple[str, str]:
    """The word and the tags in a row: under the titles WORD and TAG, or else in the first two columns."""
    filled = list(filter(None, cells))
    typed = _WORD_AND_TAGS.fullmatch(filled[0]) if len(filled) == 1 else None
    if typed:  # with another delimiter than the rest of the file
        return typed[1], typed[2]
    if not titles and len(filled) == 2:  # indented, or lined up with several tabs
        return filled[0], filled[1]
    by_title = dict(zip(titles or (WORD, TAG), cells, strict=False))
    return by_title.get(WORD, ""), by_title.get(TAG, "")
