"""Characters that a language uses as letters, though Unicode calls them punctuation, digits or symbols."""

from functools import lru_cache

import regex

from torchcog.core.errors import UserError

CASELESS_LETTER = "ʼ"
CURLY_APOSTROPHES = "’‘"
# Without a letter beside them these keep their usual meaning, as in 1977, 12:30 or a dash.
NUMBER_OR_PUNCTUATION = regex.compile(r"[\p{N}\p{Pd}\p{Terminal_Punctuation}\p{Quotation_Mark}|/=]+")
CURLY_WITHIN_WORD = regex.compile(r"\w[’‘]\w")


def check_letters(letters: object) -> None:
    if not isinstance(letters, str | None):
        raise UserError(f'letters={letters}: give the characters as one string, as in letters="\'7"')


def with_curly_apostrophes(letters: str, text: str) -> str:
    """`letters`, and the curly apostrophes too if a word processor has put them for ' in `text`."""
    if "'" in letters and ("'" not in text or CURLY_WITHIN_WORD.search(text)):
        return letters + CURLY_APOSTROPHES
    return letters


def mask_letters(text: str, letters: str) -> str:
    """`text` at the same length, with a true letter for each of `letters` that is part of a word."""
    if not any(letter in text for letter in letters):
        return text
    words, table = _masking(letters)
    return words.sub(
        lambda word: word[0] if NUMBER_OR_PUNCTUATION.fullmatch(word[0]) else word[0].translate(table), text
    )


@lru_cache(16)
def _masking(letters: str) -> tuple[regex.Pattern[str], dict[int, str]]:
    """A pattern for words, and a table that masks the letters in them."""
    table = {ord(x): CASELESS_LETTER for x in letters if not x.isspace() and not x.isalpha()}
    declared = "".join(rf"\U{point:08x}" for point in table)
    return regex.compile(rf"[\w{declared}]+"), table
