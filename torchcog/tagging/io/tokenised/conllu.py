"""Reading and writing CoNLL-U, the format of Universal Dependencies.

Lines are split here, since the conllu package parses every field and is many times slower.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from torchcog.tagging.io.sentence import Labels, LineError, Sentence, line_blocks

N_FIELDS = 10
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(N_FIELDS)
FIELD_OF_LABEL = {"UPOS": UPOS, "HEAD": HEAD, "DEPREL": DEPREL}  # other labels go into MISC as Name=value
MULTIWORD_OR_EMPTY_ID = re.compile(r"\d+[-.]\d+")
NO_BLANK_LINE = "a sentence starts, but the last has not ended; put a blank line between"


def read_conllu(lines: Iterable[str]) -> Iterator[Sentence]:
    """Yield each sentence with its UPOS tags. Multiword tokens and empty nodes stay only in its `lines`."""
    for start, block in line_blocks(lines):
        rows: list[int] = []
        table = []
        for row, line in enumerate(block):
            fields = line.split("\t")
            if len(fields) == N_FIELDS and fields[ID].isdecimal() and fields[FORM]:
                if rows and fields[ID] == "1":
                    raise LineError(start + row, NO_BLANK_LINE)
                rows.append(row)
                table.append(fields)
            elif line.strip() and line[0] != "#" and not MULTIWORD_OR_EMPTY_ID.fullmatch(fields[ID]):
                raise LineError(start + row, _problem_with(fields))
        words = [fields[FORM] for fields in table]
        yield Sentence(start, words, [fields[UPOS] for fields in table], block, rows, table)


def _problem_with(fields: list[str]) -> str:
    """The message about a line that is neither a word nor a comment."""
    if len(fields) == N_FIELDS:
        return (
            f"'{fields[ID]}' is not the ID of a word; mend it" if fields[FORM] else "has no FORM; give it one"
        )
    return f"has {len(fields)} field(s), where CoNLL-U has {N_FIELDS} between tabs; mend it, or set format="


def as_conllu(sentence: Sentence, number: int, labels: Labels) -> str:
    """The sentence with these labels, in the normal form NFC that CoNLL-U requires."""
    lines = _relabelled_lines(sentence, labels) if sentence.lines else _new_lines(sentence, number, labels)
    return unicodedata.normalize("NFC", "\n".join([*lines, ""]))


def new_document_comment(file_name: str) -> str:
    """The line that marks where one of several input files begins."""
    return unicodedata.normalize("NFC", f"# newdoc id = {' '.join(file_name.split())}\n")


def _relabelled_lines(sentence: Sentence, labels: Labels) -> list[str]:
    """The lines of a sentence that was read from CoNLL-U, in which only these labels change."""
    table = list(map(list, sentence.cells))
    for name, values in labels.items():
        field = FIELD_OF_LABEL.get(name, MISC)
        for fields, value in zip(table, values, strict=True):
            fields[field] = _misc_with(fields[MISC], name, value) if field == MISC else value
    lines = list(sentence.lines)
    for row, fields in zip(sentence.rows, table, strict=True):
        lines[row] = "\t".join(fields)
    return lines


def _misc_with(misc: str, name: str, value: str) -> str:
    """A MISC field with `name=value` at its end, in place of any earlier value."""
    others = (item for item in misc.split("|") if item.partition("=")[0] not in ("_", name))
    return "|".join([*others, f"{name}={value}"])


def _new_lines(sentence: Sentence, number: int, labels: Labels) -> list[str]:
    """The lines of a sentence that was read from any other format, with `number` as its sent_id."""
    forms, text, misc = _forms_and_spacing(sentence)
    for name, values in labels.items():
        if name not in FIELD_OF_LABEL:
            misc = [f"{old}|{name}={new}".removeprefix("_|") for old, new in zip(misc, values, strict=True)]
    blanks = ["_"] * len(forms)
    tags, heads, relations = (labels.get(name, blanks) for name in FIELD_OF_LABEL)
    columns = _word_ids(len(forms)), forms, blanks, tags, blanks, blanks, heads, relations, blanks, misc
    return [f"# sent_id = {number}", f"# text = {text}", *map("\t".join, zip(*columns, strict=True)), ""]


def _forms_and_spacing(sentence: Sentence) -> tuple[Sequence[str], str, list[str]]:
    """The FORM of each word, the sentence's text, and each word's MISC, which says what follows it there."""
    if sentence.chunks:
        forms = list(chain.from_iterable(sentence.chunks))
    else:  # CoNLL-U allows only single spaces, and none at the edge of a form
        forms = [" ".join(word.split()) or "_" for word in sentence.words]
    if sentence.text:
        text = " ".join(sentence.text.split())
        return forms, text, _spacing_in_text(text, forms)
    if not sentence.chunks:
        return forms, " ".join(forms), ["_"] * len(forms)
    misc = list(chain.from_iterable(map(_spacing_in_chunk, map(len, sentence.chunks))))
    return forms, " ".join(map("".join, sentence.chunks)), misc


def _spacing_in_text(text: str, forms: Sequence[str]) -> list[str]:
    """The MISC of each form, in a text where zero-width spaces or Ethiopic wordspaces separate them."""
    gaps_before = []
    end = 0
    for form in forms:
        start = text.index(form, end)
        gaps_before.append(text[end:start])
        end = start + len(form)
    gaps_after = [*gaps_before[1:], text[end:] or " "]
    usual = {" ": "_", "": "SpaceAfter=No"}
    return [usual.get(gap) or "SpacesAfter=" + gap.replace(" ", r"\s") for gap in gaps_after]


@lru_cache(256)
def _spacing_in_chunk(n_words: int) -> list[str]:
    """The MISC of each of the words between two spaces."""
    return ["SpaceAfter=No"] * (n_words - 1) + ["_"]


@lru_cache(256)
def _word_ids(n_words: int) -> list[str]:
    return list(map(str, range(1, n_words + 1)))
