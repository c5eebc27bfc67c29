"""A word a line, with any labels beside it, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self

from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS
from torchcog.tagging.io.sample import SAMPLE_LINES
from torchcog.tagging.io.sentence import LineError, Sentence

NOT_A_WORD = re.compile(r"-DOCSTART-|# ?\w[\w. ]*( =|:) |(```\w*)?\s*$")  # but `# O` is the word #
TITLES = {"word", "words", "token", "tokens", "form"}
LABEL_TITLES = {"tag", "tags", "pos", "upos", "label", "labels", "ner", "lemma"}
MAX_HEADING_LINES = 6
BIO_LABEL = re.compile(r"O|[BIESLU]-\S+")
LABEL = re.compile(r"[A-Z][A-Z0-9$_:+|-]*")


class Layout(NamedTuple):
    separator: str  # a tab, or else a space
    width: int
    word_column: int
    tag_column: int | None

    @classmethod
    def of(cls, sample: Sequence[str]) -> Self:
        lines = word_lines(sample[_n_heading_lines(sample) :]) or ["_"]
        separator = "\t" if most("\t" in line.strip() for line in lines) else " "
        rows = [_split(line, separator) for line in lines]
        width = Counter(map(len, rows)).most_common(1)[0][0]
        columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
        with_tags = [i for i, column in enumerate(columns) if width > 1 and most(x in TAGS for x in column)]
        others = [i for i, column in enumerate(columns) if not most(map(is_known_label, column))] or [0]
        is_numbered = others[1:] and len(rows) > 1 and "".join(columns[others[0]][1:]).isdecimal()
        word_column = others[1] if is_numbered else others[0]
        return cls(separator, width, word_column, next((i for i in with_tags if i != word_column), None))


def word_lines(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if not NOT_A_WORD.match(line)]


def _n_heading_lines(sample: Sequence[str]) -> int:
    """Those up to a row such as `Word Tag`, above which a spreadsheet may have a title."""
    for number, line in enumerate(sample[:MAX_HEADING_LINES], 1):
        cells = line.split("\t") if "\t" in line else line.split(None, 2)
        titles = {cell.strip().lower() for cell in cells}
        if any(map(is_known_label, cells)):
            break
        if titles & TITLES and titles & LABEL_TITLES and ("\t" in line or len(cells) == 2):
            return number
    return 0


def most(findings: Iterable[object]) -> bool:
    found = list(map(bool, findings))
    return 2 * sum(found) > len(found)


def is_known_label(cell: str) -> bool:
    return cell in TAG_NUMBERS or BIO_LABEL.fullmatch(cell) is not None


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")] if separator == "\t" else line.split()


def looks_like_columns(sample: Sequence[str]) -> bool:
    layout = Layout.of(sample)
    rows = [_split(line, layout.separator) for line in word_lines(sample[_n_heading_lines(sample) :])]
    if 10 * sum(len(row) == layout.width for row in rows) < 8 * len(rows):
        return False
    if layout.width == 1:  # one-word sentences, unless something else marks where a sentence ends
        return not all(line.strip(" \t.!?") for line in "\n".join(sample).strip().split("\n"))
    last = [row[-1] for row in rows]
    has_own_labels = len(rows) > 10 and most(map(LABEL.fullmatch, last)) and 2 * len(set(last)) < len(rows)
    return (
        most(map(is_known_label, last))
        or (layout.word_column > 0 and most(is_known_label(row[0]) for row in rows))
        or has_own_labels
        or layout.tag_column is not None
        or layout.separator == "\t"
    )


def read_columns(lines: Iterable[str]) -> Iterator[Sentence]:
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_LINES))
    separator, width, word_column, tag_column = Layout.of(sample)
    start, words, tags, block, rows = 1, list[str](), list[str](), list[str](), list[int]()
    n_heading_lines = _n_heading_lines(sample)
    is_first = not n_heading_lines
    table: list[list[str]] = []
    for number, line in enumerate(chain(sample, lines), 1):
        if number > n_heading_lines and not NOT_A_WORD.match(line):
            cells = _split(line, separator)
            if separator == " " and len(cells) > width:  # a word with a space in it
                word = slice(word_column, word_column + 1 + len(cells) - width)
                cells[word] = [" ".join(cells[word])]
            if len(cells) <= word_column or not cells[word_column].strip():
                raise LineError(number, f"has no word in column {word_column + 1}; give it one, or remove it")
            if not (is_first and _are_titles(cells, word_column)):
                words.append(cells[word_column])
                tags.append((tag_column is not None and tag_column < len(cells) and cells[tag_column]) or "_")
                rows.append(len(block))
                table.append(cells)
            is_first = False
        block.append(line)
        if not line.strip():
            yield Sentence(start, words, tags, block, rows, table)
            start, words, tags, block, rows, table = number + 1, [], [], [], [], []
    if block:
        yield Sentence(start, words, tags, block, rows, table)


def _are_titles(cells: list[str], word_column: int) -> bool:
    return len(cells) > 1 and cells[word_column].lower() in TITLES and not any(map(is_known_label, cells))


def extended(sentence: Sentence, columns: Sequence[Sequence[str]]) -> list[str]:
    """The sentence's lines, or else its words, with these columns after them."""
    lines = list(sentence.lines or [*sentence.words, ""])
    rows = sentence.rows if sentence.lines else range(len(sentence.words))
    is_spaced = sentence.lines and all(" " in lines[row].strip() and "\t" not in lines[row] for row in rows)
    separator = " " if is_spaced else "\t"
    for row, *cells in zip(rows, *columns, strict=True):
        lines[row] = separator.join([lines[row].rstrip(" "), *cells])
    return lines
