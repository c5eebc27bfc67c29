"""IPA, and its reduction to ASJP classes after the table of Brown et al. (2008).

The table is extended by the letters that Sinologists and Americanists add to the IPA.
"""

import re
import unicodedata
from collections.abc import Iterable

from torchcog.cognates.data.sounds.asjp import UNKNOWN, VOWELS

# Each ASJP class with its spellings in IPA. The first is its typical sound.
SPELLINGS = {
    "p": "p ɸ",
    "b": "b β ɓ ʙ",
    "f": "f",
    "v": "v ʋ ⱱ",
    "m": "m ɱ",
    "w": "w ʍ ɰ",
    "8": "θ ð þ đ",
    "4": "n̪",
    "t": "t ʈ",
    "d": "d ɖ ɗ",
    "s": "s",
    "z": "z",
    "c": "ts dz ʦ ʣ",
    "n": "n ɳ",
    "r": "r ɾ ɹ ɽ ɻ ʀ",
    "l": "l ɫ ł",
    "S": "ʃ ʂ ɕ ç ɧ š",
    "Z": "ʒ ʐ ʑ ʝ ž",
    "C": "tʃ tɕ tʂ ʈʂ ʧ ʨ č",
    "j": "dʒ dʑ dʐ ɖʐ ʤ ʥ ǰ ǯ",
    "T": "c ɟ ʄ ȶ ȡ",
    "5": "ɲ ȵ ñ",
    "y": "j ɥ",
    "k": "k",
    "g": "g ɡ ɠ",
    "x": "x ɣ ǥ γ",
    "N": "ŋ ɴ η",
    "q": "q",
    "G": "ɢ ʛ",
    "X": "χ ʁ ħ ʕ ʜ ʢ",
    "7": "ʔ ʡ ɂ",
    "h": "h ɦ",
    "L": "ɬ ɮ ʟ ɭ ʎ ɺ ȴ ƛ",
    "!": "ǃ ǀ ǁ ǂ ʘ !",
    "i": "i ɪ y ʏ ɩ ı ɿ ʅ ʮ ʯ",
    "e": "e ø ᴇ",
    "E": "ɛ æ œ ɶ ε",
    "3": "ə ǝ ɨ ɘ ɜ ʉ ɵ ɞ ɚ ɝ",
    "a": "a ɐ ɑ ᴀ α",
    "u": "u ɯ ʊ ɷ",
    "o": "o ɤ ʌ ɔ ɒ",
}


def _by_spelling(spellings_of: dict[str, str]) -> dict[str, str]:
    """Turn a table of spellings, separated by spaces, around. The spellings become keys, in NFD."""
    return {
        unicodedata.normalize("NFD", spelling): sound
        for sound, spellings in spellings_of.items()
        for spelling in spellings.split()
    }


_CLASS_OF = _by_spelling(SPELLINGS)

# Affricates and double articulations that the table lacks, each with the letter that stands for it.
_COMPLEX_SPELLINGS = {
    "p": "kp pf pɸ",
    "b": "gb ɡb bv bβ",
    "m": "ŋm",
    "ts": "tθ",
    "dz": "dð",
    "tʃ": "tš ʈʃ",
    "dʒ": "dž ɖʒ",
    "ƛ": "tɬ tł",
    "ɮ": "dɮ",
    "c": "cç",
    "ɟ": "ɟʝ",
    "k": "kx",
    "g": "gɣ ɡɣ",
    "q": "qχ",
}
_LETTER_OF_COMPLEX = _by_spelling(_COMPLEX_SPELLINGS)


def _any_of(spellings: Iterable[str]) -> str:
    """A pattern that matches the longest of these spellings."""
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


# The pieces of the patterns below, which all apply to text in Unicode's decomposed form (NFD).
_TIE_BARS = "\u0361\u035c"
_STRESS = "ˈˌ"
_PRENASALS = "ⁿᵐᵑᶮᶯᶬᶰ"
_APOSTROPHES = "'’‘ʼʻʾ"
_TONE = "[0-9⁰¹²³⁴-⁹⁻₀-₉˥-˩\ua700-\ua71f↑↓↗↘]"
# A diacritic or a modifier letter.
_MARK = f"(?![{_TIE_BARS}{_STRESS}]|{_TONE})[\u02b0-\u036f\u1d2c-\u1d6a\u1d9b-\u1dffⁿⁱ:'’]"
_VOWEL = "[" + "".join(SPELLINGS[vowel] for vowel in VOWELS).replace(" ", "") + "]"
_SPELLING = _any_of(_CLASS_OF)
_PRENASAL = rf"[{_PRENASALS}](?!{_VOWEL})(?={_SPELLING})"
# The stop of an affricate may have a mark of place or voicing, as in t̠ʃ.
_STOP = "[tdʈɖ]"
_STOP_MARKS = "[\u031f\u0320\u0325\u032a\u032c\u033a\u033b]+"
_FRICATIVE = "[szʃʒɕʑʂʐɬɮθð]"
_SOUND = f"{_STOP}{_STOP_MARKS}{_FRICATIVE}|{_any_of([*_CLASS_OF, *_LETTER_OF_COMPLEX])}"
_SOUND_WITH_MARKS = f"(?:{_SOUND})(?:(?!{_PRENASAL}){_MARK})*"

_JOINED_SOUNDS = f"{_SOUND_WITH_MARKS}(?:[{_TIE_BARS}]{_SOUND_WITH_MARKS})*"
_SEGMENT = re.compile(rf"[{_STRESS}]?(?:{_PRENASAL})?{_JOINED_SOUNDS}|{_TONE}+|\S")
# Tones, diacritics, boundaries and LingPy's placeholder for nasality have no class.
_SOUND_OR_UNKNOWN = re.compile(rf"({_SPELLING})|{_TONE}|{_MARK}|[{_STRESS}\s+_\-=#.|‿·◦∼*%]|(.)")
_SOUND_OR_TONE = re.compile(rf"({_SPELLING})((?:{_MARK})*)|({_TONE}+)")
_COMPLEX_SOUND = re.compile(_any_of(_LETTER_OF_COMPLEX))

# Marks of a reconstructed or extinct form.
_STATUS_MARKS = re.compile("[*†]")
_APOSTROPHE_SEGMENTS = frozenset(_APOSTROPHES)
_APOSTROPHE = re.compile(f"[{_APOSTROPHES}]")
# An apostrophe is a glottal stop between two vowels, or between a vowel and the edge of a word. After a
# consonant it makes an ejective, and before one it may mark stress.
_GLOTTAL_APOSTROPHE = re.compile(
    rf"((?:^|[\s+]|{_VOWEL}[\u0300-\u036fː:]*))[{_APOSTROPHES}](?={_VOWEL})"
    rf"|({_VOWEL}[\u0300-\u036fː:]*)[{_APOSTROPHES}](?=$|[\s+])"
)
# Bars or slashes that are typed for a click start a form, or follow its accompaniment. After a letter, a
# slash is more often one between variants, as in k/gata, so only a vowel or a release may follow it there.
ASCII_CLICK = re.compile(
    r"(?:^|(?<=[,;+-]))\s?[*%]?"
    rf"(?:[nŋgɡ](?=/+(?:[hx'’]|{_VOWEL}))|[nŋgɡkɢq](?=\|))?"
    r"(?P<bars>\|\|?|//?)(?=[^\W\d_]|['’])"
    r"(?![^\s,;]*[|/](?:$|[\s,;]))"  # or they would enclose the form
)


def segment(form: str) -> list[str]:
    """Split a form into its tones and its sounds with their diacritics. Any other symbol stands alone."""
    text = _STATUS_MARKS.sub("", unicodedata.normalize("NFD", form.lower()))
    if "|" in text or "/" in text:
        text = ASCII_CLICK.sub(_as_click, text)
    while _APOSTROPHE.search(text) and _GLOTTAL_APOSTROPHE.search(text):  # matches may share a vowel
        text = _GLOTTAL_APOSTROPHE.sub(r"\1\2ʔ", text)
    return [unicodedata.normalize("NFC", segment) for segment in _SEGMENT.findall(text)]


def with_glottal_stops(segments: tuple[str, ...]) -> tuple[str, ...]:
    """The segments that a user typed, with ʔ for each lone apostrophe that would be one in the whole word."""
    if _APOSTROPHE_SEGMENTS.isdisjoint(segments):
        return segments
    result = list(segments)
    for place, typed in enumerate(segments):
        if typed in _APOSTROPHE_SEGMENTS:
            with_neighbours = "".join(segments[max(place - 1, 0) : place + 2])
            if _GLOTTAL_APOSTROPHE.search(unicodedata.normalize("NFD", with_neighbours)):
                result[place] = "ʔ"
    return tuple(result)


def classes(segment: str) -> str:
    """The ASJP classes of a segment: one for each letter or affricate, and `UNKNOWN` for a foreign symbol."""
    matches = _SOUND_OR_UNKNOWN.findall(respelled(segment))
    return "".join(_CLASS_OF[sound] if sound else UNKNOWN for sound, unknown in matches if sound or unknown)


def respelled(segment: str) -> str:
    """A segment in the letters of `SPELLINGS`, in NFD. Of EDICTOR's `typed/meant`, the second part counts."""
    meant = unicodedata.normalize("NFD", segment.rpartition("/")[2].lower())
    without_bars = re.sub(f"[{_TIE_BARS}]", "", meant)
    marks_last = re.sub(f"({_STOP})({_STOP_MARKS})({_FRICATIVE})", r"\1\3\2", without_bars)
    return _COMPLEX_SOUND.sub(lambda sound: _LETTER_OF_COMPLEX[sound[0]], marks_last)


def sounds_and_tones(text: str) -> list[tuple[str, str, str]]:
    """Split `respelled` text. A sound gives (spelling, diacritics, ""), and a tone ("", "", tone)."""
    return _SOUND_OR_TONE.findall(text)


def _as_click(typed: re.Match[str]) -> str:
    """A match of `ASCII_CLICK`, with IPA's dental click for one bar and its lateral click for two."""
    return typed[0].removesuffix(typed["bars"]) + ("ǀ" if len(typed["bars"]) == 1 else "ǁ")
