"""Numbering the distinct values of a sequence, so that arrays can stand for it."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

Value = TypeVar("Value", bound=Hashable)


def number(values: Sequence[Value]) -> tuple[list[Value], np.ndarray]:
    """The distinct values in order of first appearance, and each value's index among them.

    For ["b", "a", "b"], these are ["b", "a"] and the array [0, 1, 0].
    """
    index_of = {value: index for index, value in enumerate(dict.fromkeys(values))}
    return list(index_of), np.fromiter(map(index_of.__getitem__, values), np.int64, len(values))
