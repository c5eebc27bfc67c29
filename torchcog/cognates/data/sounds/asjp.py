"""The ASJP code (Brown, Holman, Wichmann and Velupillai 2008).

`~` joins the two symbols before it and `$` the three; `"` marks a glottalised consonant, `*` a nasal vowel,
and `%` before a word a loan.
"""

import re
import unicodedata

VOWELS = "ieE3auo"
ALPHABET = "pbfvmw8tdszcnrlSZCjT5ykgxNqXh7L4G!" + VOWELS
MODIFIERS = '~$"*'
LOAN_MARK = "%"
BOUNDARIES = " +_-=#."
UNKNOWN = "?"

_SYMBOL = f'[{ALPHABET}]["*]*'
_SEGMENT = re.compile(rf'(?:{_SYMBOL}{_SYMBOL}(?:~|{_SYMBOL}\$)|{_SYMBOL})["*]*|\S')


def segment(form: str) -> list[str]:
    text = unicodedata.normalize("NFC", form).replace(LOAN_MARK, "").replace(" ", "")
    return _SEGMENT.findall(text.lstrip("*"))  # there it marks a reconstruction


def classes(segment: str) -> str:
    """Each symbol of a joined segment counts as a sound, as in the cognate paper's training pairs."""
    silent = MODIFIERS + LOAN_MARK + BOUNDARIES
    return "".join(symbol if symbol in ALPHABET else UNKNOWN for symbol in segment if symbol not in silent)
