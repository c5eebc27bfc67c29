"""Untokenised text, split by Unicode's rules for sentences and words (UAX #29), and tokenised text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, pairwise

import regex
from unicode_segmentation_rs import split_word_bounds, unicode_sentences

from torchcog.tagging.formats.sentence import LineError, Sentence

ZERO_WIDTH_SPACE = "\u200b"  # parts words in Khmer and Thai
ETHIOPIC_SPACE = "፡"
HYPHENS = ("-", "‐", "‑")
ADDRESS = regex.compile(r"(\W*)((?:https?://|www\.|[\w.+-]{1,64}@\w+[.-])\S*[\w/])(\W*)")


def split_at_spaces(line: str) -> list[str]:
    return line.replace(ZERO_WIDTH_SPACE, " ").split()


def read_tokens(lines: Iterable[str]) -> Iterator[Sentence]:
    """A sentence a line, with spaces between all words and punctuation."""
    return (
        Sentence(number, words) for number, line in enumerate(lines, 1) if (words := split_at_spaces(line))
    )


def read_slashed(lines: Iterable[str]) -> Iterator[Sentence]:
    """The same, with each word written as word/TAG."""
    for sentence in read_tokens(lines):
        words, _, tags = zip(*(item.rpartition("/") for item in sentence.words), strict=True)
        if "" in words:
            item = sentence.words[words.index("")]
            raise LineError(sentence.line_number, f"'{item}' is not word/TAG; mend it, or set format=tokens")
        yield Sentence(sentence.line_number, words, tags)


def slashed(sentence: Sentence, tags: Sequence[str]) -> str:
    words = ("_".join(word.split()) for word in sentence.words)  # a space within a word would part it
    return " ".join(f"{word}/{tag}" for word, tag in zip(words, tags, strict=True))


def read_text(lines: Iterable[str]) -> Iterator[Sentence]:
    """A paragraph or a sentence a line."""
    return _read_paragraphs(enumerate(lines, 1))


def read_wrapped(lines: Iterable[str]) -> Iterator[Sentence]:
    """Paragraphs that run over several lines, with blank lines between them."""
    runs = (list(run) for _, run in groupby(enumerate(lines, 1), lambda item: not item[1].strip()))
    return _read_paragraphs((run[0][0], " ".join(line for _, line in run)) for run in runs)


def _read_paragraphs(paragraphs: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
    words_of = cache(split_words)  # every space parts words, so each distinct chunk is split once
    for number, paragraph in paragraphs:
        for sentence in split_sentences(paragraph.replace(ETHIOPIC_SPACE, " ")):
            if chunks := list(map(words_of, split_at_spaces(sentence))):
                yield Sentence(number, list(chain.from_iterable(chunks)), chunks=chunks)


def split_sentences(paragraph: str) -> list[str]:
    """The library leaves out stretches without letters, so only its sentences' starts are used."""
    starts, end = [0], 0
    for sentence in unicode_sentences(paragraph):
        start = paragraph.index(sentence, end)
        if end and not "!" <= paragraph[start - 1] <= "~":  # not within a web address
            starts.append(start)
        end = start + len(sentence)
    return [paragraph[start:stop] for start, stop in pairwise([*starts, len(paragraph)])]


def split_words(chunk: str) -> tuple[str, ...]:
    """Unlike Unicode's rules, this keeps well-known, an ellipsis, an address and a Chinese name whole."""
    if chunk.isalpha():
        return (chunk,)
    if address := ADDRESS.fullmatch(chunk):
        return *split_words(address[1]), address[2], *split_words(address[3])
    words: list[str] = []
    for piece in split_word_bounds(chunk):
        if piece[0].isalnum() and len(words) > 1 and words[-1] in HYPHENS and words[-2][0].isalnum():
            words[-2:] = [words[-2] + words[-1] + piece]
        elif words and (
            piece == words[-1][0] in ".-!?*_=" or (piece[0].isalnum() and words[-1][0].isalnum())
        ):
            words[-1] += piece
        else:
            words.append(piece)
    return tuple(words)
