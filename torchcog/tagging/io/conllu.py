"""CoNLL-U. Lines are split here, since the conllu package parses every field and is many times slower."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from torchcog.tagging.io.sentence import Labels, LineError, Sentence

N_FIELDS = 10
ID, FORM, UPOS, HEAD, DEPREL, MISC = 0, 1, 3, 6, 7, 9
FIELDS = {"UPOS": UPOS, "HEAD": HEAD, "DEPREL": DEPREL}  # other labels are notes in MISC
NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # the id of a multiword token or an empty node


def read_conllu(lines: Iterable[str]) -> Iterator[Sentence]:
    start, cells, block, rows = 1, list[list[str]](), list[str](), list[int]()
    for number, line in enumerate(lines, 1):
        fields = line.split("\t")
        if len(fields) == N_FIELDS and fields[ID].isdecimal() and fields[FORM]:
            if fields[ID] == "1" and cells:
                raise LineError(
                    number, "a sentence starts, but the last has not ended; put a blank line between"
                )
            cells.append(fields)
            rows.append(len(block))
        elif not line.strip():
            yield _sentence(start, cells, [*block, line], rows)
            start, cells, block, rows = number + 1, [], [], []
            continue
        elif not line.startswith("#") and not NOT_A_WORD.fullmatch(fields[ID]):
            raise LineError(number, _fault(fields))
        block.append(line)
    if block:
        yield _sentence(start, cells, block, rows)


def _sentence(start: int, cells: list[list[str]], lines: list[str], rows: list[int]) -> Sentence:
    return Sentence(start, [x[FORM] for x in cells], [x[UPOS] for x in cells], lines, rows, cells)


def _fault(fields: list[str]) -> str:
    if len(fields) != N_FIELDS:
        return (
            f"has {len(fields)} field(s), where CoNLL-U has {N_FIELDS} between tabs; mend it, or set format="
        )
    return f"'{fields[ID]}' is not the ID of a word; mend it" if fields[FORM] else "has no FORM; give it one"


def filled(sentence: Sentence, labels: Labels) -> list[str]:
    """The lines of a sentence that was read from CoNLL-U, with these labels."""
    lines = list(sentence.lines)
    rows = list(map(list, sentence.cells))
    for name, cells in labels.items():
        for fields, cell in zip(rows, cells, strict=True):
            fields[FIELDS.get(name, MISC)] = cell if name in FIELDS else _noted(fields[MISC], name, cell)
    for row, fields in zip(sentence.rows, rows, strict=True):
        lines[row] = "\t".join(fields)
    return lines


def composed(sentence: Sentence, number: int, labels: Labels) -> list[str]:
    """The lines of any other sentence."""
    forms, text, notes = _layout(sentence)
    blanks = ["_"] * len(forms)
    for name in (name for name in labels if name not in FIELDS):
        notes = [f"{note}|{name}={x}".removeprefix("_|") for note, x in zip(notes, labels[name], strict=True)]
    tags, heads, relations = (labels.get(name, blanks) for name in FIELDS)
    columns = _ids(len(forms)), forms, blanks, tags, blanks, blanks, heads, relations, blanks, notes
    return [f"# sent_id = {number}", f"# text = {text}", *map("\t".join, zip(*columns, strict=True)), ""]


def _layout(sentence: Sentence) -> tuple[Sequence[str], str, list[str]]:
    """Its forms, its text, and for MISC what follows each form."""
    if sentence.chunks:
        forms = list(chain.from_iterable(sentence.chunks))
    else:  # CoNLL-U allows only single spaces, and none at the edge of a form
        forms = [" ".join(word.split()) or "_" for word in sentence.words]
    if sentence.text:
        text = " ".join(sentence.text.split())
        return forms, text, _spacing_in(text, forms)
    if not sentence.chunks:
        return forms, " ".join(forms), ["_"] * len(forms)
    notes = list(chain.from_iterable(map(_spacing, map(len, sentence.chunks))))
    return forms, " ".join(map("".join, sentence.chunks)), notes


def _spacing_in(text: str, forms: Sequence[str]) -> list[str]:
    """For a text in which zero-width spaces or Ethiopic wordspaces part the forms."""
    gaps = []
    end = 0
    for form in forms:
        start = text.index(form, end)
        gaps.append(text[end:start])
        end = start + len(form)
    usual = {" ": "_", "": "SpaceAfter=No"}
    return [
        usual.get(gap) or "SpacesAfter=" + gap.replace(" ", r"\s") for gap in [*gaps[1:], text[end:] or " "]
    ]


@lru_cache(256)
def _ids(n_words: int) -> list[str]:
    return list(map(str, range(1, n_words + 1)))


@lru_cache(256)
def _spacing(n_words: int) -> list[str]:
    """Of the words between two spaces."""
    return ["SpaceAfter=No"] * (n_words - 1) + ["_"]


def _noted(misc: str, name: str, value: str) -> str:
    others = (note for note in misc.split("|") if note.partition("=")[0] not in ("_", name))
    return "|".join([*others, f"{name}={value}"])
