"""Which format a text is in, judged by its first lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

import regex

from torchcog.core.errors import UserError
from torchcog.core.text import unpacked_name
from torchcog.tagging.formats.columns import (
    SAMPLE_LINES,
    Layout,
    is_known_label,
    looks_like_columns,
    most,
    read_columns,
    word_lines,
)
from torchcog.tagging.formats.conllu import read_conllu
from torchcog.tagging.formats.running_text import (
    read_slashed,
    read_text,
    read_tokens,
    read_wrapped,
    split_at_spaces,
)
from torchcog.tagging.formats.sentence import Sentence
from torchcog.tagging.tags import TAG_NUMBERS

READERS: dict[str, Callable[[Iterable[str]], Iterator[Sentence]]] = {
    "text": read_text,
    "wrapped": read_wrapped,
    "tokens": read_tokens,
    "slashed": read_slashed,
    "conllu": read_conllu,
    "columns": read_columns,
}
SAMPLE_CHARACTERS = 200_000

MARKUP_SUFFIXES = (".csv", ".json", ".jsonl", ".xml", ".html", ".htm", ".rtf", ".eaf", ".flextext")
LAST_CSV_CELL = regex.compile(r"""(?:[,;]"?|\t")([\w-]+)"?[,;]*$""")
SENTENCE_IN_A_COLUMN = regex.compile(r"(^|\t) *[^\t ]+( +[^\t ]+){2}")
CONLLU_LINE = regex.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}")
# French sets !?:; off with a space and abbreviations keep their stop, so those count for less.
ATTACHED_MARK = regex.compile(
    r"\w[[\p{Terminal_Punctuation}\p{Pe}]--[.!?:;]](?!\d)|\w[.!?]\W?$", regex.V1 | regex.M
)
ATTACHED_STOP = regex.compile(r"\w[.!?:;]\s")
DETACHED_MARK = regex.compile(r"(?<!\S)[[\p{Terminal_Punctuation}\p{Pe}]--[!?:;]](?!\S)", regex.V1)
SENTENCE_END = regex.compile(r"(?r)\p{Sentence_Terminal}\W*$")
# Scripts that are written without spaces, each with more letters than its words have on average.
SPACELESS_SCRIPTS = (
    (regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}]"), 3.5),
    (regex.compile(r"(?=\p{L})[\p{Line_Break=SA}\p{Tibetan}\p{Javanese}\p{Balinese}]"), 8),
)


def sample_of(lines: Iterable[str]) -> list[str]:
    sample, room = [], SAMPLE_CHARACTERS
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line[:room])
        if (room := room - len(line)) <= 0:
            break
    return sample


def detect_format(path: Path, sample: Sequence[str]) -> str:
    lines = [line for line in sample if line.strip()]
    first = next((line for line in lines if not line.startswith("#")), "")
    if unpacked_name(path).suffix.lower() == ".conllu" or CONLLU_LINE.fullmatch(first):
        return "conllu"
    text = "\n".join(line.rstrip() for line in lines)
    chunks = split_at_spaces(text)
    n_slashed = sum("/" in chunk and chunk.rpartition("/")[2] in TAG_NUMBERS for chunk in chunks)
    if n_slashed > 0.8 * len(chunks):
        return "slashed"
    is_table = looks_like_columns(sample)
    _check_plain(path, word_lines(sample), is_table)
    _check_spacing(path, chunks)
    if is_table and Layout.of(sample).width > 1:
        return "columns"
    attached, stops, detached = (len(x.findall(text)) for x in (ATTACHED_MARK, ATTACHED_STOP, DETACHED_MARK))
    if 4 * attached <= detached and attached + stops <= detached:
        return "columns" if is_table else "tokens"
    return "wrapped" if _is_wrapped(sample) else "text"


def _check_plain(path: Path, lines: list[str], is_table: bool) -> None:
    """Markup and cells would otherwise be tagged as if they were words."""
    last_cells = (found and is_known_label(found[1]) for found in map(LAST_CSV_CELL.search, lines))
    if unpacked_name(path).suffix.lower() in MARKUP_SUFFIXES:
        problem = "is not plain text; save its text alone, or a word a line with tabs between any columns"
    elif most(last_cells):
        problem = "has commas, semicolons or quotes between its columns; save it with tabs alone"
    elif is_table and most(SENTENCE_IN_A_COLUMN.search(line) and "\t" in line for line in lines):
        problem = "has whole sentences in a column; save that column alone, as `cut -f` does"
    else:
        return
    raise UserError(f"{path}: {problem} (format= reads it as it is)")


def _check_spacing(path: Path, chunks: list[str]) -> None:
    n_letters = sum(map(str.isalpha, "".join(chunks)))
    for script, word_length in SPACELESS_SCRIPTS:
        lengths = [n for chunk in chunks if not chunk.isascii() and (n := len(script.findall(chunk)))]
        if 3 * sum(lengths) > n_letters and sum(lengths) > word_length * len(lengths):
            raise UserError(
                f"{path}: has no spaces between its words; give tokenised input, a sentence a line with "
                "spaces between the words (format=tokens if it is that already)"
            )


def _is_wrapped(sample: Sequence[str]) -> bool:
    """Whether most lines within paragraphs run to a common margin and stop in mid-sentence."""
    inner = [line.rstrip() for line, following in pairwise(sample) if line.strip() and following.strip()]
    margin = sorted(map(len, inner))[len(inner) * 9 // 10] if inner else 0
    return 30 <= margin <= 160 and most(len(x) >= 0.75 * margin and not SENTENCE_END.search(x) for x in inner)
