"""From the paragraphs of running text to sentences of words."""

from collections.abc import Iterable, Iterator
from itertools import chain

import regex

from torchcog.tagging.io.sentence import NumberedText, Sentence
from torchcog.tagging.io.splitting.chunks import SOFT_HYPHEN, ZERO_WIDTH_SPACE, ChunkSplitter, split_at_spaces
from torchcog.tagging.io.splitting.conventions import ETHIOPIC_WORDSPACE, Conventions
from torchcog.tagging.io.splitting.sentence_breaks import split_sentences

WORDSPACE = regex.compile(ETHIOPIC_WORDSPACE)


def split_paragraphs(paragraphs: Iterable[NumberedText], conventions: Conventions) -> Iterator[Sentence]:
    """Yield the sentences of each paragraph, all with the number of the paragraph's first line."""
    split_chunk = ChunkSplitter(conventions).__getitem__
    has_wordspaces = conventions.has_wordspaces
    for line_number, paragraph in paragraphs:
        has_odd_spaces = has_wordspaces or ZERO_WIDTH_SPACE in paragraph
        for text in split_sentences(paragraph, conventions):
            spaced = WORDSPACE.sub(" ", text) if has_wordspaces else text
            chunks = list(map(split_chunk, split_at_spaces(spaced)))  # the words between each two spaces
            if not chunks:
                continue
            last_word = chunks[-1][-1]
            if last_word.strip(".") and last_word[-1] == ".":  # an abbreviation's stop ends the sentence too
                chunks[-1] = (*chunks[-1][:-1], last_word[:-1], ".")
            words = list(chain.from_iterable(chunks))
            if SOFT_HYPHEN in text:
                words = [word.replace(SOFT_HYPHEN, "") or word for word in words]
            yield Sentence(line_number, words, chunks=chunks, text=text if has_odd_spaces else "")
