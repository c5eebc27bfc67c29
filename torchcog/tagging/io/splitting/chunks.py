"""Splitting text into chunks, the stretches between spaces, and those into words by Unicode's UAX #29."""

from itertools import accumulate, pairwise

import regex
from unicode_segmentation_rs import split_word_bounds

from torchcog.tagging.io.splitting.abbreviations import MAX_ABBREVIATION_LETTERS
from torchcog.tagging.io.splitting.conventions import UNAMBIGUOUS_STOP, Conventions
from torchcog.tagging.io.splitting.full_stops import SUPERSCRIPT_DIGITS

ZERO_WIDTH_SPACE = "\u200b"  # separates words in Khmer and Thai
SOFT_HYPHEN = "\xad"
HYPHENS = ("-", "‐", "‑", "֊")
REPEATABLE_MARKS = ".-!?*_=|/:<>፡" + UNAMBIGUOUS_STOP  # a run of one of these is one token
ADDRESS = regex.compile(r"(\W*)((?:https?://|www\.|[\w.+-]{1,64}@\w+[.-])\S*[\w/])(\W*)")
FOOTNOTED_WORD = regex.compile(rf"([\p{{L}}\p{{M}}'’-]{{3,}})([{SUPERSCRIPT_DIGITS}]+)")


def split_at_spaces(line: str) -> list[str]:
    """The chunks of a line. Zero-width spaces count as spaces."""
    return line.replace(ZERO_WIDTH_SPACE, " ").split()


class ChunkSplitter(dict[str, tuple[str, ...]]):
    """`splitter[chunk]` gives a chunk's words under a text's conventions. Each chunk is split only once."""

    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions
        self._is_usual = not (conventions.letters or conventions.substitute_stops or conventions.is_tokenised)

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        word = chunk[:-1]
        words: tuple[str, ...]
        # Most chunks are a word, alone or with one mark, and need no rules.
        if self._is_usual and chunk.isalpha():
            words = (chunk,)
        elif self._is_usual and word.isalpha() and _is_plain_mark(chunk[-1], word):
            words = (word, chunk[-1])
        else:
            words = _split_by_conventions(chunk, self._conventions)
        self[chunk] = words
        return words


def _is_plain_mark(mark: str, word: str) -> bool:
    """Whether the mark after this word is certain to be a token by itself."""
    return mark in ",;:!?”" or (mark == "." and len(word) > MAX_ABBREVIATION_LETTERS)


def _split_by_conventions(chunk: str, conventions: Conventions) -> tuple[str, ...]:
    """The words of a chunk, with footnote marks split off and an abbreviation's stop left on."""
    masked = conventions.masked(chunk)
    if conventions.is_tokenised and masked == chunk:
        return (chunk,)
    words: list[str] = []
    for word in split_words(masked):
        footnoted = word[-1] in SUPERSCRIPT_DIGITS and FOOTNOTED_WORD.fullmatch(word)
        words += footnoted.groups() if footnoted and not conventions.has_tone_numbers else [word]
    if words[-1] == "." and conventions.abbreviations.find(masked):
        words[-2:] = [words[-2] + "."]
    if masked == chunk:
        return tuple(words)
    # Cut the chunk as typed where its masked copy was cut.
    return tuple(chunk[start:stop] for start, stop in pairwise(accumulate(map(len, words), initial=0)))


def split_words(chunk: str) -> list[str]:
    """The words and punctuation marks of a chunk, without regard to any text's conventions.

    Unlike Unicode's rules, this keeps whole a hyphenated word, an ellipsis, a web or mail address, and a run
    of Chinese characters.
    """
    if chunk.isalpha():
        return [chunk]
    if address := ADDRESS.fullmatch(chunk):
        return [*split_words(address[1]), address[2], *split_words(address[3])]
    words: list[str] = []
    for piece in split_word_bounds(chunk):
        is_word = piece[0].isalnum()
        previous_start = words[-1][0] if words else ""
        if is_word and len(words) > 1 and words[-1] in HYPHENS and words[-2][0].isalnum():
            words[-2:] = [words[-2] + words[-1] + piece]
        elif (is_word and previous_start.isalnum()) or (
            piece == previous_start and piece in REPEATABLE_MARKS
        ):
            words[-1] += piece
        else:
            words.append(piece)
    return words
