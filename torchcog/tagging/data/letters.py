"""Characters that a language uses as letters, though Unicode calls them punctuation, digits or symbols."""

from functools import lru_cache

import regex

CASELESS_LETTER = "ʼ"  # U+02BC, which Unicode counts as a letter
CURLY_APOSTROPHES = "’‘"
# Without a letter beside them these keep their usual meaning, as in 1977, 12:30 or a dash.
NUMBER_OR_PUNCTUATION = regex.compile(r"[\p{N}\p{Pd}\p{Terminal_Punctuation}\p{Quotation_Mark}|/=]+")
CURLY_WITHIN_WORD = regex.compile(r"\w[’‘]\w")


def with_curly_apostrophes(letters: str, text: str) -> str:
    """Return `letters`, with the curly apostrophes added if a word processor has put them for ' in `text`."""
    if "'" in letters and ("'" not in text or CURLY_WITHIN_WORD.search(text)):
        return letters + CURLY_APOSTROPHES
    return letters


def mask_letters(text: str, letters: str) -> str:
    """Replace each of `letters` that is part of a word with a character that Unicode knows as a letter.

    The length stays the same, so a position in the result is also one in `text`.
    """
    if not any(letter in text for letter in letters):
        return text
    word_pattern, table = _word_pattern_and_table(letters)
    return word_pattern.sub(
        lambda word: word[0] if NUMBER_OR_PUNCTUATION.fullmatch(word[0]) else word[0].translate(table), text
    )


@lru_cache(16)
def _word_pattern_and_table(letters: str) -> tuple[regex.Pattern[str], dict[int, str]]:
    """A pattern for words that may hold these letters, and the table for `str.translate` that masks them."""
    table = {ord(letter): CASELESS_LETTER for letter in letters if not (letter.isspace() or letter.isalpha())}
    escaped = "".join(rf"\U{code_point:08x}" for code_point in table)
    return regex.compile(rf"[\w{escaped}]+"), table
