"""CoNLL-U. Lines are split here, since the conllu package parses every field and is many times slower."""

import re
from collections.abc import Iterable, Iterator, Sequence

from torchcog.tagging.formats.sentence import LineError, Sentence

N_FIELDS = 10
ID, FORM, UPOS, MISC = 0, 1, 3, 9
NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # the id of a multiword token or an empty node


def read_conllu(lines: Iterable[str]) -> Iterator[Sentence]:
    start, words, tags, block, rows = 1, list[str](), list[str](), list[str](), list[int]()
    for number, line in enumerate(lines, 1):
        fields = line.split("\t")
        if len(fields) == N_FIELDS and fields[ID].isdecimal() and fields[FORM]:
            if fields[ID] == "1" and words:
                raise LineError(
                    number, "a sentence starts, but the last has not ended; put a blank line between"
                )
            words.append(fields[FORM])
            tags.append(fields[UPOS])
            rows.append(len(block))
        elif not line.strip():
            yield Sentence(start, words, tags, [*block, line], rows)
            start, words, tags, block, rows = number + 1, [], [], [], []
            continue
        elif not line.startswith("#") and not NOT_A_WORD.fullmatch(fields[ID]):
            raise LineError(number, _fault(fields))
        block.append(line)
    if block:
        yield Sentence(start, words, tags, block, rows)


def _fault(fields: list[str]) -> str:
    if len(fields) != N_FIELDS:
        return (
            f"has {len(fields)} field(s), where CoNLL-U has {N_FIELDS} between tabs; mend it, or set format="
        )
    return f"'{fields[ID]}' is not the ID of a word; mend it" if fields[FORM] else "has no FORM; give it one"


def filled(sentence: Sentence, tags: Sequence[str], confidences: Sequence[str]) -> list[str]:
    """The lines of a sentence that was read from CoNLL-U, with these tags."""
    lines = list(sentence.lines)
    for index, row in enumerate(sentence.rows):
        fields = lines[row].split("\t")
        fields[UPOS] = tags[index]
        if confidences:
            notes = [
                note for note in fields[MISC].split("|") if note.partition("=")[0] not in ("_", "Confidence")
            ]
            fields[MISC] = "|".join([*notes, f"Confidence={confidences[index]}"])
        lines[row] = "\t".join(fields)
    return lines


def composed(sentence: Sentence, number: int, tags: Sequence[str], confidences: Sequence[str]) -> list[str]:
    """The lines of any other sentence."""
    notes = ["_"] * len(tags)
    if len(sentence.chunks) not in (0, len(tags)):
        notes = [note for chunk in sentence.chunks for note in ("SpaceAfter=No",) * (len(chunk) - 1) + ("_",)]
    if confidences:
        notes = [
            f"{note}|Confidence={x}".removeprefix("_|") for note, x in zip(notes, confidences, strict=True)
        ]
    text = " ".join(map("".join, sentence.chunks) if sentence.chunks else sentence.words)
    rows = enumerate(zip(sentence.words, tags, notes, strict=True), 1)
    lines = [f"{index}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t{note}" for index, (word, tag, note) in rows]
    return [f"# sent_id = {number}", f"# text = {text}", *lines, ""]
