"""Phones, which ALINE, SCA and LexStat compare. They keep IPA's letters, three diacritics and tones.

A phone's number is its index in `LETTERS` plus `len(LETTERS)` times the sum of its marks (`ASPIRATED`,
`NASAL` and `LONG`). The first letters stand for the ASJP classes, in their order, so a word in those classes
is also a word in phones.
"""

import re
import unicodedata

from torchcog.cognates.data.sounds import asjp, ipa

# One of each kind that SCA tells apart: low, rising, falling, mid, high, and short or unspecified.
TONES = LOW, RISING, FALLING, MID, HIGH, SHORT = "¹¹", "¹⁵", "⁵¹", "³³", "⁵⁵", "⁰"
_TYPICAL_LETTER = {sound: ipa.SPELLINGS[sound].split()[0] for sound in asjp.ALPHABET}
LETTERS = (*dict.fromkeys([*_TYPICAL_LETTER.values(), *" ".join(ipa.SPELLINGS.values()).split()]), *TONES)

ASPIRATED = 1
NASAL = 2
LONG = 4
N_PHONES = 8 * len(LETTERS)
_MARKS = {"ʰ": ASPIRATED, "ʱ": ASPIRATED, "\u0303": NASAL, "ː": LONG, ":": LONG}

_NUMBER_OF = {unicodedata.normalize("NFD", letter): number for number, letter in enumerate(LETTERS)}
# The pitch of each sign for a tone, from 1 (low) to 5 (high).
_LEVEL_OF = {
    sign: level for signs in ("12345", "¹²³⁴⁵", "₁₂₃₄₅", "˩˨˧˦˥") for level, sign in enumerate(signs, 1)
}
# In a joined ASJP segment, a nasal before an obstruent and h, w or y at the end are not separate sounds.
_JOINED = re.compile(r"(?:[mn4N5](?=[pbfv8tdszcSZCjTkgxqG]))?(.+?)((?<![ieE3auo])[hwy]+)?")


def of_segment(segment: str, transcription: str) -> list[int]:
    """The numbers of the phones in a segment, which is in "ipa" or "asjp". Unknown symbols are skipped."""
    text = _asjp_as_ipa(segment) if transcription == "asjp" else ipa.respelled(segment)
    phones = []
    for letter, diacritics, tone in ipa.sounds_and_tones(text):
        marks = sum({_MARKS.get(diacritic, 0) for diacritic in diacritics})
        phones.append(_NUMBER_OF[letter or _kind_of_tone(tone)] + len(LETTERS) * marks)
    return phones


def _asjp_as_ipa(segment: str) -> str:
    """An ASJP segment in the typical IPA letters of its classes, with any aspiration and nasality."""
    joined = _JOINED.fullmatch(asjp.classes(segment).replace(asjp.UNKNOWN, ""))
    if not joined:
        return ""
    sounds, release = joined.groups(default="")
    aspiration = "ʰ" if "h" in release else ""
    nasality = "\u0303" if "*" in segment else ""
    return "".join(_TYPICAL_LETTER[sound] for sound in sounds) + aspiration + nasality


def _kind_of_tone(tone: str) -> str:
    """The one of `TONES` that stands for a tone in digits or tone letters."""
    levels = [_LEVEL_OF[sign] for sign in tone if sign in _LEVEL_OF]
    if len(levels) < 2 and not set(tone) & set("˩˨˧˦˥"):  # one tone letter is a level tone, one digit is not
        return SHORT
    if levels[0] == levels[-1]:
        return (LOW, LOW, MID, HIGH, HIGH)[levels[0] - 1]
    return RISING if levels[0] < levels[-1] else FALLING
