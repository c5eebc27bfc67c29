"""The formats `tokens` and `slashed`: a sentence a line, with spaces between all words and punctuation."""

from collections.abc import Iterable, Iterator

from torchcog.tagging.io.sentence import Labels, LineError, Sentence
from torchcog.tagging.io.splitting.chunks import ZERO_WIDTH_SPACE, split_at_spaces


def read_tokens(lines: Iterable[str]) -> Iterator[Sentence]:
    """Yield each line that has words as a sentence."""
    for number, line in enumerate(lines, 1):
        if words := split_at_spaces(line):
            yield Sentence(number, words, text=line if ZERO_WIDTH_SPACE in line else "")


def read_slashed(lines: Iterable[str]) -> Iterator[Sentence]:
    """Yield the sentences, with their tags, of lines in which each word is written as word/TAG."""
    for sentence in read_tokens(lines):
        words, _, tags = zip(*(item.rpartition("/") for item in sentence.words), strict=True)
        if "" in words:
            item = sentence.words[words.index("")]
            raise LineError(sentence.line_number, f"'{item}' is not word/TAG; mend it, or set format=tokens")
        yield Sentence(sentence.line_number, words, tags)


def as_slashed(sentence: Sentence, _number: int, labels: Labels) -> str:
    """The sentence as a line of word/TAG. `labels` must hold exactly one kind of label."""
    words = ("_".join(word.split()) for word in sentence.words)  # a space within a word would split it
    return " ".join(f"{word}/{tag}" for word, tag in zip(words, *labels.values(), strict=True)) + "\n"
