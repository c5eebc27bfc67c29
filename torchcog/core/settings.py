"""Settings, each declared once as a dataclass field.

The checks of values, the command line, `--help` and the manual's page of settings all follow from the field:

    passes: int = setting(5, "Passes over the training pairs", low=1)

Its annotation matters too. `Path` marks the name of a file, `Sequence[str]` a list, and `None` that the value
may be left open.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from torchcog.core.errors import UserError, check_choice, check_flag, check_integer, check_number

MAX_INTEGER = 2**31 - 1
MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Setting:
    """The declaration of a setting. `setting` explains its fields."""

    default: Any
    help: str
    low: float | None = None
    high: float | None = None
    choices: Collection[str] | None = None
    needs_training: bool = True
    stored: bool = True
    commas_sweep: Literal["always", "with -m", "never"] = "with -m"
    types: tuple[Any, ...] = ()  # the members of the field's annotation

    @property
    def is_list(self) -> bool:
        return Sequence in self.types

    @property
    def is_path(self) -> bool:
        return Path in self.types

    @property
    def is_text(self) -> bool:
        """Whether the value is the user's own words, such as a path or the title of a column."""
        return (str in self.types or self.is_list) and self.choices is None

    def checked(self, key: str, value: Any) -> Any:
        """The value with paths as text and lists as tuples. Raises a `UserError` if it is not allowed."""
        if value is None and type(None) in self.types:
            return None
        if isinstance(value, Mapping) and Mapping in self.types:
            return value
        if self.is_list and isinstance(value, list | tuple):
            return tuple(self._checked_item(key, item) for item in value)
        if self.is_list and str not in self.types:
            return () if value is None else (self._checked_item(key, value),)
        return self._checked_item(key, value)

    def _checked_item(self, key: str, value: Any) -> Any:
        if self.choices is not None:
            check_choice(key, value, self.choices)
        elif self.is_text:
            # A config file reads a name such as 2020 as a number.
            if isinstance(value, bool) or not isinstance(value, str | PathLike | int | float):
                raise UserError(f"{key}={value}: give {'a path' if self.is_path else 'text'}")
            return str(value)
        elif bool in self.types:
            check_flag(key, value)
        elif int in self.types:
            check_integer(key, value, int(self.low or 0), int(self.high or MAX_INTEGER))
        elif float in self.types:
            low = float("-inf") if self.low is None else self.low
            high = float("inf") if self.high is None else self.high
            check_number(key, value, low, high)
        return value


def setting(default: Any, help: str, **rules: Any) -> Any:
    """Declare a dataclass field as a setting.

    Args:
        default: The value unless the user gives one. A subclass may assign another.
        help: One line for `--help` and the manual.
        **rules: Any of these.
            low, high: The range of a number. A whole number starts at 0 unless `low` is given.
            choices: The names that are allowed.
            needs_training: False for a model's setting that may be changed once it is trained.
            stored: False for a model's setting that is left out of its file.
            commas_sweep: When a comma in text separates the values of a sweep, rather than being a letter:
                "always", "with -m" or "never".
    """
    return field(default=default, metadata={"setting": Setting(default, help, **rules)})


def seed_setting() -> Any:
    return setting(0, "The seed of whatever is shuffled, sampled or started at random", high=MAX_SEED)


def encoding_setting() -> Any:
    help = "The encoding of input that is not Unicode, such as cp1252"
    return setting(None, help, needs_training=False, stored=False, commas_sweep="always")


class Settings:
    """The base of a dataclass whose settings are checked when it is made."""

    def __post_init__(self) -> None:
        for key, declaration in declared_settings(type(self)).items():
            object.__setattr__(self, key, declaration.checked(key, getattr(self, key)))  # it may be frozen


def _declared_settings(owner: Any) -> dict[str, Setting]:
    """The settings of a dataclass by their keys, with its own defaults in place of any inherited ones."""
    declarations = {}
    for base in reversed(owner.__mro__):
        for member in vars(base).get("__dataclass_fields__", {}).values():
            if "setting" in member.metadata:
                declarations[member.name] = member.metadata["setting"]
    return {
        member.name: replace(declarations[member.name], default=member.default, types=_types_in(member.type))
        for member in fields(owner)
        if member.name in declarations and member.init
    }


# A sweep asks thousands of times. The annotation is for mypy, which takes a class for unhashable.
declared_settings: Callable[[Any], dict[str, Setting]] = cache(_declared_settings)


def as_list(names: str | Path | Sequence[str | Path] | None) -> list[str]:
    """The names in a setting that takes none, one or several."""
    if names is None:
        return []
    return list(map(str, names)) if isinstance(names, list | tuple) else [str(names)]


def _types_in(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, with `Sequence` for `Sequence[str]`, and `Path` too if a list holds paths."""
    is_union = get_origin(annotation) not in (None, Sequence, Mapping)
    members = get_args(annotation) if is_union else (annotation,)
    has_paths = any(Path in get_args(item) for member in members for item in get_args(member))
    return tuple(get_origin(member) or member for member in members) + (Path,) * has_paths
