"""Semi-global alignment: gaps at the ends are free, and each sound has its own score for a gap inside.

A table has one more row and column than there are sounds. `table[x, GAP]` scores skipping x in the first
word, and `table[GAP, y]` skipping y in the second.
"""

from numbers import Integral

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.checks import all_below, check_integers, checked_table
from torchcog.dp.words import MAX_SOUNDS, Pairs, check_pairs

MAX_COUNTS = 2**31 - 1


def overlap_scores(pairs: Pairs, tables: Tensor, batches: Tensor | None = None) -> Tensor:
    """The score of each pair's best alignment, under one table or under `tables[batches[pair]]`."""
    check_pairs(pairs)
    if batches is None:
        tables = checked_table(tables, pairs.words.device)[None]
    else:
        tables = checked_table(tables, pairs.words.device, n_axes=3)
    return _run(pairs, tables, batches, len(tables), None)[0]


def overlap_counts(pairs: Pairs, table: Tensor, batches: Tensor, n_batches: int, kinds: Tensor) -> Tensor:
    """`counts[batch, kinds[x], kinds[y]]`: how often the batch's best alignments set x against y.

    The last row and column count the gaps inside.
    """
    check_pairs(pairs)
    table = checked_table(table, pairs.words.device)
    check_integers("batches", batches)
    check_integers("kinds", kinds)
    if not len(table) - 1 or kinds.shape != (len(table) - 1,) or not all_below(kinds, MAX_SOUNDS):
        raise ValueError(f"kinds must hold a number from 0 to {MAX_SOUNDS - 1} for each sound")
    if isinstance(n_batches, bool) or not isinstance(n_batches, Integral) or n_batches < 0:
        raise ValueError("n_batches must be a whole number from 0")
    if int(n_batches) * (int(kinds.max()) + 2) ** 2 > MAX_COUNTS:
        raise ValueError("the counts would take over 8 GB; give fewer batches, or number the kinds from 0")
    return _run(pairs, table[None], batches, n_batches, kinds)[1]


def _run(
    pairs: Pairs, tables: Tensor, batches: Tensor | None, n_batches: int, kinds: Tensor | None
) -> tuple[Tensor, Tensor]:
    home = pairs.words.device
    loops, device = backend.loops_for(pairs.words)
    tables = tables.to(device)
    pairs = pairs.checked(tables.shape[1] - 1, device)
    if batches is None:
        batches = pairs.indices.new_zeros(len(pairs))
    else:
        check_integers("batches", batches)
        if batches.shape != (len(pairs),) or not all_below(batches, n_batches):
            raise ValueError(f"batches must hold a number below {n_batches} for each pair")
    size = 0 if kinds is None else int(kinds.max()) + 2
    scores = torch.empty(len(pairs), dtype=torch.float32, device=device)
    counts = torch.zeros(n_batches, size, size, dtype=torch.int32, device=device)
    counting = (None, None) if kinds is None else (kinds.to(device, torch.int32).contiguous(), counts)
    loops.overlap_pairs(pairs, batches.to(device, torch.int32).contiguous(), tables, scores, *counting)
    return scores.to(home), counts.to(home)
