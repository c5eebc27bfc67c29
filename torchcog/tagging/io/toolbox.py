"""The text tier of interlinear texts from Toolbox or Shoebox, or as ELAN exports them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from torchcog.core.progress import some_of
from torchcog.tagging.io.sample import peek
from torchcog.tagging.io.sentence import LineError, NumberedText

FIELD = re.compile(r"\s*\\([\w-]+)(?:@\S*)?(?:\s+|$)")  # ELAN adds @ and the speaker
HEADER_PREFIX = "_"  # as in \_sh, which belongs to no record
USUAL_TEXT_MARKER = "tx"
OTHER_TEXT_MARKERS = ("t", "txt", "trs", "utt", "ut", "orth", "transcription", "text")
MORPHEME_MARKERS = ("mb", "m", "mr", "mph", "morph", "mo")
HEADWORD_MARKERS = ("lx", "lex", "lexeme")
RECORD_MARKERS = ("ref", "rf", "id")
TRANSLATION_MARKERS = ("ft", "f", "fte", "fe", "tr")


def markers_in(lines: Iterable[str]) -> list[str]:
    return [field[1] for line in lines if (field := FIELD.match(line))]


def is_lexicon(markers: Sequence[str]) -> bool:
    """An interlinear text may have a tier of lexemes, but not before its first line of text."""
    telling = (x for x in markers if x in (*HEADWORD_MARKERS, USUAL_TEXT_MARKER, *OTHER_TEXT_MARKERS))
    return next(telling, None) in HEADWORD_MARKERS


def text_marker(markers: Sequence[str]) -> str | None:
    """That of the text: \\tx, or else the one above the morphemes, or else another common name."""
    if USUAL_TEXT_MARKER in markers:
        return USUAL_TEXT_MARKER
    above_morphemes = next((above for above, below in pairwise(markers) if below in MORPHEME_MARKERS), None)
    if above_morphemes and above_morphemes not in RECORD_MARKERS:
        return above_morphemes
    return next((marker for marker in OTHER_TEXT_MARKERS if marker in markers), None)


def toolbox_paragraphs(lines: Iterable[str]) -> Iterator[NumberedText]:
    """Each record's line and text, which may be wrapped over several fields and lines."""
    sample, numbered = peek(enumerate(lines, 1))
    markers = markers_in(sample)
    wanted = _checked_text_marker(markers)
    # Fields that come before the text are not among the tiers that repeat when it is wrapped.
    leading = [marker for marker in markers[: markers.index(wanted)] if not marker.startswith(HEADER_PREFIX)]
    record_ends = {*RECORD_MARKERS, *TRANSLATION_MARKERS, *leading} - {wanted}
    if record_ends.isdisjoint(markers):  # the text itself opens each record
        record_ends = {wanted}
    start = 1
    marker = None
    pieces: list[str] = []
    for number, line in numbered:
        if field := FIELD.match(line):
            marker = field[1]
            line = line[field.end() :]
            if pieces and marker in record_ends:
                yield start, " ".join(pieces)
                pieces = []
        if marker == wanted:
            start = start if pieces else number
            pieces += line.split()
    if pieces:
        yield start, " ".join(pieces)


def _checked_text_marker(markers: Sequence[str]) -> str:
    if is_lexicon(markers):
        raise LineError(1, "begins a Toolbox lexicon, not a text; give interlinear texts, or plain text")
    if (marker := text_marker(markers)) is None:
        names = some_of([f"\\{name}" for name in dict.fromkeys(markers)]) or "none"
        raise LineError(1, f"no Toolbox marker is known to hold the text (it has {names}); rename it to \\tx")
    return marker
