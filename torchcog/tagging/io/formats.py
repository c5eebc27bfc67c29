"""The table of text formats, from which `format=` and `output=` take their choices.

A new format needs a module and a row here. `format=auto` finds it only if detection.py has a rule for it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from torchcog.tagging.io.sentence import Labels, Sentence
from torchcog.tagging.io.tokenised import conllu, sentence_lines, word_columns
from torchcog.tagging.io.untokenised import plain_text, toolbox, usfm


class TextFormat(NamedTuple):
    """How a format is read and written.

    Attributes:
        read: Takes the lines of a file, without their line breaks, and yields its sentences.
        write: Takes a sentence, its number from 1 and its labels, and returns its text with the last line
            break. The sentence has `lines` only if it was read from this same format.
        suffixes: Those of the files that `output=auto` writes in this format.
        is_tokenised: False if the reader has to split the text into words. It then takes the characters of
            `letters=` as a second argument.
    """

    read: Callable[..., Iterator[Sentence]]
    write: Callable[[Sentence, int, Labels], str] | None = None
    suffixes: tuple[str, ...] = ()
    is_tokenised: bool = True


TEXT_FORMATS = {
    "text": TextFormat(plain_text.read_unwrapped, is_tokenised=False),
    "wrapped": TextFormat(plain_text.read_wrapped, is_tokenised=False),
    "usfm": TextFormat(usfm.read_usfm, is_tokenised=False),
    "toolbox": TextFormat(toolbox.read_interlinear, is_tokenised=False),
    "tokens": TextFormat(sentence_lines.read_tokens),
    "conllu": TextFormat(conllu.read_conllu, conllu.as_conllu, (".conllu",)),
    "slashed": TextFormat(sentence_lines.read_slashed, sentence_lines.as_slashed, (".txt",)),
    "columns": TextFormat(
        word_columns.read_word_columns, word_columns.as_word_columns, word_columns.SUFFIXES
    ),
}
