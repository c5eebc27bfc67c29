"""The error for a user's mistake, and the checks of settings that raise it."""

import math
from collections.abc import Collection
from numbers import Integral, Real


class UserError(ValueError):
    """A mistake that the user can mend. Its message is one line that names the cause and the cure."""


def check_integer(name: str, value: object, low: int, high: int = 2**31 - 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise UserError(f"{name}={value}: give a whole number from {low} to {high:,}")


def check_number(name: str, value: object, low: float, high: float) -> None:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not low <= number <= high:
        raise UserError(f"{name}={value}: give a number from {low:g} to {high:g}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise UserError(f"{name}={value}: choose one of {', '.join(choices)}")


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise UserError(f"{name}={value}: choose one of true, false")
