"""The format `toolbox`: the text tier of interlinear texts from Toolbox, Shoebox or ELAN's export.

Each field of a record begins with a marker such as \\tx. Markers are named here without their backslash.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from torchcog.core.progress import first_few
from torchcog.tagging.io.sentence import LineError, NumberedText, Sentence, peek_at_sample
from torchcog.tagging.io.splitting.conventions import Conventions
from torchcog.tagging.io.splitting.paragraphs import split_paragraphs

FIELD = re.compile(r"\s*\\([\w-]+)(?:@\S*)?(?:\s+|$)")  # ELAN adds @ and the speaker
HEADER_PREFIX = "_"  # as in \_sh, which belongs to no record
USUAL_TEXT_MARKER = "tx"
OTHER_TEXT_MARKERS = ("t", "txt", "trs", "utt", "ut", "orth", "transcription", "text")
MORPHEME_MARKERS = ("mb", "m", "mr", "mph", "morph", "mo")
HEADWORD_MARKERS = ("lx", "lex", "lexeme")
RECORD_MARKERS = ("ref", "rf", "id")
TRANSLATION_MARKERS = ("ft", "f", "fte", "fe", "tr")


def read_interlinear(lines: Iterable[str], letters: str) -> Iterator[Sentence]:
    """Yield the sentences of the text tier. `letters` are characters that are letters in its language."""
    sample, records = peek_at_sample(_record_texts(lines))
    return split_paragraphs(records, Conventions(sample, letters))


def markers_in(lines: Iterable[str]) -> list[str]:
    """The marker of each line that begins with one."""
    return [field[1] for field in map(FIELD.match, lines) if field]


def is_lexicon(markers: Sequence[str]) -> bool:
    """Whether a headword comes before any text. In interlinear text, a tier of lexemes would follow it."""
    decisive = (*HEADWORD_MARKERS, USUAL_TEXT_MARKER, *OTHER_TEXT_MARKERS)
    return next((marker for marker in markers if marker in decisive), None) in HEADWORD_MARKERS


def _text_marker(markers: Sequence[str]) -> str:
    """The marker of the text tier: tx, or else the one above the morphemes, or else another common name."""
    if is_lexicon(markers):
        raise LineError(1, "begins a Toolbox lexicon, not a text; give interlinear texts, or plain text")
    if USUAL_TEXT_MARKER in markers:
        return USUAL_TEXT_MARKER
    above_morphemes = next((above for above, below in pairwise(markers) if below in MORPHEME_MARKERS), None)
    if above_morphemes and above_morphemes not in RECORD_MARKERS:
        return above_morphemes
    for marker in OTHER_TEXT_MARKERS:
        if marker in markers:
            return marker
    names = first_few([f"\\{name}" for name in dict.fromkeys(markers)]) or "none"
    raise LineError(1, f"no Toolbox marker is known to hold the text (it has {names}); rename it to \\tx")


def _record_texts(lines: Iterable[str]) -> Iterator[NumberedText]:
    """Yield each record's text, which may be wrapped over several fields and lines, and where it starts."""
    sample, numbered = peek_at_sample(enumerate(lines, 1))
    markers = markers_in(sample)
    text_marker = _text_marker(markers)
    # Fields that come before the text are not among the tiers that repeat when it is wrapped.
    leading = [name for name in markers[: markers.index(text_marker)] if not name.startswith(HEADER_PREFIX)]
    record_ends = {*RECORD_MARKERS, *TRANSLATION_MARKERS, *leading} - {text_marker}
    if record_ends.isdisjoint(markers):  # the text itself opens each record
        record_ends = {text_marker}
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
        if marker == text_marker:
            start = start if pieces else number
            pieces += line.split()
    if pieces:
        yield start, " ".join(pieces)
