"""The format `usfm`: the running text of scripture in USFM, where markers such as \\v give the structure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache

from torchcog.tagging.io.sentence import LineError, NumberedText, Sentence, peek_at_sample
from torchcog.tagging.io.splitting.conventions import Conventions
from torchcog.tagging.io.splitting.paragraphs import split_paragraphs


class Role(Enum):
    """What a marker means for the text that follows it."""

    PARAGRAPH = auto()  # begins a paragraph of running text
    TITLE = auto()  # of a psalm: running text, and a paragraph of its own
    LINE = auto()  # a line of verse, a list item, a chapter or a verse, over which a sentence may run
    HEADING = auto()  # left out up to the next paragraph, and ends the one before
    LABEL = auto()  # left out likewise, but a sentence may run over it
    NOTE = auto()  # left out up to its closing marker
    STYLE = auto()  # only the marker is left out


MARKERS = {
    Role.PARAGRAPH: "p po pr pc pm pmo pmc pmr pi ph cls lh lf tr th thr thc tc tcr tcc",
    Role.TITLE: "d",
    Role.LINE: "c v q qr qc qm m mi nb b li lim",
    Role.HEADING: (
        "id ide usfm sts h toc toca mt mte ms mr s sr r sp sd qa qd cd lit periph "
        "imt imte is ip ipi ipq ipr ipc im imi imq iq ib ili iot io iex ie"
    ),
    Role.LABEL: "cl cp rem restore",
    Role.NOTE: "f fe ef x ex fig rq ca va vp fm cat esb",
}
ROLES = {name: role for role, names in MARKERS.items() for name in names.split()}
CHUNK_MARKER = "s5"  # no heading: Door43 puts it between the units of translation, even in mid-sentence
# One space after an opening marker belongs to it, and so does the number after \c or \v.
MARKER = re.compile(r"\\([cv]\s*\d[^\s\\]*\s?|\+?[a-z][\w-]*\*|\+?[a-z][a-z\d-]*\s?|\*)")
# A bare bar is taken for an attribute only where one is usual, since it may be a danda.
ATTRIBUTES = re.compile(
    r"""\|\s*[\w-]+\s*=\s*"[^\\]*(?=\\[+\w]*\*)|\|[^\\|]*(?=\\\+?(?:w[ghal]?|rb|jmp|ref|xt)?\*)"""
)
MILESTONE = re.compile(r"\\[a-z\d]+(?:-[se])?\s*(?:\|[^\\]*)?\\\*|\\[a-z\d]+-s\s*\|[^\\]*$")
LINE_BREAK_HINT = re.compile(r"(?<!:)//")
VERSE_OR_BOOK = re.compile(r"\\v \d|^\\id [A-Z\d]{3}\b(?s:.*)^\\(?:c \d|mt\d? |h )", re.MULTILINE)


def is_usfm(sample: Sequence[str]) -> bool:
    """Whether these lines have a verse, or the opening of a book."""
    return VERSE_OR_BOOK.search("\n".join(sample)) is not None


def read_usfm(lines: Iterable[str], letters: str) -> Iterator[Sentence]:
    """Yield the sentences of the running text. `letters` are characters that are letters in its language."""
    sample, paragraphs = peek_at_sample(_paragraphs(lines, letters))
    return split_paragraphs(paragraphs, Conventions(sample, letters))


def _paragraphs(lines: Iterable[str], letters: str) -> Iterator[NumberedText]:
    """Yield each paragraph's line number and text, without markers, numbers, headings and notes."""
    start = 1
    pieces: list[str] = []
    block_role = Role.HEADING  # that of the last marker other than a style
    for number, role, text in _without_notes(lines):
        if role is not Role.STYLE:
            is_break = role in (Role.PARAGRAPH, Role.TITLE, Role.HEADING) or block_role is Role.TITLE
            if is_break and pieces:
                yield start, _joined(pieces, letters)
                pieces = []
            block_role = role
        if block_role not in (Role.HEADING, Role.LABEL) and (pieces or text.strip()):
            start = start if pieces else number
            pieces.append(f" {text}" if role is Role.LINE else text)
    if pieces:
        yield start, _joined(pieces, letters)


def _joined(pieces: list[str], letters: str) -> str:
    """The pieces as one text. // and ~ become spaces, unless they are letters, as // is for a click."""
    text = "".join(pieces)
    if "/" not in letters:
        text = LINE_BREAK_HINT.sub(" ", text)
    if "~" not in letters:
        text = text.replace("~", " ")
    return " ".join(text.split())


def _without_notes(lines: Iterable[str]) -> Iterator[tuple[int, Role, str]]:
    """For each marker outside notes, yield its line number, its role and the text up to the next marker."""
    note = None  # the marker of the footnote or other note that is open
    note_line = 0
    for number, line in enumerate(lines, 1):
        parts = MARKER.split(ATTRIBUTES.sub("", MILESTONE.sub("", line)) + "\n")
        for marker, text in zip(["", *parts[1::2]], parts[::2], strict=True):
            name = _name_of(marker)
            role = ROLES.get(name, Role.STYLE)
            if note is None and role is Role.NOTE:
                note = name
                note_line = number
            elif note is None:
                yield number, role, text
            elif name == _closer_of(note):
                note = None
                yield number, Role.STYLE, text
            elif name in ("v", "c"):
                raise _unclosed(note, note_line)
    if note is not None:
        raise _unclosed(note, note_line)


@lru_cache(1024)
def _name_of(marker: str) -> str:
    """A marker's name without its level, its number or the + of nesting, so that q2 is q."""
    if marker.rstrip() == CHUNK_MARKER:
        return CHUNK_MARKER
    return re.split(r"[\s\d]", marker)[0].lstrip("+") if not marker.endswith("*") else marker.lstrip("+")


def _closer_of(note: str) -> str:
    return "esbe" if note == "esb" else f"{note}*"


def _unclosed(note: str, line_number: int) -> LineError:
    return LineError(line_number, f"the USFM marker \\{note} is never closed; add \\{_closer_of(note)}")
