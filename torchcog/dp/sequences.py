"""Sequences of symbols, packed end to end, so that one very long sentence costs no padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from torchcog.dp.checks import all_below, all_between, check_integers, flattened
from torchcog.dp.triangles import running_total


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence i is symbols[starts[i]:starts[i + 1]]. None is empty."""

    symbols: Tensor  # [token]
    starts: Tensor  # [sequence + 1]

    def __post_init__(self) -> None:
        check_integers("symbols", self.symbols)
        check_integers("starts", self.starts)
        if self.symbols.ndim != 1 or self.starts.ndim != 1:
            raise ValueError("symbols and starts must be vectors; use Sequences.from_padded for a matrix")
        if not all_below(self.symbols, 2**31):
            raise ValueError("symbols must be from 0 to 2**31 - 1")
        object.__setattr__(self, "symbols", self.symbols.int().contiguous())
        object.__setattr__(self, "starts", self.starts.to(self.symbols.device, torch.int64).contiguous())
        if (
            self.starts[:1].tolist() != [0]
            or self.starts[-1] != len(self.symbols)
            or (self.lengths < 1).any()
        ):
            raise ValueError("starts must rise from 0 to the number of symbols; no sequence may be empty")

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]]) -> Self:
        """From a list of symbols for each sequence."""
        symbols, lengths = map(torch.from_numpy, flattened("sequences", sequences))
        return cls(symbols, running_total(lengths))

    @classmethod
    def from_padded(cls, symbols: Tensor, lengths: Tensor) -> Self:
        """From symbols [sequence, position] and the sequences' lengths."""
        check_integers("symbols", symbols)
        check_integers("lengths", lengths)
        if symbols.ndim != 2 or lengths.shape != symbols.shape[:1]:
            raise ValueError("symbols must have the shape [sequence, position] and lengths [sequence]")
        width = symbols.shape[1]
        if not all_between(lengths, 1, width):
            raise ValueError(f"lengths must be from 1 to the padded width, {width}; no sequence may be empty")
        inside = torch.arange(width, device=symbols.device) < lengths.to(symbols.device)[:, None]
        return cls(symbols[inside], running_total(lengths))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Tensor:
        return self.starts.diff()

    @cached_property
    def n_symbols(self) -> int:
        return int(self.symbols.max()) + 1 if len(self.symbols) else 0

    @cached_property
    def longest_first(self) -> Tensor:
        """The order in which the loops take the sequences, so that those side by side end together."""
        return self.lengths.argsort(descending=True, stable=True)

    @cached_property
    def sorted_starts(self) -> Tensor:
        """The tokens before each sequence in that order, and their total. On the CPU."""
        return torch.cat([self.starts[:1], self.lengths[self.longest_first].cumsum(0)]).cpu()

    def shards(self, n_tokens: int) -> list[int]:
        """Places in that order, from 0 to the end, which are about `n_tokens` apart."""
        places = torch.searchsorted(self.sorted_starts, torch.arange(0, len(self.symbols), n_tokens))
        return sorted({*places.tolist(), len(self)})

    def to(self, device: torch.device | str) -> Self:
        symbols = self.symbols.to(device)
        return self if symbols is self.symbols else type(self)(symbols, self.starts)
