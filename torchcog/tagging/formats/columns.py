"""A word a line, with any labels after it, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self

from torchcog.tagging.formats.sentence import LineError, Sentence
from torchcog.tagging.tags import TAG_NUMBERS, TAGS

SAMPLE_LINES = 2000
NOT_A_WORD = re.compile(r"-DOCSTART-|# ?[\w. ]+ = |\s*$")  # `# O` is the word #
TITLES = {"word", "words", "token", "tokens", "form"}
BIO_LABEL = re.compile(r"O|[BIESLU]-\S+")
LABEL = re.compile(r"[A-Z][A-Z0-9$_:+|-]*")


class Layout(NamedTuple):
    separator: str  # a tab, or else a space
    width: int
    word_column: int
    tag_column: int | None

    @classmethod
    def of(cls, sample: Sequence[str]) -> Self:
        lines = [line for line in sample if not NOT_A_WORD.match(line)] or ["_"]
        separator = "\t" if 2 * sum("\t" in line.strip() for line in lines) > len(lines) else " "
        width = Counter(len(_split(line, separator)) for line in lines).most_common(1)[0][0]
        columns = list(
            zip(*(row for line in lines if len(row := _split(line, separator)) == width), strict=True)
        )
        is_numbered = width > 1 and len(lines) > 1 and "".join(columns[0][1:]).isdecimal()
        word_column = int(is_numbered and not all(map(LABEL.fullmatch, columns[1])))
        with_tags = [i for i in range(word_column + 1, width) if _most(cell in TAGS for cell in columns[i])]
        return cls(separator, width, word_column, with_tags[0] if with_tags else None)


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")] if separator == "\t" else line.split()


def _most(findings: Iterable[object]) -> bool:
    found = list(map(bool, findings))
    return 2 * sum(found) > len(found)


def looks_like_columns(sample: Sequence[str]) -> bool:
    layout = Layout.of(sample)
    rows = [_split(line, layout.separator) for line in sample if not NOT_A_WORD.match(line)]
    if 10 * sum(len(row) == layout.width for row in rows) < 8 * len(rows):
        return False
    if layout.width == 1:  # one-word sentences are rarer than a word a line
        return len(rows) > 1
    last = [row[-1] for row in rows]
    is_labelled = _most(cell in TAG_NUMBERS or BIO_LABEL.fullmatch(cell) for cell in last)
    has_other_labels = len(rows) > 10 and _most(map(LABEL.fullmatch, last)) and 2 * len(set(last)) < len(rows)
    return is_labelled or has_other_labels or layout.tag_column is not None or layout.separator == "\t"


def read_columns(lines: Iterable[str]) -> Iterator[Sentence]:
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_LINES))
    separator, width, word_column, tag_column = Layout.of(sample)
    start, words, tags, block, rows = 1, list[str](), list[str](), list[str](), list[int]()
    for number, line in enumerate(chain(sample, lines), 1):
        if not NOT_A_WORD.match(line):
            cells = _split(line, separator)
            if separator == " " and len(cells) > width:  # a word with a space in it
                word = slice(word_column, word_column + 1 + len(cells) - width)
                cells[word] = [" ".join(cells[word])]
            if len(cells) <= word_column or not cells[word_column]:
                raise LineError(number, f"has no word in column {word_column + 1}; give it one, or remove it")
            tag = cells[tag_column] if tag_column is not None and tag_column < len(cells) else "_"
            if number > 1 or width == 1 or cells[word_column].lower() not in TITLES or not _are_titles(cells):
                words.append(cells[word_column])
                tags.append(tag or "_")
                rows.append(len(block))
        block.append(line)
        if not line.strip():
            yield Sentence(start, words, tags, block, rows)
            start, words, tags, block, rows = number + 1, [], [], [], []
    if block:
        yield Sentence(start, words, tags, block, rows)


def _are_titles(cells: list[str]) -> bool:
    return not any(cell in TAG_NUMBERS or BIO_LABEL.fullmatch(cell) for cell in cells)


def extended(sentence: Sentence, columns: Sequence[Sequence[str]]) -> list[str]:
    """The sentence's lines, or else its words, with these columns after them."""
    lines = list(sentence.lines or [*sentence.words, ""])
    rows = sentence.rows if sentence.lines else range(len(sentence.words))
    is_spaced = sentence.lines and all(" " in lines[row].strip() and "\t" not in lines[row] for row in rows)
    separator = " " if is_spaced else "\t"
    for row, *cells in zip(rows, *columns, strict=True):
        lines[row] = separator.join([lines[row].rstrip(" "), *cells])
    return lines
