"""Splitting a paragraph into sentences, by Unicode's rules (UAX #29) and the text's own conventions."""

import re
from itertools import pairwise

import regex
from unicode_segmentation_rs import unicode_sentences

from torchcog.tagging.io.splitting.abbreviations import MAX_ABBREVIATION_LETTERS
from torchcog.tagging.io.splitting.conventions import UNAMBIGUOUS_STOP, Conventions
from torchcog.tagging.io.splitting.full_stops import CLOSERS, FOOTNOTE_MARK

# A trailer follows a full stop and hides it from Unicode's rules: mostly a footnote mark.
TRAILER = regex.compile(
    rf"(?<=\p{{STerm}}{CLOSERS})"
    rf"(?:{FOOTNOTE_MARK}|>)(?:[,–-]?(?:{FOOTNOTE_MARK}|>))*+{CLOSERS}(?=\s|$)"
    r"|(?<=\p{Ll}{4}\.\W?)\d{1,3}(?=\s\W?\p{Lu})"  # a footnote number that is no longer raised
    rf"|(?<=\p{{STerm}}{CLOSERS} )[-–—]+(?= ?\W?\p{{Lu}})"  # a dash, which instead opens the next speech
    r"|॥\K ?\d+ ?॥"  # the number of a verse
)
# Where a trailer may begin. Searching for TRAILER itself would take a fifth of the time of reading.
TRAILER_START = re.compile(r"[\[(^*†‡>⁰-⁽¹²³0-9॥–—-](?:(?<=[^\w\s].)|(?<=॥)|(?<=[^\w\s] [–—-]))")
STOP_BEFORE_SMALL_LETTER = regex.compile(rf"\.(?<=[^\s\d.] ?\.)(?={CLOSERS}\s)")
ITEM_NUMBER = regex.compile(r"\s*\(?\d{1,3}(?:\.\d+)*\.\)?\s+")
LONG_WORD = MAX_ABBREVIATION_LETTERS + 1  # letters
CLOSING_MARKS = "\"'”’»«“)"
SPACED_CLOSING_QUOTE = re.compile(r"\s[»›”](?<=[.!?…]..)(?=[\s,.]|$)")  # as French sets it


def split_sentences(paragraph: str, conventions: Conventions) -> list[str]:
    """Cut a paragraph into sentences, each with the spaces after it, so that no character is lost."""
    masked = _mask_trailers(conventions.masked(paragraph))
    if any(quote in masked for quote in "»›”"):
        masked = SPACED_CLOSING_QUOTE.sub("))", masked)
    if conventions.is_lower_case:
        masked = STOP_BEFORE_SMALL_LETTER.sub(lambda stop: _masked_stop(stop, conventions), masked)
    sentences = unicode_sentences(masked)
    if len(sentences) < 2:
        return [paragraph]
    # The library leaves out stretches without letters, so only its sentences' starts are used.
    starts = [0]
    end = masked.index(sentences[0]) + len(sentences[0])
    for sentence, following in pairwise(sentences):
        start = masked.index(following, end)
        is_within_address = "!" <= masked[start - 1] <= "~"  # no space follows the stop, as in a URL
        is_item_number = len(starts) == 1 and ITEM_NUMBER.fullmatch(masked, 0, start)
        if not (is_within_address or is_item_number or _continues(sentence, following, conventions)):
            starts.append(start)
        end = start + len(following)
    return [paragraph[start:stop] for start, stop in pairwise([*starts, len(paragraph)])]


def _mask_trailers(text: str) -> str:
    """Replace each trailer with as many `)`, which Unicode's rules attach to a full stop that they touch."""
    pieces = []
    end = 0
    for candidate in TRAILER_START.finditer(text):
        trailer = TRAILER.match(text, candidate.start()) if candidate.start() >= end else None
        if trailer:
            pieces += [text[end : trailer.start()], ")" * len(trailer[0])]
            end = trailer.end()
    return "".join([*pieces, text[end:]])


def _masked_stop(stop: regex.Match[str], conventions: Conventions) -> str:
    """What to put for a `.` in lower-case text, where Unicode's rules would never end a sentence at it.

    After an abbreviation it stays. Elsewhere it becomes a stop that always ends a sentence.
    """
    chunk = stop.string[max(0, stop.start() - 20) : stop.end()].split()[-1]
    return "." if conventions.abbreviations.find(chunk) else UNAMBIGUOUS_STOP


def _continues(sentence: str, following: str, conventions: Conventions) -> bool:
    """Whether `following` is still part of `sentence`, although Unicode's rules separate them."""
    ending = sentence.rstrip()
    if ending[-1] == ".":
        is_long_word = len(ending) > LONG_WORD and ending[-LONG_WORD - 1 : -1].isalpha()
        return not is_long_word and conventions.abbreviations.continues(ending, following)
    # “Stop!” he said.
    return ending[-1] in CLOSING_MARKS and following[0].islower() and not conventions.is_lower_case
