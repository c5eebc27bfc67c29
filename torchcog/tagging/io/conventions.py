"""How a text is typed, as far as its first lines show."""

from collections.abc import Sequence
from functools import cached_property

import regex

from torchcog.tagging.io.abbreviations import Abbreviations
from torchcog.tagging.io.full_stops import SUPERSCRIPT_DIGITS, keyboard_stops
from torchcog.tagging.io.letters import mask_letters, with_curly_apostrophes
from torchcog.tagging.io.vocabulary import Vocabulary

UNAMBIGUOUS_STOP = "।"  # unlike `.`, it ends a sentence whatever follows
# The first letter with a case, at the start and after each full stop that is not that of e.g.
SENTENCE_START = regex.compile(r"(?:^|\.(?<=[\p{L}\p{M}'’]{2}\.)\W?\s)[\W\p{Lm}\d]{0,4}([\p{Lu}\p{Ll}])")
ATTACHED_PUNCTUATION = regex.compile(r'[,;!?)"”।](?<=\w.)(?!\d)|\.$(?<=\w.)', regex.MULTILINE)
ETHIOPIC_WORD = regex.compile(r"[\u1200-\u135f]+")
ETHIOPIC_WORDSPACE = r"[፡:](?<=[\u1200-\u135f\u1369-\u137c] ?.)(?! ?[፡:])"
WORD_WITH_SUPERSCRIPT = regex.compile(rf"[{SUPERSCRIPT_DIGITS}](?<=[\p{{L}}\p{{M}}].)")


class Conventions:
    """Of the text that begins with `lines`, in which `letters` are letters."""

    def __init__(self, lines: Sequence[str], letters: str = "") -> None:
        text = "\n".join(lines)
        self.letters = with_curly_apostrophes(letters, text)
        self._text = mask_letters(text, self.letters)
        self.stops = keyboard_stops(self._text.split("\n"))
        self.vocabulary = Vocabulary(self._text)
        self.abbreviations = Abbreviations(self.vocabulary, self.stops)

    def masked(self, text: str) -> str:
        """`text` at the same length, with letters and full stops that Unicode's rules know as such."""
        if self.letters:
            text = mask_letters(text, self.letters)
        return self.stops.sub(lambda stop: UNAMBIGUOUS_STOP * len(stop[0]), text) if self.stops else text

    @cached_property
    def is_tokenised(self) -> bool:
        """Whether even commas stand apart, so that only the sentences remain to be split."""
        n_commas = self._text.count(" , ")
        return n_commas > 0 and n_commas > 10 * len(ATTACHED_PUNCTUATION.findall(self._text))

    @cached_property
    def is_lower_case(self) -> bool:
        """Whether most sentences begin with a small letter."""
        initials = SENTENCE_START.findall(self._text)
        return 2 * sum(map(str.islower, initials)) > len(initials)

    @cached_property
    def has_wordspaces(self) -> bool:
        """Whether the Ethiopic ፡ parts the words. Where spaces do that, it serves as a comma or a colon."""
        if "፡" not in self._text and ":" not in self._text:
            return False
        n_wordspaces = len(regex.findall(ETHIOPIC_WORDSPACE, self._text))
        return n_wordspaces > 0 and 3 * n_wordspaces > len(ETHIOPIC_WORD.findall(self._text))

    @cached_property
    def has_tone_numbers(self) -> bool:
        """Whether raised digits follow too many words to be footnote marks."""
        digits = WORD_WITH_SUPERSCRIPT.findall(self._text)
        return 3 * len(digits) > self.vocabulary.chunks.total()
