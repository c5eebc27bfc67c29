"""Phones: what ALINE, SCA and LexStat hear. They keep IPA's letters, three kinds of diacritic, and tones.

A phone's number is its index in `LETTERS` plus `len(LETTERS)` times its marks. The first letters stand for
the ASJP classes, in their order, so a word in those classes is also a word in phones.
"""

import re
import unicodedata

from torchcog.cognates.data.sounds import asjp, ipa

# One of each kind that SCA tells apart: low, rising, falling, mid, high, and short or unspecified.
TONES = LOW, RISING, FALLING, MID, HIGH, SHORT = "¹¹", "¹⁵", "⁵¹", "³³", "⁵⁵", "⁰"
_TYPICAL = {sound: ipa.SPELLINGS[sound].split()[0] for sound in asjp.ALPHABET}
LETTERS = (*dict.fromkeys([*_TYPICAL.values(), *" ".join(ipa.SPELLINGS.values()).split()]), *TONES)

ASPIRATED, NASAL, LONG = 1, 2, 4
N_PHONES = 8 * len(LETTERS)
_MARKS = {"ʰ": ASPIRATED, "ʱ": ASPIRATED, "\u0303": NASAL, "ː": LONG, ":": LONG}

_NUMBER_OF = {unicodedata.normalize("NFD", letter): number for number, letter in enumerate(LETTERS)}
_LEVEL_OF = {
    sign: level for signs in ("12345", "¹²³⁴⁵", "₁₂₃₄₅", "˩˨˧˦˥") for level, sign in enumerate(signs, 1)
}
# In a joined ASJP segment, a nasal before an obstruent and h, w or y at the end are no sounds of their own.
_JOINED = re.compile(r"(?:[mn4N5](?=[pbfv8tdszcSZCjTkgxqG]))?(.+?)((?<![ieE3auo])[hwy]+)?")


def of_segment(segment: str, transcription: str) -> list[int]:
    """The phones of one segment. Symbols that the transcription does not know are skipped."""
    parts = ipa.parts_as_spelled(_as_ipa(segment)) if transcription == "asjp" else ipa.parts(segment)
    return [
        _NUMBER_OF[letter or _kind_of_tone(tone)]
        + len(LETTERS) * sum({_MARKS.get(mark, 0) for mark in marks})
        for letter, marks, tone in parts
    ]


def _as_ipa(segment: str) -> str:
    joined = _JOINED.fullmatch(asjp.classes(segment).replace(asjp.UNKNOWN, ""))
    if not joined:
        return ""
    marks = "ʰ" * ("h" in (joined[2] or "")) + "\u0303" * ("*" in segment)
    return "".join(map(_TYPICAL.__getitem__, joined[1])) + marks


def _kind_of_tone(tone: str) -> str:
    levels = [_LEVEL_OF[sign] for sign in tone if sign in _LEVEL_OF]
    if len(levels) < 2 and not set(tone) & set("˩˨˧˦˥"):  # one tone letter is a level tone, one digit is not
        return SHORT
    start, end = levels[0], levels[-1]
    return RISING if start < end else FALLING if start > end else (LOW, LOW, MID, HIGH, HIGH)[start - 1]
