"""Checks of arguments. The inner loops check neither types nor bounds, so every call comes through these.

A `check_*` function raises a `ValueError` that calls the argument by its `name`. A `checked_*` function also
returns the argument in the form that the loops take.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

# Sums of scores of this size stay within single precision.
MAX_SCORE = 1e30
# PyTorch lacks most operations on the wider unsigned types.
INTEGER_TYPES = (torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64)


def check_type(name: str, value: object, expected_type: type, example: str) -> None:
    """Require an instance of `expected_type`. The message suggests `example` as a way to make one."""
    if not isinstance(value, expected_type):
        raise ValueError(
            f"{name} must be of type {expected_type.__name__}, not {type(value).__name__}; use {example}"
        )


def check_tensor(name: str, value: Tensor) -> None:
    """Require a dense tensor of real numbers."""
    check_type(name, value, Tensor, "torch.as_tensor")
    if value.layout != torch.strided:
        raise ValueError(f"{name} must be a dense tensor; use .to_dense()")
    if value.is_complex():
        raise ValueError(f"{name} must hold real numbers, not {value.dtype}; use .real")


def check_integers(name: str, value: Tensor) -> None:
    """Require a dense tensor of one of the `INTEGER_TYPES`."""
    check_tensor(name, value)
    if value.dtype not in INTEGER_TYPES:
        raise ValueError(f"{name}: only integer tensors will do, not {value.dtype}; use .long()")


def checked_number(name: str, value: float) -> float:
    """Convert a number or a tensor of one item to a float, which may be infinite but not NaN."""
    try:
        number = np.nan if isinstance(value, str) else float(value)
    except (OverflowError, RuntimeError, TypeError, ValueError):
        number = np.nan
    if np.isnan(number):
        raise ValueError(f"{name} must be one number, and not NaN")
    return number


def all_between(values: Tensor, low: float, high: float) -> bool:
    """Whether all values are from `low` to `high`. NaN is not."""
    if values.numel() == 0:
        return True
    lowest, highest = torch.stack(values.aminmax()).tolist()
    return low <= lowest and highest <= high


def all_below(values: Tensor, limit: int) -> bool:
    """Whether all values are valid indices into `limit` items."""
    return all_between(values, 0, limit - 1)


def check_padded(name: str, values: Tensor, lengths: Tensor, axis: str, min_length: int) -> None:
    """Require integers [axis, position], and `lengths` [axis] from `min_length` to the padded width."""
    check_integers(name, values)
    check_integers("lengths", lengths)
    if values.ndim != 2 or lengths.shape != values.shape[:1]:
        raise ValueError(f"{name} must have the shape [{axis}, position] and lengths the shape [{axis}]")
    if not all_between(lengths, min_length, values.shape[1]):
        raise ValueError(f"lengths must be from {min_length} to the padded width, {values.shape[1]}")


def checked_scores(name: str, scores: Tensor, device: torch.device) -> Tensor:
    """Return scores within ±`MAX_SCORE` as a contiguous float32 tensor on `device`."""
    check_tensor(name, scores)
    scores = scores.detach().to(device, torch.float32).contiguous()
    if not all_between(scores, -MAX_SCORE, MAX_SCORE):
        raise ValueError(f"{name} must be finite, from {-MAX_SCORE:g} to {MAX_SCORE:g}; use -1e9 for -inf")
    return scores


def checked_table(table: Tensor, device: torch.device, n_axes: int = 2) -> Tensor:
    """Like `checked_scores`, for a table [sound, sound] or, with three axes, a batch of tables."""
    table = checked_scores("the table of scores", table, device)
    if table.ndim != n_axes or table.shape[-2] != table.shape[-1] or not table.shape[-1]:
        axes = "[batch, sound, sound]" if n_axes == 3 else "[sound, sound]"
        raise ValueError(f"the table of scores must be square and not empty: {axes}, not {list(table.shape)}")
    return table


def check_symmetric(table: Tensor, allow_rounding: bool = False) -> None:
    if not (table.allclose(table.T, atol=1e-3) if allow_rounding else table.equal(table.T)):
        raise ValueError("the table of scores must be symmetric here; use (table + table.T) / 2")


def flattened(name: str, sequences: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """Return the symbols of all sequences end to end [token], and their lengths [sequence]."""
    message = (
        f"{name} must be lists of integers of at most 64 bits, such as [[0, 1], [2]]; number the symbols"
    )
    try:
        lengths = np.fromiter(map(len, sequences), np.int32, len(sequences))
        symbols = np.array(list(chain.from_iterable(sequences)))
    except (TypeError, ValueError) as error:
        raise ValueError(message) from error
    are_integers = symbols.dtype.kind in "iu" and symbols.max() <= np.iinfo(np.int64).max
    if symbols.ndim != 1 or (len(symbols) and not are_integers):
        raise ValueError(message)
    return symbols.astype(np.int64), lengths
