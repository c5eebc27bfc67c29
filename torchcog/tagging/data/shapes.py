"""The shape of a word in any script: numeral, punctuation, capitalised and so on."""

import regex

from torchcog.tagging.data.letters import mask_letters, with_curly_apostrophes

NUMERAL = "<numeral>"
PUNCTUATION = "<punctuation>"
SYMBOLS = "<symbols>"
CAPITALISED = "<capitalised>"
PLAIN = "<plain>"
# With the joiners of Persian and Indic scripts, and Tibetan's syllable dot.
_WORD = r"[\p{L}\p{M}\p{Cf}'’‐་-]*"
# A word has the first shape that fits it.
_PATTERNS = {
    NUMERAL: r"[+−-]?\p{N}+(?:[.,:/'’٫٬\s–-]\p{N}+)*",
    PUNCTUATION: r"[\p{P}`|]+",  # the bar is typed for the danda
    SYMBOLS: r"[\p{P}\p{S}][\p{P}\p{S}\p{M}\p{Cf}]*",
    CAPITALISED: r"[\p{Lu}\p{Lt}]" + _WORD,
    PLAIN: _WORD,
    "<with-digits>": r"\P{N}*\p{N}.*",
    "<unk>": ".*",
}
_SHAPES = list(_PATTERNS)
_ANY_SHAPE = regex.compile("|".join(f"({pattern})" for pattern in _PATTERNS.values()), regex.DOTALL)


def shape_of(word: str, letters: str | None = None) -> str:
    """The word's shape, such as `NUMERAL`. `letters` are characters that are letters in its language."""
    if letters:
        word = mask_letters(word, with_curly_apostrophes(letters, word))
    return _SHAPES[_ANY_SHAPE.fullmatch(word).lastindex - 1]  # type: ignore[union-attr, operator]
