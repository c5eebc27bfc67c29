"""Sequences of symbols, packed end to end, so that one very long sentence costs no padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor

from torchcog.dp.checks import all_below, check_integers, check_padded, flattened
from torchcog.dp.ragged import running_total
from torchcog.dp.words import Words


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequences for an HMM, of which sequence `i` is `symbols[starts[i]:starts[i + 1]]`. None may be empty.

    Attributes:
        symbols: The symbols of all sequences end to end, as integers from 0 [token].
        starts: The first token of each sequence, and then the number of tokens [sequence + 1].
    """

    symbols: Tensor
    starts: Tensor

    def __post_init__(self) -> None:
        check_integers("symbols", self.symbols)
        check_integers("starts", self.starts)
        if self.symbols.ndim != 1 or self.starts.ndim != 1:
            raise ValueError("symbols and starts must be vectors; use Sequences.from_padded for a matrix")
        if not all_below(self.symbols, 2**31):
            raise ValueError("symbols must be from 0 to 2**31 - 1")
        object.__setattr__(self, "symbols", self.symbols.int().contiguous())
        object.__setattr__(self, "starts", self.starts.to(self.symbols.device, torch.int64).contiguous())
        covers_symbols = self.starts[:1].tolist() == [0] and self.starts[-1] == len(self.symbols)
        if not covers_symbols or (self.lengths < 1).any():
            raise ValueError("starts must rise from 0 to the number of symbols; no sequence may be empty")

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]]) -> Self:
        """Pack lists.

        Args:
            sequences: A list of symbols for each sequence.

        Returns:
            The sequences, on the CPU.
        """
        symbols, lengths = map(torch.from_numpy, flattened("sequences", sequences))
        return cls(symbols, running_total(lengths))

    @classmethod
    def from_padded(cls, symbols: Tensor, lengths: Tensor) -> Self:
        """Pack a padded tensor.

        Args:
            symbols: Integers [sequence, position]. The padding may hold anything.
            lengths: Integers [sequence], from 1 to the padded width.

        Returns:
            The sequences, on the device of `symbols`.
        """
        check_padded("symbols", symbols, lengths, "sequence", min_length=1)
        return cls(symbols[Words(symbols, lengths).mask()], running_total(lengths))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Tensor:
        """The number of tokens in each sequence [sequence]."""
        return self.starts.diff()

    @cached_property
    def n_symbols(self) -> int:
        """The size of the smallest alphabet that holds the symbols: the largest symbol plus 1."""
        return int(self.symbols.max()) + 1 if len(self.symbols) else 0

    @cached_property
    def longest_first(self) -> Tensor:
        """The indices [sequence] by falling length, so that sequences run side by side end together."""
        return self.lengths.argsort(descending=True, stable=True)

    @cached_property
    def sorted_starts(self) -> Tensor:
        """What `starts` [sequence + 1] would be in the order `longest_first`. It is on the CPU."""
        return running_total(self.lengths[self.longest_first]).cpu()

    def shards(self, n_tokens: int) -> list[int]:
        """Return the bounds, from 0 to the end, that cut `longest_first` into shards of about `n_tokens`."""
        bounds = torch.searchsorted(self.sorted_starts, torch.arange(0, len(self.symbols), n_tokens))
        return sorted({*bounds.tolist(), len(self)})

    def to(self, device: torch.device | str) -> Self:
        """Return the same sequences on `device`."""
        symbols = self.symbols.to(device)
        return self if symbols is self.symbols else type(self)(symbols, self.starts)
