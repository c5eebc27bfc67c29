"""Settings whose values are a user's text, which Hydra must take letter for letter.

Unless a value is quoted, Hydra's grammar rejects brackets, commas and non-ASCII letters, and reads `nan` as a
number. Even then, it replaces `${seed}` with that setting.
"""

import re
from typing import Any

from hydra.core.override_parser.types import Quote, QuotedString

from torchcog.cli.config.command import Command
from torchcog.core.errors import UserError

_QUOTED = r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\""
# A quote that does not enclose a whole item is a letter, as in K'iche'.
_ITEM_OF_SWEEP = re.compile(rf"\s*({_QUOTED})\s*(?=,|$)|([^,]+)")
_ITEM_OF_LIST = re.compile(rf"\s*({_QUOTED})\s*(?=[],])|([^][,]+)")
# Hydra leaves a word or a whole number as it is, so no models need be imported to look up its setting.
_NEEDS_NO_QUOTES = re.compile(r"(?!(?i:nan|inf|true|false)$)[a-zA-Z][\w./-]*|[1-9]\d*|", re.ASCII)


def key_of(override: str) -> str:
    """The setting that an override such as `+key=value` names."""
    return override.partition("=")[0].lstrip("+")


def with_text_quoted(override: str, command: Command, is_multirun: bool) -> str:
    """The override in Hydra's grammar, with its value quoted if the setting is declared as text."""
    name, _, value = override.partition("=")
    key = key_of(override)
    if key.startswith("~"):
        raise UserError(f"{override}: settings cannot be removed; leave it out to get the default")
    if key == "model" and value.startswith("["):  # Hydra would merge their files, and so take the last
        raise UserError(f"{override}: a job has one model; sweep several with train.py -m model=a,b")
    if key == "model" or not key.isidentifier() or _NEEDS_NO_QUOTES.fullmatch(value):
        return override
    declaration = command.declaration_of(key)
    if declaration is None or not declaration.is_text:
        return override

    value = escaped(value)
    if declaration.is_list and value.startswith("[") and value.endswith("]"):
        value = _ITEM_OF_LIST.sub(lambda item: item[1] or _quoted(item[2].strip()), value)
    elif value.startswith("choice(") or re.fullmatch(_QUOTED, value):
        pass  # the user writes Hydra's grammar
    elif declaration.commas_sweep == "always" or (is_multirun and declaration.commas_sweep == "with -m"):
        value = _ITEM_OF_SWEEP.sub(lambda item: item[1] or _quoted(item[2]), value)
    else:
        value = _quoted(value)
    return f"{name}={value}"


def escaped(value: Any) -> Any:
    """The text, list or dictionary that OmegaConf resolves to this one, instead of interpolating it."""
    if isinstance(value, dict):
        return {key: escaped(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(escaped, value))
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value


def _quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()
