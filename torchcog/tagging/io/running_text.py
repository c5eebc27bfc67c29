"""Untokenised text: from lines to paragraphs, and from those to sentences of words."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import regex

from torchcog.tagging.io.conventions import ETHIOPIC_WORDSPACE, Conventions
from torchcog.tagging.io.hyphenation import Hyphenation
from torchcog.tagging.io.sample import peek
from torchcog.tagging.io.sentence import NumberedText, Sentence
from torchcog.tagging.io.sentence_breaks import split_sentences
from torchcog.tagging.io.toolbox import toolbox_paragraphs
from torchcog.tagging.io.usfm import usfm_paragraphs
from torchcog.tagging.io.words import SOFT_HYPHEN, ZERO_WIDTH_SPACE, ChunkWords, split_at_spaces

WORDSPACE = regex.compile(ETHIOPIC_WORDSPACE)


def read_text(lines: Iterable[str], letters: str) -> Iterator[Sentence]:
    """A paragraph or a sentence a line."""
    sample, numbered = peek(enumerate(lines, 1))
    conventions = Conventions(sample, letters)
    return _sentences(Hyphenation(conventions, is_wrapped=False).rejoined(numbered), conventions)


def read_wrapped(lines: Iterable[str], letters: str) -> Iterator[Sentence]:
    """Paragraphs that run over several lines, with blank lines between them."""
    sample, numbered = peek(enumerate(lines, 1))
    conventions = Conventions(sample, letters)
    numbered = Hyphenation(conventions, is_wrapped=True).rejoined(numbered)
    runs = (list(run) for has_text, run in groupby(numbered, lambda item: bool(item[1])) if has_text)
    return _sentences(((run[0][0], " ".join(line for _, line in run)) for run in runs), conventions)


def read_usfm(lines: Iterable[str], letters: str) -> Iterator[Sentence]:
    sample, paragraphs = peek(usfm_paragraphs(lines, letters))
    return _sentences(paragraphs, Conventions(sample, letters))


def read_toolbox(lines: Iterable[str], letters: str) -> Iterator[Sentence]:
    sample, paragraphs = peek(toolbox_paragraphs(lines))
    return _sentences(paragraphs, Conventions(sample, letters))


def _sentences(paragraphs: Iterable[NumberedText], conventions: Conventions) -> Iterator[Sentence]:
    words_of = ChunkWords(conventions).__getitem__
    has_wordspaces = conventions.has_wordspaces
    for number, paragraph in paragraphs:
        has_odd_spaces = has_wordspaces or ZERO_WIDTH_SPACE in paragraph
        for text in split_sentences(paragraph, conventions):
            spaced = WORDSPACE.sub(" ", text) if has_wordspaces else text
            if not (chunks := list(map(words_of, split_at_spaces(spaced)))):
                continue
            last = chunks[-1][-1]
            if last.strip(".") and last[-1] == ".":  # an abbreviation, whose stop also ends the sentence
                chunks[-1] = (*chunks[-1][:-1], last[:-1], ".")
            words = list(chain.from_iterable(chunks))
            if SOFT_HYPHEN in text:
                words = [word.replace(SOFT_HYPHEN, "") or word for word in words]
            yield Sentence(number, words, chunks=chunks, text=text if has_odd_spaces else "")
