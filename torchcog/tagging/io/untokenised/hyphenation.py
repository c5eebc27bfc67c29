"""Joining the words that are broken at the end of a line."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

import regex

from torchcog.tagging.io.sentence import NumberedText
from torchcog.tagging.io.splitting.chunks import HYPHENS, SOFT_HYPHEN
from torchcog.tagging.io.splitting.conventions import Conventions
from torchcog.tagging.io.splitting.word_counts import WORD

BREAK_MARKS = (SOFT_HYPHEN, "¬")  # never part of a word; OCR programs write the second
LINE_END_HYPHENS = (*HYPHENS, *BREAK_MARKS)
_HYPHEN = f"[{''.join(LINE_END_HYPHENS)}]"
FIRST_HALF = regex.compile(rf"(?r)({WORD.pattern}){_HYPHEN}{{1,2}}(?<!--)$")
SECOND_HALF = regex.compile(rf"-?({WORD.pattern})")
BROKEN_WORD = regex.compile(rf"{_HYPHEN}(?<=\b({WORD.pattern}).)[^\S\n]*\n\s*({WORD.pattern})")
AFTER_SUSPENDED_HYPHEN = regex.compile(r"-(?<=\w-) (\w+)")  # the "and" of "pre- and post-war"
MIN_PART_LETTERS = 3  # shorter syllables are often words by chance
MAX_LINES_PER_BREAK = 30  # in a text that is hyphenated


class Hyphenation:
    """Joins the broken words of one text. Other uses of a word there show whether it keeps its hyphen.

    Args:
        conventions: What the text's first lines show.
        is_wrapped: Whether its paragraphs run over several lines.
    """

    def __init__(self, conventions: Conventions, is_wrapped: bool) -> None:
        self._conventions = conventions
        self._counts = conventions.counts
        self._is_wrapped = is_wrapped

    def join_lines(self, lines: Iterable[NumberedText]) -> Iterator[NumberedText]:
        """Yield the numbered lines, stripped, and each joined to the next if a word runs on into that."""
        start = 0  # the number of the first held line
        held: list[str] = []  # lines that end in a hyphen, and wait for the next
        blanks: list[NumberedText] = []  # blank lines after those, as at the end of a page
        for number, line in lines:
            line = line.strip()
            if held and not line:
                blanks.append((number, line))
                continue
            if held:
                joinable = self._ready_to_join(held[-1], line, has_blank_between=bool(blanks))
                if joinable is None:
                    yield start, "".join(held)
                    yield from blanks
                    held = []
                else:
                    held[-1] = joinable
                blanks = []
            start = start if held else number
            held.append(line)
            if not line.endswith(LINE_END_HYPHENS):
                yield start, "".join(held)
                held = []
        if held:
            yield start, "".join(held)

    def _ready_to_join(self, line: str, following: str, has_blank_between: bool) -> str | None:
        """Return `line`, with or without its hyphen, to put before `following`; None if no word runs on."""
        first = FIRST_HALF.match(self._conventions.masked(line[-100:]))
        second = SECOND_HALF.match(self._conventions.masked(following[:100]))
        if not first or not second:
            return None
        if line.endswith(BREAK_MARKS):
            return line[:-1]
        # Where a line may be an utterance, the hyphen may mark a word that was cut off.
        is_mid_sentence = second[1][0].islower() and not self._conventions.is_lower_case
        if not is_mid_sentence and (has_blank_between or not self._is_wrapped):
            return None
        if following.startswith("-"):  # Polish and Portuguese repeat a compound's hyphen on the next line
            return line[:-1]
        if not self._is_wrapped and self._are_whole_words(line, first[1], second[1]):
            return None
        is_compound = self._is_compound(first[1], second[1])
        if is_compound is not False and second[1] in self._conjunctions:
            return f"{line} "  # a suspended hyphen
        if is_compound is None:
            is_compound = self._breaks_only_compounds
        return line if is_compound else line[:-1]

    def _are_whole_words(self, line: str, first: str, second: str) -> bool:
        """Whether the hyphen ends an affix in a list, or is a dash before a word that the text knows."""
        if self._count(first + second) or self._count(f"{first}-{second}"):
            return False
        return len(line.split()) == 1 or (len(second) >= MIN_PART_LETTERS and self._count(second) > 0)

    def _is_compound(self, first: str, second: str) -> bool | None:
        """Whether the word has a hyphen between these halves, or None if nothing shows that."""
        n_solid = self._count(first + second)
        n_hyphenated = self._count(f"{first}-{second}")
        if n_solid or n_hyphenated:
            return n_hyphenated > n_solid
        if first[-1].isdigit() or second[0].isdigit() or (second[0].isupper() and not first.isupper()):
            return True
        if "-" in first + second or (len(first) == 1 and first.isascii()):  # mother-in-law, e-mail
            return True
        first = first.lower()
        second = second.lower()
        is_long = min(len(first), len(second)) >= MIN_PART_LETTERS
        are_words = self._count(first) > 0 and self._count(second) > 0
        return True if is_long and (are_words or first == second or first in self._first_parts) else None

    def _count(self, word: str) -> int:
        """How often the word occurs, with or without a capital, other than as half of a broken word."""
        spellings = {word, word.lower(), word.capitalize()}
        return sum(self._counts.words[spelling] - self._half_counts[spelling] for spelling in spellings)

    @cached_property
    def _broken_words(self) -> list[tuple[str, str]]:
        """The two halves of each word that is broken in the text's first lines."""
        return BROKEN_WORD.findall(self._counts.text)

    @cached_property
    def _half_counts(self) -> Counter[str]:
        return Counter(half for halves in self._broken_words for half in halves)

    @cached_property
    def _first_parts(self) -> set[str]:
        """What precedes the first hyphen in each of the text's compounds, in lower case."""
        return {word.partition("-")[0].lower() for word in self._counts.words if "-" in word}

    @cached_property
    def _conjunctions(self) -> set[str]:
        """The words that follow a suspended hyphen, and are common enough to be conjunctions."""
        common = {word for word, _ in self._counts.words.most_common(50)}
        return common.intersection(AFTER_SUSPENDED_HYPHEN.findall(self._counts.text))

    @cached_property
    def _breaks_only_compounds(self) -> bool:
        """Whether the text was wrapped at spaces and hyphens, as editors do, and not hyphenated."""
        verdicts = [self._is_compound(*halves) for halves in self._broken_words]
        are_rare = MAX_LINES_PER_BREAK * len(verdicts) < self._counts.text.count("\n")
        return False not in verdicts and (are_rare or verdicts.count(True) >= max(2, len(verdicts) / 2))
