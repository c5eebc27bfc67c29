"""Which full stops belong to abbreviations, judged by the word's form and by how the text uses it."""

from functools import cached_property

import regex

from torchcog.tagging.io.splitting.word_counts import WORD, SampleCounts

TITLES = {"mr", "mrs", "dr", "prof", "mme", "mlle", "sra"}  # these precede a name in many languages
MAX_ABBREVIATION_LETTERS = 4
SHORT_WORD_WITH_STOP = regex.compile(
    rf"\W*+((?:[\p{{L}}\p{{M}}]{{1,2}}\.)*[\p{{L}}\p{{M}}]{{1,{MAX_ABBREVIATION_LETTERS}}})\."
)
CONSONANTS = "b-df-hj-np-tv-xz"
WITHOUT_VOWELS = regex.compile(rf"(?i)(?![hm]+$|sh+$)[{CONSONANTS}]+")  # Hmm and Shh are words
OTHER_STOP = regex.compile("[।॥።۔։]")  # the full stops of Indic scripts, Ethiopic, Urdu and Armenian
LAST_WORD = regex.compile(r"(?r)(\w+) ?")  # (?r) matches backward from the end
MAX_FUNCTION_WORD_LETTERS = 4


class Abbreviations:
    """Judges the full stops of one text.

    Args:
        counts: The counts of the words in its first lines.
        substitute_stops: A pattern for the marks that it has in place of a full stop, if there are any.
    """

    def __init__(self, counts: SampleCounts, substitute_stops: regex.Pattern[str] | None) -> None:
        self._counts = counts
        self._substitute_stops = substitute_stops
        self._by_chunk: dict[str, str | None] = {}

    def find(self, chunk: str) -> str | None:
        """The abbreviation that a stretch between spaces ends in, without its last stop, or else None."""
        if chunk not in self._by_chunk:
            match = SHORT_WORD_WITH_STOP.fullmatch(chunk)
            self._by_chunk[chunk] = match[1] if match and self._is_abbreviation(match[1]) else None
        return self._by_chunk[chunk]

    def continues(self, sentence: str, following: str) -> bool:
        """Whether `sentence` ends in an abbreviation, so that the `following` text is still part of it."""
        *earlier_chunks, last_chunk = sentence.rsplit(None, 2)
        abbreviation = self.find(last_chunk) or self._lone_letter(last_chunk)
        if abbreviation is None:
            return False
        next_chunk = following.split(None, 1)[0]
        if abbreviation.lower() in TITLES or self.find(next_chunk):
            return True
        if not (match := WORD.match(next_chunk)):
            return False
        next_word = match[0]
        n_as_name = self._counts.names[next_word]
        if next_word != next_word.lower() and self._counts.words[next_word.lower()] > n_as_name:
            return False  # an ordinary word, whose capital begins a sentence
        # In "plan B. It failed" nothing but its length shows that the next word is no name.
        is_initial = len(abbreviation) == 1 or "." in abbreviation
        if is_initial and earlier_chunks and earlier_chunks[-1].islower() and next_word[0].isupper():
            return len(next_word) > MAX_FUNCTION_WORD_LETTERS or (n_as_name > 0 and len(next_word) > 1)
        return True

    def _is_abbreviation(self, word: str) -> bool:
        """Whether the full stop after this short word is part of it."""
        is_title = word.lower() in TITLES and not word.isupper()
        is_initial = len(word) == 1 and word.isupper()
        if "." in word or is_title or is_initial:
            return True
        if word.lower() == word.upper():  # a script without capitals
            return self._has_other_full_stop and word not in self._sentence_final_words
        if not word.istitle():
            return False
        n_with_stop = self._counts.chunks[f"{word}."]
        n_uses = self._counts.words[word] + self._counts.words[word.lower()]
        if WITHOUT_VOWELS.fullmatch(word):
            return 2 * n_with_stop >= n_uses - 1
        # Unlike "Yes." a title stands within sentences, and unlike a name it never ends a paragraph.
        is_inner = self._counts.names[word] > 0 and f"{word}.\n" not in f"{self._counts.text}\n"
        return is_inner and n_with_stop >= max(len(word) + 1, 0.9 * n_uses)

    def _lone_letter(self, chunk: str) -> str | None:
        """The small letter in `z.` or `г.`, unless the text also has it as a word."""
        letter = chunk[0]
        if len(chunk) != 2 or not letter.islower():
            return None
        return letter if self._counts.chunks[chunk] > 2 * self._counts.chunks[letter] else None

    @cached_property
    def _has_other_full_stop(self) -> bool:
        """Whether sentences end in another mark, so that `.` is left for abbreviations."""
        text = self._counts.text + "\n"
        return len(self._texts_before_other_stops) > max(text.count(". ") / 3, 4 * text.count(".\n"))

    @cached_property
    def _sentence_final_words(self) -> set[str]:
        """The words before full stops other than `.`. A text that mixes its stops also has `.` after them."""
        return {match[1] for match in map(LAST_WORD.match, self._texts_before_other_stops) if match}

    @cached_property
    def _texts_before_other_stops(self) -> list[str]:
        """For each full stop other than `.`, the text since the one before it."""
        text = self._counts.text
        if self._substitute_stops:
            text = self._substitute_stops.sub("।", text)
        return OTHER_STOP.split(text)[:-1]
