"""How a text is typed, as far as its first lines show."""

from collections.abc import Sequence
from functools import cached_property

import regex

from torchcog.tagging.data.letters import mask_letters, with_curly_apostrophes
from torchcog.tagging.io.splitting.abbreviations import Abbreviations
from torchcog.tagging.io.splitting.full_stops import SUPERSCRIPT_DIGITS, find_substitute_stops
from torchcog.tagging.io.splitting.word_counts import SampleCounts

UNAMBIGUOUS_STOP = "।"  # the danda: unlike `.`, it ends a sentence whatever follows
# The first letter with a case, at the start and after each full stop that is not that of e.g.
SENTENCE_START = regex.compile(r"(?:^|\.(?<=[\p{L}\p{M}'’]{2}\.)\W?\s)[\W\p{Lm}\d]{0,4}([\p{Lu}\p{Ll}])")
ATTACHED_PUNCTUATION = regex.compile(r'[,;!?)"”।](?<=\w.)(?!\d)|\.$(?<=\w.)', regex.MULTILINE)
ETHIOPIC_WORD = regex.compile(r"[\u1200-\u135f]+")
ETHIOPIC_WORDSPACE = r"[፡:](?<=[\u1200-\u135f\u1369-\u137c] ?.)(?! ?[፡:])"
WORD_WITH_SUPERSCRIPT = regex.compile(rf"[{SUPERSCRIPT_DIGITS}](?<=[\p{{L}}\p{{M}}].)")


class Conventions:
    """The habits of the text that begins with `lines`, by which it is split into sentences and words.

    Attributes:
        letters: The characters that are letters in its language, though Unicode does not count them as such.
        substitute_stops: A pattern for the marks that it has in place of a full stop, if there are any.
        counts: The counts of the words in `lines`.
        abbreviations: Judges which of its full stops belong to abbreviations.
    """

    def __init__(self, lines: Sequence[str], letters: str = "") -> None:
        text = "\n".join(lines)
        self.letters = with_curly_apostrophes(letters, text)
        self._text = mask_letters(text, self.letters)
        self.substitute_stops = find_substitute_stops(self._text.split("\n"))
        self.counts = SampleCounts(self._text)
        self.abbreviations = Abbreviations(self.counts, self.substitute_stops)

    def masked(self, text: str) -> str:
        """Replace `letters` and the substitute stops with characters that Unicode's rules treat rightly.

        The length stays the same, so a position in the result is also one in `text`.
        """
        if self.letters:
            text = mask_letters(text, self.letters)
        if self.substitute_stops:
            text = self.substitute_stops.sub(lambda stop: UNAMBIGUOUS_STOP * len(stop[0]), text)
        return text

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
        """Whether the Ethiopic ፡ separates the words. Where spaces do that, it is a comma or a colon."""
        if "፡" not in self._text and ":" not in self._text:
            return False
        n_wordspaces = len(regex.findall(ETHIOPIC_WORDSPACE, self._text))
        return n_wordspaces > 0 and 3 * n_wordspaces > len(ETHIOPIC_WORD.findall(self._text))

    @cached_property
    def has_tone_numbers(self) -> bool:
        """Whether raised digits follow too many words to be footnote marks."""
        digits = WORD_WITH_SUPERSCRIPT.findall(self._text)
        return 3 * len(digits) > self.counts.chunks.total()
