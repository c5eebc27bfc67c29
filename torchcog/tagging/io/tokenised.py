"""A sentence a line, with spaces between its words."""

from collections.abc import Iterable, Iterator, Sequence

from torchcog.tagging.io.sentence import LineError, Sentence
from torchcog.tagging.io.words import ZERO_WIDTH_SPACE, split_at_spaces


def read_tokens(lines: Iterable[str]) -> Iterator[Sentence]:
    """With spaces between all words and punctuation."""
    for number, line in enumerate(lines, 1):
        if words := split_at_spaces(line):
            yield Sentence(number, words, text=line if ZERO_WIDTH_SPACE in line else "")


def read_slashed(lines: Iterable[str]) -> Iterator[Sentence]:
    """With each word written as word/TAG."""
    for sentence in read_tokens(lines):
        words, _, tags = zip(*(item.rpartition("/") for item in sentence.words), strict=True)
        if "" in words:
            item = sentence.words[words.index("")]
            raise LineError(sentence.line_number, f"'{item}' is not word/TAG; mend it, or set format=tokens")
        yield Sentence(sentence.line_number, words, tags)


def slashed(sentence: Sentence, tags: Sequence[str]) -> str:
    words = ("_".join(word.split()) for word in sentence.words)  # a space within a word would part it
    return " ".join(f"{word}/{tag}" for word, tag in zip(words, tags, strict=True))
