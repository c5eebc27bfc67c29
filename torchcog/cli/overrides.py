"""Settings whose values are a user's text, which Hydra must take letter for letter.

Unless a value is quoted, Hydra's grammar rejects brackets, commas and non-ASCII letters, and reads `nan` as a
number. Even then, it replaces `${seed}` with that setting.
"""

import re

from hydra.core.override_parser.types import Quote, QuotedString

from torchcog.core.errors import UserError

PATH_KEYS = (
    *("data", "eval", "dev", "corpus", "parallel", "parent", "parents", "hints", "profile", "sources"),
    *("checkpoint", "weights", "tagger", "embeddings", "matrix", "out", "ask"),
)
TITLE_KEYS = (
    "sheet",
    "doculect",
    "concept",
    "form",
    "tokens",
    "cognates",
    "expert",
    "loan",
    "family",
    "ignore",
)
NAME_KEYS = ("families", "leave_out", "lang", "encoding")  # in which a comma always parts values
LIST_KEYS = ("corpus", "parents", "parallel", "ignore", "families", "leave_out")
TEXT_KEYS = (*PATH_KEYS, *TITLE_KEYS, *NAME_KEYS, "letters")
NEVER_SWEPT = ("out", "letters")

_QUOTED = r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\""
# A quote that does not enclose a whole item is a letter, as in K'iche'.
_ITEM_OF_SWEEP = re.compile(rf"\s*({_QUOTED})\s*(?=,|$)|([^,]+)")
_ITEM_OF_LIST = re.compile(rf"\s*({_QUOTED})\s*(?=[],])|([^][,]+)")


def key_of(argument: str) -> str:
    """The setting that an override names."""
    return argument.partition("=")[0].lstrip("+")


def for_hydra(argument: str, is_sweep: bool) -> str:
    """An override as it was typed, with any text in its value quoted."""
    name, _, value = argument.partition("=")
    key = key_of(argument)
    if key.startswith("~"):
        raise UserError(f"{argument}: settings cannot be removed; leave it out to get the default")
    if key not in TEXT_KEYS or value in ("", "null"):
        return argument
    value = without_interpolation(value)
    if key in LIST_KEYS and value.startswith("["):
        value = _ITEM_OF_LIST.sub(lambda item: item[1] or _quoted(item[2].strip()), value)
    elif value.startswith("choice(") or re.fullmatch(_QUOTED, value):
        pass  # the user writes Hydra's grammar
    elif key in NAME_KEYS or (is_sweep and key not in NEVER_SWEPT):
        value = _ITEM_OF_SWEEP.sub(lambda item: item[1] or _quoted(item[2]), value)
    else:
        value = _quoted(value)
    return f"{name}={value}"


def without_interpolation(text: str) -> str:
    """The text that OmegaConf resolves to this one."""
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", text)


def _quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()
