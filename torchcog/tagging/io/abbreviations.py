"""Which full stops belong to abbreviations, judged by the word's form and by how the text uses it."""

from functools import cached_property

import regex

from torchcog.tagging.io.vocabulary import WORD, Vocabulary

TITLES = {"mr", "mrs", "dr", "prof", "mme", "mlle", "sra"}  # shared by many languages, and before a name
MAX_ABBREVIATION_LETTERS = 4
SHORT_WORD_WITH_STOP = regex.compile(
    rf"\W*+((?:[\p{{L}}\p{{M}}]{{1,2}}\.)*[\p{{L}}\p{{M}}]{{1,{MAX_ABBREVIATION_LETTERS}}})\."
)
CONSONANTS = "b-df-hj-np-tv-xz"
WITHOUT_VOWELS = regex.compile(rf"(?i)(?![hm]+$|sh+$)[{CONSONANTS}]+")  # Hmm and Shh are words
OTHER_STOP = regex.compile("[।॥።۔։]")
LAST_WORD = regex.compile(r"(?r)(\w+) ?")
MAX_FUNCTION_WORD_LETTERS = 4


class Abbreviations:
    def __init__(self, vocabulary: Vocabulary, keyboard_stops: regex.Pattern[str] | None) -> None:
        self._vocabulary = vocabulary
        self._keyboard_stops = keyboard_stops
        self._found: dict[str, str | None] = {}

    def find(self, chunk: str) -> str | None:
        """The abbreviation that a stretch between spaces ends in, without its last stop."""
        if chunk not in self._found:
            short = SHORT_WORD_WITH_STOP.fullmatch(chunk)
            self._found[chunk] = short[1] if short and self._is_abbreviation(short[1]) else None
        return self._found[chunk]

    def continues(self, sentence: str, following: str) -> bool:
        """Whether `sentence` ends in an abbreviation to which the text `following` it belongs."""
        *before, last = sentence.rsplit(None, 2)
        abbreviation = self.find(last) or self._lone_letter(last)
        if abbreviation is None:
            return False
        first = following.split(None, 1)[0]
        if abbreviation.lower() in TITLES or self.find(first):
            return True
        if not (found := WORD.match(first)):
            return False
        word = found[0]
        n_as_name = self._vocabulary.names[word]
        if word != word.lower() and self._vocabulary.words[word.lower()] > n_as_name:
            return False
        # In "plan B. It failed" nothing but its length shows that the next word is no name.
        is_initial = len(abbreviation) == 1 or "." in abbreviation
        if is_initial and before and before[-1].islower() and word[0].isupper():
            return len(word) > MAX_FUNCTION_WORD_LETTERS or (n_as_name > 0 and len(word) > 1)
        return True

    def _is_abbreviation(self, word: str) -> bool:
        if "." in word or (word.lower() in TITLES and not word.isupper()):
            return True
        if len(word) == 1 and word.isupper():
            return True
        if word.lower() == word.upper():  # a script without capitals
            return self._has_other_full_stop and word not in self._sentence_final_words
        if not word.istitle():
            return False
        with_stop = self._vocabulary.chunks[f"{word}."]
        n_uses = self._vocabulary.words[word] + self._vocabulary.words[word.lower()]
        if WITHOUT_VOWELS.fullmatch(word):
            return 2 * with_stop >= n_uses - 1
        # Unlike "Yes." a title stands within sentences, and unlike a name it never ends a paragraph.
        is_inner = self._vocabulary.names[word] > 0 and f"{word}.\n" not in f"{self._vocabulary.text}\n"
        return is_inner and with_stop >= max(len(word) + 1, 0.9 * n_uses)

    def _lone_letter(self, chunk: str) -> str | None:
        """The small letter in `z.` or `г.`, unless the text also has it as a word."""
        letter = chunk[0]
        if len(chunk) != 2 or not letter.islower():
            return None
        return letter if self._vocabulary.chunks[chunk] > 2 * self._vocabulary.chunks[letter] else None

    @cached_property
    def _has_other_full_stop(self) -> bool:
        """Whether sentences end in another mark, so that `.` is left for abbreviations."""
        text = self._vocabulary.text + "\n"
        n_other_stops = len(self._before_other_stops)
        return n_other_stops > max(text.count(". ") / 3, 4 * text.count(".\n"))

    @cached_property
    def _sentence_final_words(self) -> set[str]:
        """Those that stand before such a mark. A text that mixes its stops also has `.` after them."""
        return {found[1] for text in self._before_other_stops if (found := LAST_WORD.match(text))}

    @cached_property
    def _before_other_stops(self) -> list[str]:
        text = self._vocabulary.text
        if self._keyboard_stops:
            text = self._keyboard_stops.sub("।", text)
        return OTHER_STOP.split(text)[:-1]
