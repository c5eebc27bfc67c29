"""The format `columns`: a word a line, with any labels beside it, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple, Self

from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS
from torchcog.tagging.io.sentence import SAMPLE_LINES, Labels, LineError, Sentence, line_blocks

SUFFIXES = (".tsv", ".tab", ".conll", ".bio", ".iob")
# The start of a document, a comment, a Markdown fence or a blank line. But `# O` is the word #.
NOT_A_WORD = re.compile(r"-DOCSTART-|# ?\w[\w. ]*( =|:) |(```\w*)?\s*$")
WORD_TITLES = {"word", "words", "token", "tokens", "form"}
LABEL_TITLES = {"tag", "tags", "pos", "upos", "label", "labels", "ner", "lemma"}
MAX_HEADING_LINES = 6
BIO_LABEL = re.compile(r"O|[BIESLU]-\S+")
UPPER_CASE_LABEL = re.compile(r"[A-Z][A-Z0-9$_:+|-]*")  # as in most other tagsets


class ColumnLayout(NamedTuple):
    """What the columns of a file hold. They are counted from 0."""

    separator: str  # a tab, or a space for any white space
    width: int  # the number of cells that most lines have
    word_column: int
    tag_column: int | None  # the one with UD tags, if there is one

    @classmethod
    def of(cls, sample: Sequence[str]) -> Self:
        """Judge by a file's first lines. The words are the first column that is not labels or numbering."""
        lines = word_lines(sample[_n_heading_lines(sample) :]) or ["_"]
        separator = "\t" if is_mostly_true("\t" in line.strip() for line in lines) else " "
        rows = [_split(line, separator) for line in lines]
        width = Counter(map(len, rows)).most_common(1)[0][0]
        columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
        candidates = [i for i in range(width) if not is_mostly_true(map(is_known_label, columns[i]))] or [0]
        is_numbered = len(candidates) > 1 and "".join(columns[candidates[0]][1:]).isdecimal()
        word_column = candidates[1] if is_numbered else candidates[0]
        tag_columns = (
            i for i in range(width) if i != word_column and is_mostly_true(map(TAGS.count, columns[i]))
        )
        return cls(separator, width, word_column, next(tag_columns, None))

    def cells(self, line: str) -> list[str]:
        """Split a line. If spaces separate the columns and it has too many, the word has spaces in it."""
        cells = _split(line, self.separator)
        if len(cells) > self.width and self.separator == " ":
            word = slice(self.word_column, self.word_column + 1 + len(cells) - self.width)
            cells[word] = [" ".join(cells[word])]
        return cells


def is_mostly_true(findings: Iterable[object]) -> bool:
    """Whether more than half of the values are true."""
    truths = list(map(bool, findings))
    return 2 * sum(truths) > len(truths)


def is_known_label(cell: str) -> bool:
    """Whether it is a UD tag, `_` or a BIO label such as B-PER."""
    return cell in TAG_NUMBERS or BIO_LABEL.fullmatch(cell) is not None


def word_lines(lines: Iterable[str]) -> list[str]:
    """The lines without blank ones, comments and the like."""
    return [line for line in lines if not NOT_A_WORD.match(line)]


def has_word_columns(sample: Sequence[str]) -> bool:
    """Whether a file that begins with these lines appears to have a word a line."""
    layout = ColumnLayout.of(sample)
    rows = [_split(line, layout.separator) for line in word_lines(sample[_n_heading_lines(sample) :])]
    if 10 * sum(len(row) == layout.width for row in rows) < 8 * len(rows):
        return False
    if layout.width == 1:  # one-word sentences, unless something else marks where a sentence ends
        return not all(line.strip(" \t.!?") for line in "\n".join(sample).strip().split("\n"))
    if layout.separator == "\t" or layout.tag_column is not None:
        return True
    last_cells = [row[-1] for row in rows]
    has_few_labels = len(rows) > max(10, 2 * len(set(last_cells)))
    has_other_tagset = has_few_labels and is_mostly_true(map(UPPER_CASE_LABEL.fullmatch, last_cells))
    has_labels_first = layout.word_column > 0 and is_mostly_true(is_known_label(row[0]) for row in rows)
    return has_other_tagset or has_labels_first or is_mostly_true(map(is_known_label, last_cells))


def read_word_columns(lines: Iterable[str]) -> Iterator[Sentence]:
    """Yield each sentence, with `_` for the tags that it lacks. Headings stay only in its `lines`."""
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_LINES))
    layout = ColumnLayout.of(sample)
    n_skipped = _n_heading_lines(sample) or _n_lines_through_titles(sample, layout)
    for start, block in line_blocks(chain(sample, lines)):
        rows = [i for i, line in enumerate(block) if start + i > n_skipped and not NOT_A_WORD.match(line)]
        table = [layout.cells(block[row]) for row in rows]
        words = _column(table, layout.word_column, missing="")
        if not all(map(str.strip, words)):
            line_number = start + rows[list(map(str.strip, words)).index("")]
            problem = f"has no word in column {layout.word_column + 1}; give it one, or remove it"
            raise LineError(line_number, problem)
        yield Sentence(start, words, _column(table, layout.tag_column, missing="_"), block, rows, table)


def as_word_columns(sentence: Sentence, _number: int, labels: Labels) -> str:
    """The sentence's own lines, or else its words, with a column added for each kind of label."""
    lines = list(sentence.lines or [*sentence.words, ""])
    rows = sentence.rows if sentence.lines else range(len(sentence.words))
    is_spaced = sentence.lines and all(" " in lines[row].strip() and "\t" not in lines[row] for row in rows)
    separator = " " if is_spaced else "\t"
    for row, *cells in zip(rows, *labels.values(), strict=True):
        lines[row] = separator.join([lines[row].rstrip(" "), *cells])
    return "\n".join([*lines, ""])


def _split(line: str, separator: str) -> list[str]:
    return [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")] if separator == "\t" else line.split()


def _column(table: list[list[str]], column: int | None, missing: str) -> list[str]:
    """One cell of each row, with `missing` where it is empty or absent."""
    if column is None:
        return [missing] * len(table)
    return [cells[column] or missing if column < len(cells) else missing for cells in table]


def _n_heading_lines(sample: Sequence[str]) -> int:
    """The number of lines through a row such as `Word Tag`, above which a spreadsheet may have a title."""
    for number, line in enumerate(sample[:MAX_HEADING_LINES], 1):
        cells = line.split("\t") if "\t" in line else line.split(None, 2)
        titles = {cell.strip().lower() for cell in cells}
        if any(map(is_known_label, cells)):
            break
        if titles & WORD_TITLES and titles & LABEL_TITLES and ("\t" in line or len(cells) == 2):
            return number
    return 0


def _n_lines_through_titles(sample: Sequence[str], layout: ColumnLayout) -> int:
    """The line number of the first row if it holds titles, of which only `Word` need be known. Else 0."""
    first_row = next(iter(word_lines(sample)), "")
    cells = layout.cells(first_row)
    if len(cells) <= max(1, layout.word_column) or any(map(is_known_label, cells)):
        return 0
    return sample.index(first_row) + 1 if cells[layout.word_column].lower() in WORD_TITLES else 0
