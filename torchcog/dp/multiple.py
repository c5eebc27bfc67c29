"""Multiple alignment of groups of words. It has only a CPU loop, which serves tensors from any device."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.core.threads import run_in_shares
from torchcog.dp.checks import check_symmetric, checked_table
from torchcog.dp.cpu.multiple import align_groups
from torchcog.dp.ragged import running_total
from torchcog.dp.words import Words, check_words, checked_groups, group_keys

CELLS_PER_WORD = 200  # a typical word's work, for sharing the groups out among threads


class MultipleAlignments(NamedTuple):
    """An alignment of each group of words, given word by word in the order of the input.

    Attributes:
        columns: The column of each sound in its group's alignment, as int32 [word, position], padded with 0.
        widths: The number of columns in the alignment of each word's group, as int64 [word].
    """

    columns: Tensor
    widths: Tensor


def align_multiple(words: Words, table: Tensor, groups: Tensor | None = None) -> MultipleAlignments:
    """Align the words of each group, for a high sum of the scores of all pairs.

    Words are added to a profile from the longest to the shortest, and then each is aligned again with all the
    others. This is a heuristic, but a group of two words gets its best alignment.

    Args:
        words: The words. They are aligned on the CPU, whatever their device.
        table: Symmetric scores [sound + 1, sound + 1], with a last row and column for a sound against a gap.
        groups: Each word's group, as any integers [word]. None puts all words in one group.

    Returns:
        The column of each sound, and the width of each word's alignment.
    """
    cpu = torch.device("cpu")
    check_words(words)
    input_device = words.device
    table = checked_table(table, cpu)
    check_symmetric(table, allow_rounding=True)
    words = words.checked(len(table) - 1).to(cpu)
    groups = checked_groups(groups, words)
    order = (group_keys(groups, words.width) - words.lengths).argsort(stable=True)
    sizes = groups[order].unique_consecutive(return_counts=True)[1]
    sounds, lengths = words[order].arrays()
    starts = running_total(sizes).numpy()
    columns = torch.zeros(words.sounds.shape, dtype=torch.int32)
    widths = torch.empty_like(sizes)

    def align_share(share: slice) -> None:
        share_starts = starts[share.start : share.stop + 1]
        align_groups(sounds, lengths, share_starts, table.numpy(), columns.numpy(), widths.numpy()[share])

    if len(words):
        run_in_shares(align_share, len(sizes), len(words) * CELLS_PER_WORD)
    ranks = order.argsort()
    word_widths = widths.repeat_interleave(sizes)
    return MultipleAlignments(columns[ranks].to(input_device), word_widths[ranks].to(input_device))
