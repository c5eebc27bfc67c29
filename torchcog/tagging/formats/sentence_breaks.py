"""Splitting a paragraph into sentences, by Unicode's rules (UAX #29) and the text's own conventions."""

import re
from itertools import pairwise

import regex
from unicode_segmentation_rs import unicode_sentences

from torchcog.tagging.formats.conventions import UNAMBIGUOUS_STOP, Conventions
from torchcog.tagging.formats.full_stops import CLOSERS, FOOTNOTE_MARK

# What follows a full stop and hides it from Unicode's rules.
TRAILER = regex.compile(
    rf"(?<=\p{{STerm}}{CLOSERS})"
    rf"(?:{FOOTNOTE_MARK}|>)(?:[,–-]?(?:{FOOTNOTE_MARK}|>))*+{CLOSERS}(?=\s|$)"
    r"|(?<=\p{Ll}{4}\.\W?)\d{1,3}(?=\s\W?\p{Lu})"  # a footnote number that is no longer raised
    rf"|(?<=\p{{STerm}}{CLOSERS} )[-–—]+(?= ?\W?\p{{Lu}})"  # a dash, which instead opens the next speech
    r"|॥\K ?\d+ ?॥"  # the number of a verse
)
# Where one may begin. Searching for TRAILER itself would take a fifth of the time of reading.
TRAILER_START = re.compile(r"[\[(^*†‡>⁰-⁽¹²³0-9॥–—-](?:(?<=[^\w\s].)|(?<=॥)|(?<=[^\w\s] [–—-]))")
STOP_BEFORE_SMALL_LETTER = regex.compile(rf"\.(?<=[^\s\d.] ?\.)(?={CLOSERS}\s)")
ITEM_NUMBER = regex.compile(r"\s*\(?\d{1,3}(?:\.\d+)*\.\)?\s+")
CLOSING_MARKS = "\"'”’»“)"


def split_sentences(paragraph: str, conventions: Conventions) -> list[str]:
    """The paragraph in pieces, each with the spaces after it."""
    masked = _mask_trailers(conventions.masked(paragraph))
    if conventions.is_lower_case:
        masked = STOP_BEFORE_SMALL_LETTER.sub(lambda stop: _full_stop(stop, conventions), masked)
    starts = [0]
    end = 0
    # The library leaves out stretches without letters, so only its sentences' starts are used.
    for sentence in unicode_sentences(masked):
        start = masked.index(sentence, end)
        is_within_address = "!" <= masked[start - 1] <= "~"
        if end and not is_within_address and not _continues(masked, starts[-1], start, sentence, conventions):
            starts.append(start)
        end = start + len(sentence)
    return [paragraph[start:stop] for start, stop in pairwise([*starts, len(paragraph)])]


def _mask_trailers(text: str) -> str:
    """With closing brackets in their place, which end a sentence only if they touch its stop."""
    if not TRAILER_START.search(text):
        return text
    pieces = []
    end = 0
    for place in TRAILER_START.finditer(text):
        if place.start() >= end and (trailer := TRAILER.match(text, place.start())):
            pieces += [text[end : trailer.start()], ")" * len(trailer[0])]
            end = trailer.end()
    return "".join([*pieces, text[end:]])


def _full_stop(stop: regex.Match[str], conventions: Conventions) -> str:
    """Unicode's rules take a `.` before a small letter for that of an abbreviation. Leave only those."""
    chunk = stop.string[max(0, stop.start() - 20) : stop.end()].split()[-1]
    return "." if conventions.abbreviations.find(chunk) else UNAMBIGUOUS_STOP


def _continues(text: str, start: int, stop: int, following: str, conventions: Conventions) -> bool:
    """Whether the sentence `text[start:stop]` goes on, although Unicode's rules end it."""
    ending = text[max(start, stop - 40) : stop].rstrip()
    if ending.endswith("."):
        is_item_number = start == 0 and ITEM_NUMBER.fullmatch(text, 0, stop) is not None
        return is_item_number or conventions.abbreviations.continues(ending, following)
    # “Stop!” he said.
    return ending[-1:] in CLOSING_MARKS and following[0].islower() and not conventions.is_lower_case
