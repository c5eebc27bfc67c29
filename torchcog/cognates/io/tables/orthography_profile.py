"""Orthography profiles: tables of rules that turn a practical spelling into IPA segments."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.sounds import ipa
from torchcog.cognates.data.sounds.asjp import LOAN_MARK
from torchcog.cognates.data.sounds.encoding import describe_symbols
from torchcog.cognates.io.files.grid import text_grids
from torchcog.cognates.io.tables.header import header_candidates, read_below_header
from torchcog.cognates.io.tables.titles import TITLES
from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.core.text import SAVE_AS_UNICODE, read_lines

GRAPHEME_TITLES = ("grapheme", "graphemes")
SOUND_TITLES = ("ipa", "segments", "mapping", "bipa")
SILENT = "NULL"
WORD_START = "^"
WORD_END = "$"

Rules = dict[str, list[str]]  # the IPA segments of each grapheme
Profile = dict[str, Rules]  # by a doculect's `name_key`; the rules under "" hold for all, unless overruled


def segment_by_profile(
    profile: Profile, forms: Sequence[str], doculects: Sequence[str], source: str, rows: Sequence[int]
) -> list[tuple[str, ...]]:
    """Return the IPA segments of each form, by the rules for its doculect.

    Letters that no rule covers are read as IPA, with a warning that names the file `source` and the `rows` of
    their forms.
    """
    shared: Rules = {WORD_START: [], WORD_END: []} | profile[""]
    segmenters = {key: _Segmenter(shared | rules) for key, rules in profile.items()}

    @cache
    def segment_form(form: str, doculect: str) -> tuple[tuple[str, ...], list[str]]:
        return segmenters.get(name_key(doculect), segmenters[""])(form)

    results = list(map(segment_form, forms, doculects))
    rows_of_letter: dict[str, list[int]] = defaultdict(list)
    for row, (_, unlisted_letters) in zip(rows, results, strict=True):
        for letter in unlisted_letters:
            rows_of_letter[letter].append(row)
    if rows_of_letter:
        letters = describe_symbols(rows_of_letter)
        log.warning(f"{source}: letters that the profile lacks are read as IPA: {letters}")
    return [segments for segments, _ in results]


class _Segmenter:
    """Applies one doculect's rules from left to right, taking the longest grapheme that matches.

    A capital letter is read as a small one unless the rules have that capital.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._capitals = {letter for letter in "".join(rules) if letter.isupper()}
        longest_first = sorted(rules, key=len, reverse=True)
        self._grapheme = re.compile(f"({'|'.join(map(re.escape, longest_first))})")

    def __call__(self, form: str) -> tuple[tuple[str, ...], list[str]]:
        """Return the form's segments, and the letters in it that no rule covers."""
        letters = unicodedata.normalize("NFC", form.removeprefix(LOAN_MARK))
        text = "".join(letter if letter in self._capitals else letter.lower() for letter in letters)
        segments: list[str] = []
        unlisted: list[str] = []
        # The split gives the graphemes, and between them the text that no rule covers.
        for piece in self._grapheme.split(WORD_START + text + WORD_END) if text else []:
            sounds: Sequence[str] | None = self._rules.get(piece)
            if sounds is None:
                sounds = ipa.segment(piece)
                unlisted += sounds
            for sound in sounds:
                if segments and unicodedata.combining(sound[0]):
                    segments[-1] = unicodedata.normalize("NFC", segments[-1] + sound)
                else:
                    segments.append(sound)
        return tuple(segments), unlisted


def read_profile(name: str | Path) -> Profile:
    """Read a table with the columns Grapheme and IPA, and optionally one that limits a rule to a doculect."""
    path = Path(name).expanduser()
    lines = read_lines(path, cure=SAVE_AS_UNICODE)  # no other encoding can write IPA
    for header in header_candidates(text_grids(lines, str(path))):
        if header.find(*GRAPHEME_TITLES) is not None and header.find(*SOUND_TITLES) is not None:
            break
    else:
        raise UserError(f"{path}: not an orthography profile; give it the columns Grapheme and IPA")
    _, rows, table, _ = read_below_header(header)
    columns = (table.cells(*titles) for titles in (TITLES["doculect"], GRAPHEME_TITLES, SOUND_TITLES))
    profile: Profile = {"": {}}
    for row, doculect, grapheme, ipa_cell in zip(rows, *columns, strict=True):
        grapheme = unicodedata.normalize("NFC", grapheme.strip() or grapheme)  # a space may be a grapheme
        if not grapheme or not ipa_cell.strip():
            raise UserError(f"{path}, row {row}: a cell is empty; write {SILENT} for a silent grapheme")
        sounds = [sound for sound in unicodedata.normalize("NFC", ipa_cell).split() if sound != SILENT]
        if profile.setdefault(name_key(doculect), {}).setdefault(grapheme, sounds) != sounds:
            raise UserError(
                f"{path}, row {row}: '{grapheme}' already has another sound; keep one of the rows"
            )
    return profile
