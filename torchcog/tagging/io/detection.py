"""Detecting a text's format from its first lines, which are called the sample, or refusing the text."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import regex

from torchcog.core.errors import UserError
from torchcog.core.text import unpacked_name
from torchcog.tagging.data.tags import TAG_NUMBERS
from torchcog.tagging.io.splitting.chunks import split_at_spaces
from torchcog.tagging.io.splitting.conventions import Conventions
from torchcog.tagging.io.tokenised.word_columns import (
    ColumnLayout,
    has_word_columns,
    is_known_label,
    is_mostly_true,
    word_lines,
)
from torchcog.tagging.io.untokenised.hyphenation import BROKEN_WORD
from torchcog.tagging.io.untokenised.toolbox import USUAL_TEXT_MARKER, is_lexicon, markers_in
from torchcog.tagging.io.untokenised.usfm import is_usfm

MARKUP_START = regex.compile(r"(?i)\s*(<\?xml|<!doctype|<html|<usx|\{\\rtf|\\documentclass)")
MARKUP_SUFFIXES = (".csv", ".json", ".jsonl", ".xml", ".html", ".htm", ".rtf", ".eaf", ".flextext")
LAST_CSV_CELL = regex.compile(r"""(?:[,;]"?|\t")([\w-]+)"?[,;]*$""")
SENTENCE_IN_A_COLUMN = regex.compile(r"(^|\t) *[^\t ]+( +[^\t ]+){2}")
CONLLU_LINE = regex.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}")
# French sets !?:; off with a space and abbreviations keep their stop, so those count for less.
WORD_END = r"[\w\p{No}'’]"
ATTACHED_MARK = regex.compile(
    rf"{WORD_END}(?:[[\p{{Terminal_Punctuation}}\p{{Pe}}]--[.!?:;]](?!\d)|[.!?][^\w\s]{{0,3}}$)",
    regex.V1 | regex.M,
)
ATTACHED_STOP = regex.compile(rf"{WORD_END}[.!?:;][^\w\s]{{0,3}}\s")
DETACHED_MARK = regex.compile(r"(?<!\S)[[\p{Terminal_Punctuation}\p{Pe}]--[!?:;]]+(?!\S)", regex.V1)
DOT_WITHIN_LINE = regex.compile(r" \. +\w")
STOP_WITHIN_LINE = regex.compile(r" [\p{Sentence_Terminal}--[.!?]]+ +\w", regex.V1)
SENTENCE_END = regex.compile(r"(?r)\p{Sentence_Terminal}\W*$")
# Scripts that are written without spaces, each with a number of letters above that of its average word.
SPACELESS_SCRIPTS = (
    (regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}]"), 3.5),
    (regex.compile(r"(?=\p{L})[\p{Line_Break=SA}\p{Tibetan}\p{Javanese}\p{Balinese}]"), 8),
)


def detect_format(path: Path, sample: Sequence[str], letters: str) -> str:
    """The name of the format of the file at `path`, whose first lines are `sample`.

    `letters` are characters that are letters in its language. Raises a `UserError` for a file that would be
    misread in any format, such as HTML or text without spaces between its words.
    """
    lines = [line for line in sample if line.strip()]
    if marked_format := _format_with_markers(lines):
        return marked_format
    first_line = next((line for line in lines if not line.startswith("#")), "")
    if unpacked_name(path).suffix.lower() == ".conllu" or CONLLU_LINE.fullmatch(first_line):
        return "conllu"
    chunks = split_at_spaces("\n".join(lines))
    n_slashed = sum("/" in chunk and chunk.rpartition("/")[2] in TAG_NUMBERS for chunk in chunks)
    if n_slashed > 0.8 * len(chunks):
        return "slashed"
    is_table = has_word_columns(sample)
    _check_plain(path, word_lines(sample), is_table)
    _check_spacing(path, chunks)
    if is_table and ColumnLayout.of(sample).width > 1:
        return "columns"
    conventions = Conventions(sample, letters)
    masked = [conventions.masked(line.rstrip()) for line in sample]
    if _is_tokenised(masked, has_substitute_stops=conventions.substitute_stops is not None):
        return "columns" if is_table else "tokens"
    return "wrapped" if _is_wrapped(masked) else "text"


def _format_with_markers(lines: list[str]) -> str | None:
    """Tell "usfm" from "toolbox", which both begin lines with markers such as \\id. None if it is neither."""
    markers = markers_in(lines)
    are_stray = not markers_in(lines[:1]) and 3 * len(markers) < len(lines)
    if not markers or are_stray or MARKUP_START.match(lines[0]):
        return None
    is_interlinear = USUAL_TEXT_MARKER in markers or is_lexicon(markers) or {"t", "ref"} <= set(markers)
    if not is_interlinear and is_usfm(lines):
        return "usfm"
    return "toolbox" if is_interlinear or len(markers) > 1 else None


def _is_tokenised(sample: Sequence[str], has_substitute_stops: bool) -> bool:
    """Whether punctuation stands apart from the words, and each line is one sentence.

    `has_substitute_stops` says that the text ends its sentences in a mark such as |, not in a full stop.
    """
    text = "\n".join(filter(None, sample))
    n_attached = len(ATTACHED_MARK.findall(text))
    n_detached = len(DETACHED_MARK.findall(text))
    if 4 * n_attached > n_detached or n_attached + len(ATTACHED_STOP.findall(text)) > n_detached:
        return False
    # Many people type a space before a full stop. A lone `.` may also be a pause within a sentence.
    n_inner_stops = 2 * len(DOT_WITHIN_LINE.findall(text)) + 4 * len(STOP_WITHIN_LINE.findall(text))
    return n_inner_stops < (1 if has_substitute_stops else text.count("\n") + 1)


def _check_plain(path: Path, lines: list[str], is_table: bool) -> None:
    """Refuse markup, CSV and tables of sentences, whose tags and cells would be taken for words."""
    ends_in_label = (cell and is_known_label(cell[1]) for cell in map(LAST_CSV_CELL.search, lines))
    if unpacked_name(path).suffix.lower() in MARKUP_SUFFIXES or MARKUP_START.match("".join(lines[:1])):
        problem = "is not plain text; save its text alone, or a word a line with tabs between any columns"
    elif is_mostly_true(ends_in_label):
        problem = "has commas, semicolons or quotes between its columns; save it with tabs alone"
    elif is_table and is_mostly_true(SENTENCE_IN_A_COLUMN.search(line) and "\t" in line for line in lines):
        problem = "has whole sentences in a column; save that column alone, as `cut -f` does"
    else:
        return
    raise UserError(f"{path}: {problem} (format= reads it as it is)")


def _check_spacing(path: Path, chunks: list[str]) -> None:
    """Refuse text in a script such as Chinese or Thai if its stretches between spaces are too long."""
    n_letters = sum(map(str.isalpha, "".join(chunks)))
    for script, word_length in SPACELESS_SCRIPTS:
        lengths = [len(script.findall(chunk)) for chunk in chunks if not chunk.isascii()]
        if 3 * sum(lengths) > n_letters and sum(lengths) > word_length * sum(map(bool, lengths)):
            raise UserError(
                f"{path}: has no spaces between its words; give tokenised input, a sentence a line with "
                "spaces between the words (format=tokens if it is that already)"
            )


def _is_wrapped(sample: Sequence[str]) -> bool:
    """Whether most lines within paragraphs run to a common margin and stop in mid-sentence."""
    inner = [line.rstrip() for line, following in pairwise(sample) if line.strip() and following.strip()]
    margin = sorted(map(len, inner))[len(inner) * 9 // 10] if inner else 0  # the 90th percentile
    if margin > 160:
        return False
    open_lengths = [len(line) for line in inner if not SENTENCE_END.search(line)]  # of lines that run on
    is_overrun = len(inner) < 3 and max(map(len, sample), default=0) > 1.25 * margin  # a title, then text
    n_full_lines = sum(length >= 0.75 * margin for length in open_lengths)
    if margin >= 30 and not is_overrun and 2 * n_full_lines > len(inner):
        return True
    # In a short text or a narrow column the margin says less, but broken words say more.
    text = "\n".join(sample)
    if 10 * len(BROKEN_WORD.findall(text)) < len(inner) or not any(map(SENTENCE_END.search, sample)):
        return False
    return 2 * sum(length >= 0.5 * margin for length in open_lengths) > len(inner)
