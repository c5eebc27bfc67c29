"""The ASJP code (Brown, Holman, Wichmann and Velupillai 2008).

`~` joins the two symbols before it and `$` the three; `"` marks a glottalised consonant, `*` a nasal vowel,
and `%` before a word a loan.
"""

import re
import unicodedata

VOWELS = "ieE3auo"
# The 41 sound classes. In tensors, a class is its index here.
ALPHABET = "pbfvmw8tdszcnrlSZCjT5ykgxNqXh7L4G!" + VOWELS
MODIFIERS = '~$"*'
LOAN_MARK = "%"
BOUNDARIES = " +_-=#."
UNKNOWN = "?"  # stands for a symbol that has no class

_SYMBOL = f'[{ALPHABET}]["*]*'
_SEGMENT = re.compile(rf'(?:{_SYMBOL}{_SYMBOL}(?:~|{_SYMBOL}\$)|{_SYMBOL})["*]*|\S')


def segment(form: str) -> list[str]:
    """Split a form into its sounds, each with its modifiers. Any other symbol stands alone."""
    text = unicodedata.normalize("NFC", form).replace(LOAN_MARK, "").replace(" ", "")
    return _SEGMENT.findall(text.lstrip("*"))  # at the start, * marks a reconstruction


def classes(segment: str) -> str:
    """The sound classes of a segment, a character each, with `UNKNOWN` for a foreign symbol.

    Each symbol of a joined segment counts as a sound, as in the cognate paper's training pairs.
    """
    silent = MODIFIERS + LOAN_MARK + BOUNDARIES
    return "".join(symbol if symbol in ALPHABET else UNKNOWN for symbol in segment if symbol not in silent)
