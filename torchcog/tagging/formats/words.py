"""Splitting at spaces, and then into words by Unicode's rules (UAX #29)."""

from itertools import accumulate, pairwise

import regex
from unicode_segmentation_rs import split_word_bounds

from torchcog.tagging.formats.conventions import UNAMBIGUOUS_STOP, Conventions
from torchcog.tagging.formats.full_stops import SUPERSCRIPT_DIGITS

ZERO_WIDTH_SPACE = "\u200b"  # parts words in Khmer and Thai
SOFT_HYPHEN = "\xad"
HYPHENS = ("-", "‐", "‑", "֊")
REPEATABLE_MARKS = ".-!?*_=|/:<>፡" + UNAMBIGUOUS_STOP  # a run of one of these is one token
ADDRESS = regex.compile(r"(\W*)((?:https?://|www\.|[\w.+-]{1,64}@\w+[.-])\S*[\w/])(\W*)")
FOOTNOTED_WORD = regex.compile(rf"([\p{{L}}\p{{M}}'’-]{{3,}})([{SUPERSCRIPT_DIGITS}]+)")


def split_at_spaces(line: str) -> list[str]:
    return line.replace(ZERO_WIDTH_SPACE, " ").split()


def split_words(chunk: str, conventions: Conventions | None = None) -> tuple[str, ...]:
    """The words and punctuation of a stretch between two spaces."""
    if chunk.isalpha() and not (conventions and conventions.stops):
        return (chunk,)
    if conventions is None:
        return tuple(_unicode_words(chunk))
    masked = conventions.masked(chunk)
    if conventions.is_tokenised and masked == chunk:
        return (chunk,)
    words: list[str] = []
    for word in _unicode_words(masked):
        footnoted = word[-1] in SUPERSCRIPT_DIGITS and FOOTNOTED_WORD.fullmatch(word)
        words += footnoted.groups() if footnoted and not conventions.has_tone_numbers else [word]
    if words[-1] == "." and conventions.abbreviations.find(masked):
        words[-2:] = [words[-2] + "."]
    if masked == chunk:
        return tuple(words)
    return tuple(chunk[start:stop] for start, stop in pairwise(accumulate(map(len, words), initial=0)))


def _unicode_words(chunk: str) -> list[str]:
    """Unlike Unicode's rules, this keeps well-known, an ellipsis, an address and a Chinese name whole."""
    if address := ADDRESS.fullmatch(chunk):
        return [*_unicode_words(address[1]), address[2], *_unicode_words(address[3])]
    words: list[str] = []
    for piece in split_word_bounds(chunk):
        if piece[0].isalnum() and len(words) > 1 and words[-1] in HYPHENS and words[-2][0].isalnum():
            words[-2:] = [words[-2] + words[-1] + piece]
        elif words and (
            piece == words[-1][0] in REPEATABLE_MARKS or (piece[0].isalnum() and words[-1][0].isalnum())
        ):
            words[-1] += piece
        else:
            words.append(piece)
    return words
