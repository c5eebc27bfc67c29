"""Multiple alignment of groups of words. It has only a CPU loop, which serves tensors from any device."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.core.threads import run_in_shares
from torchcog.dp.checks import check_symmetric, checked_table
from torchcog.dp.cpu.multiple import align_groups
from torchcog.dp.triangles import running_total
from torchcog.dp.words import Words, check_words, checked_groups, group_keys

TYPICAL_CELLS = 200


class MultipleAlignments(NamedTuple):
    columns: Tensor  # [word, position] the column of each sound
    widths: Tensor  # [word] how many columns its group has


def align_multiple(words: Words, table: Tensor, groups: Tensor | None = None) -> MultipleAlignments:
    """Align the words of each group, for a high sum of the scores of all pairs.

    The symmetric `table` has a last row and column for the gap. Words are added to a profile from the longest
    to the shortest, and then each is aligned again with all the others. Two words get their best alignment.
    """
    cpu = torch.device("cpu")
    check_words(words)
    home = words.device
    table = checked_table(table, cpu)
    check_symmetric(table, allow_rounding=True)
    words = words.checked(len(table) - 1).to(cpu)
    groups = checked_groups(groups, words)
    order = (group_keys(groups, words.width) - words.lengths).argsort(stable=True)
    sizes = groups[order].unique_consecutive(return_counts=True)[1]
    ranked, starts = words[order], running_total(sizes).numpy()
    columns, widths = torch.zeros(words.sounds.shape, dtype=torch.int32), torch.empty_like(sizes)

    def align(share: slice) -> None:
        own = starts[share.start : share.stop + 1]
        sounds, lengths = ranked.sounds.numpy(), ranked.lengths.numpy()
        align_groups(sounds, lengths, own, table.numpy(), columns.numpy(), widths.numpy()[share])

    if len(words):
        run_in_shares(align, len(sizes), len(words) * TYPICAL_CELLS)
    back = order.argsort()
    return MultipleAlignments(columns[back].to(home), widths.repeat_interleave(sizes)[back].to(home))
