"""The layout of all pairs within groups.

Words are ranked by group, then by length, then by their first sounds. The word of rank `row` meets every
rank `column <= row` of its group, so a group is a lower triangle with its diagonal, stored row by row. Any
range of rows is then one slice of the scores, which is what lets a huge group go through in pieces.
"""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from torchcog.dp.ragged import enumerate_repeats, running_total
from torchcog.dp.words import Words, checked_groups, group_keys

SORTED_PREFIX = 4  # sounds of 15 bits that fit one sort key


@dataclass(frozen=True)
class Triangles:
    """Where the score of each pair of words lies in one flat vector. The module describes the layout."""

    order: Tensor  # [rank] the word at each rank
    groups: Tensor  # [group] each group's label, ascending
    starts: Tensor  # [group + 1] each group's first rank
    first: Tensor  # [rank] the first rank of its group
    stop: Tensor  # [rank] one past the last rank of its group
    offsets: Tensor  # [rank + 1] where each row starts among the scores

    @classmethod
    def of(cls, words: Words, groups: Tensor | None) -> Self:
        """Rank the words, whose `groups` [word] are any integers, or None for a single group."""
        groups = checked_groups(groups, words)
        prefix = words.sounds[:, :SORTED_PREFIX].long()
        shifts = 15 * torch.arange(prefix.shape[1], device=words.device).flip(0)
        order = (prefix << shifts).sum(1).argsort(stable=True)
        order = order[(group_keys(groups, words.width) + words.lengths)[order].argsort(stable=True)]
        labels, group, sizes = groups[order].unique_consecutive(return_inverse=True, return_counts=True)
        starts = running_total(sizes)
        first = starts[group]
        row_sizes = torch.arange(1, len(order) + 1, device=words.device) - first
        return cls(order, labels, starts, first, starts[group + 1], running_total(row_sizes))

    def n_pairs(self, rows: range) -> int:
        """Return the number of scores in `rows`."""
        return int(self.offsets[rows.stop] - self.offsets[rows.start])

    def origins(self, rows: range) -> Tensor:
        """Return offsets [rank]: among the scores of `rows`, (row, column) is at `origins[row] + column`."""
        return self.offsets[:-1] - self.first - self.offsets[rows.start]

    def ranks(self, cells: Tensor, rows: range) -> tuple[Tensor, Tensor]:
        """Return the row and the column [cell] of these ascending positions among the scores of `rows`."""
        offsets = self.offsets[rows.start : rows.stop + 1] - self.offsets[rows.start]
        row = torch.repeat_interleave(torch.searchsorted(cells, offsets).diff(), output_size=len(cells))
        shifts = self.first[rows.start : rows.stop] - offsets[:-1]
        return row + rows.start, cells + shifts.index_select(0, row)

    def word_pairs(self, rows: range) -> Tensor:
        """Return the indices [pair, 2] of the two words of each score of `rows`, before they were ranked."""
        offsets = self.offsets[rows.start : rows.stop + 1]
        n_pairs = self.n_pairs(rows)
        order = self.order.int()
        row = torch.repeat_interleave(offsets.diff().int(), output_size=n_pairs)
        shifts = (self.first[rows.start : rows.stop] - offsets[:-1] + offsets[0]).int()
        column = shifts.index_select(0, row).add_(torch.arange(n_pairs, dtype=torch.int32, device=row.device))
        return torch.stack([order[rows.start :].index_select(0, row), order.index_select(0, column)], 1)

    def tiles(self, rows: range, n_columns: int, n_rows: int) -> Tensor:
        """Cover `rows` with tiles of at most that size: [tile, (first column, first row, row stop)]."""
        columns = torch.arange(int(self.first[rows.start]), rows.stop, device=self.order.device)
        columns = columns[(columns - self.first[columns]) % n_columns == 0]
        tops, bottoms = columns.clamp(min=rows.start), self.stop[columns].clamp(max=rows.stop)
        strip, piece = enumerate_repeats((bottoms - tops + n_rows - 1) // n_rows)
        tops = tops[strip] + piece * n_rows
        return torch.stack([columns[strip], tops, bottoms[strip].minimum(tops + n_rows)], 1)
