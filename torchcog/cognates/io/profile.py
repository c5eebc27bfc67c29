"""Orthography profiles: tables that turn a practical spelling into IPA."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from torchcog.cognates.data.names import name_key
from torchcog.cognates.data.sounds import ipa
from torchcog.cognates.data.sounds.asjp import LOAN_MARK
from torchcog.cognates.data.sounds.encoding import tally
from torchcog.cognates.io.columns import TITLES, Header, read_columns
from torchcog.cognates.io.grid import text_grids
from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.core.text import SAVE_AS_UNICODE, read_lines

GRAPHEME_TITLES, SOUND_TITLES = ("grapheme", "graphemes"), ("ipa", "segments", "mapping", "bipa")
SILENT, WORD_START, WORD_END = "NULL", "^", "$"

Rules = dict[str, list[str]]  # the sounds of each grapheme


class Profile:
    def __init__(self, rules: dict[str, Rules]) -> None:
        """`rules` are by doculect; those under "" hold for all."""
        shared: Rules = {WORD_START: [], WORD_END: []} | rules.get("", {})
        self._spellers = {key: _Speller(shared | own) for key, own in (rules | {"": shared}).items()}

    def segment(
        self, forms: Sequence[str], doculects: Sequence[str], source: str, rows: Sequence[int]
    ) -> list[tuple[str, ...]]:
        @cache
        def spell(form: str, doculect: str) -> tuple[tuple[str, ...], list[str]]:
            return self._spellers.get(name_key(doculect), self._spellers[""])(form)

        spelled = list(map(spell, forms, doculects))
        unlisted: dict[str, list[int]] = {}
        for row, (_, letters) in zip(rows, spelled, strict=True):
            for letter in letters:
                unlisted.setdefault(letter, []).append(row)
        if unlisted:
            log.warning(f"{source}: letters that the profile lacks are read as IPA: {tally(unlisted)}")
        return [segments for segments, _ in spelled]


class _Speller:
    """The longest grapheme wins, from left to right. Letter case counts only if the profile has capitals."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._capitals = {letter for letter in "".join(rules) if letter.isupper()}
        self._grapheme = re.compile(
            "(" + "|".join(map(re.escape, sorted(rules, key=len, reverse=True))) + ")"
        )

    def __call__(self, form: str) -> tuple[tuple[str, ...], list[str]]:
        """The segments, and the letters that no rule covered."""
        letters = unicodedata.normalize("NFC", form.removeprefix(LOAN_MARK))
        text = "".join(letter if letter in self._capitals else letter.lower() for letter in letters)
        segments: list[str] = []
        unlisted: list[str] = []
        for index, piece in enumerate(self._grapheme.split(WORD_START + text + WORD_END) if text else []):
            sounds = self._rules[piece] if index % 2 else ipa.segment(piece)
            unlisted += [] if index % 2 else sounds
            for sound in sounds:
                if segments and unicodedata.combining(sound[0]):
                    segments[-1] = unicodedata.normalize("NFC", segments[-1] + sound)
                else:
                    segments.append(sound)
        return tuple(segments), unlisted


def read_profile(name: str | Path) -> Profile:
    path = Path(name).expanduser()
    lines = read_lines(path, cure=SAVE_AS_UNICODE)  # no other encoding can write IPA
    for header in (Header(grid, *row) for grid in text_grids(lines, str(path)) for row in grid.head()):
        if header.find(*GRAPHEME_TITLES) is not None and header.find(*SOUND_TITLES) is not None:
            break
    else:
        raise UserError(f"{path}: not an orthography profile; give it the columns Grapheme and IPA")
    _, rows, table, _ = read_columns(header)
    columns = (table.cells(*titles) for titles in (TITLES["doculect"], GRAPHEME_TITLES, SOUND_TITLES))
    rules: dict[str, Rules] = {}
    for row, doculect, typed, cell in zip(rows, *columns, strict=True):
        grapheme = unicodedata.normalize("NFC", typed.strip() or typed)  # a space may be one
        if not grapheme or not cell.strip():
            raise UserError(f"{path}, row {row}: a cell is empty; write {SILENT} for a silent grapheme")
        sounds = [sound for sound in unicodedata.normalize("NFC", cell).split() if sound != SILENT]
        if rules.setdefault(name_key(doculect), {}).setdefault(grapheme, sounds) != sounds:
            raise UserError(
                f"{path}, row {row}: '{grapheme}' already has another sound; keep one of the rows"
            )
    return Profile(rules)
