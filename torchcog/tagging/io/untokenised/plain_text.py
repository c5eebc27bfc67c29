"""The formats `text` and `wrapped`: running text without markup."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from torchcog.tagging.io.sentence import Sentence, peek_at_sample
from torchcog.tagging.io.splitting.conventions import Conventions
from torchcog.tagging.io.splitting.paragraphs import split_paragraphs
from torchcog.tagging.io.untokenised.hyphenation import Hyphenation


def read_unwrapped(lines: Iterable[str], letters: str) -> Iterator[Sentence]:
    """Yield the sentences of a text in which each line is a paragraph or a sentence."""
    sample, numbered = peek_at_sample(enumerate(lines, 1))
    conventions = Conventions(sample, letters)
    return split_paragraphs(Hyphenation(conventions, is_wrapped=False).join_lines(numbered), conventions)


def read_wrapped(lines: Iterable[str], letters: str) -> Iterator[Sentence]:
    """Yield the sentences of a text whose paragraphs run over several lines, with blank lines between."""
    sample, numbered = peek_at_sample(enumerate(lines, 1))
    conventions = Conventions(sample, letters)
    joined = Hyphenation(conventions, is_wrapped=True).join_lines(numbered)
    blocks = (list(block) for has_text, block in groupby(joined, lambda item: bool(item[1])) if has_text)
    paragraphs = ((block[0][0], " ".join(line for _, line in block)) for block in blocks)
    return split_paragraphs(paragraphs, conventions)
