"""Semi-global alignment: gaps at the ends are free, and each sound has its own score for a gap inside."""

from numbers import Integral

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.checks import all_below, check_integers, checked_table
from torchcog.dp.words import MAX_SOUNDS, Pairs, check_pairs

MAX_COUNTS = 2**31 - 1


def overlap_scores(pairs: Pairs, tables: Tensor, batches: Tensor | None = None) -> Tensor:
    """Score the best semi-global alignment of each pair, in which gaps at the ends are free.

    Args:
        pairs: The pairs of words.
        tables: Scores [sound + 1, sound + 1], or with `batches` [batch, sound + 1, sound + 1]. The last row
            and column are for gaps: `[x, GAP]` scores skipping x in the first word, and `[GAP, y]` y in the
            second.
        batches: The index of the table that scores each pair, as integers [pair].

    Returns:
        The scores, which are at least 0, as float32 [pair].
    """
    check_pairs(pairs)
    if batches is None:
        tables = checked_table(tables, pairs.words.device)[None]
    else:
        tables = checked_table(tables, pairs.words.device, n_axes=3)
    scores, _ = _run_loop(pairs, tables, batches, len(tables), None)
    return scores


def overlap_counts(pairs: Pairs, table: Tensor, batches: Tensor, n_batches: int, kinds: Tensor) -> Tensor:
    """Count what the best semi-global alignments set against each other, for each batch of pairs.

    Args:
        pairs: The pairs of words.
        table: Scores [sound + 1, sound + 1], with a last row and column for gaps, as in `overlap_scores`.
        batches: The batch that each pair is counted in, as integers [pair] below `n_batches`.
        n_batches: The number of batches.
        kinds: The class that each sound is counted as, as integers from 0 [sound].

    Returns:
        Counts as int32 [batch, kind + 1, kind + 1], with the first word's kinds in the rows. The last row and
        column count gaps, but not the free ones at the ends.
    """
    check_pairs(pairs)
    table = checked_table(table, pairs.words.device)
    check_integers("batches", batches)
    check_integers("kinds", kinds)
    if len(table) == 1 or kinds.shape != (len(table) - 1,) or not all_below(kinds, MAX_SOUNDS):
        raise ValueError(f"kinds must hold a number from 0 to {MAX_SOUNDS - 1} for each sound")
    if isinstance(n_batches, bool) or not isinstance(n_batches, Integral) or n_batches < 0:
        raise ValueError("n_batches must be a whole number from 0")
    if int(n_batches) * (int(kinds.max()) + 2) ** 2 > MAX_COUNTS:
        raise ValueError("the counts would take over 8 GB; give fewer batches, or number the kinds from 0")
    _, counts = _run_loop(pairs, table[None], batches, n_batches, kinds)
    return counts


def _run_loop(
    pairs: Pairs, tables: Tensor, batches: Tensor | None, n_batches: int, kinds: Tensor | None
) -> tuple[Tensor, Tensor]:
    """Return scores [pair] and counts [batch, kind + 1, kind + 1], which are empty without `kinds`.

    `tables` has a table for each batch, or one for all.
    """
    input_device = pairs.words.device
    loops, device = backend.loops_for(pairs.words)
    tables = tables.to(device)
    pairs = pairs.checked(tables.shape[1] - 1, device)
    if batches is None:
        batches = pairs.indices.new_zeros(len(pairs))
    else:
        check_integers("batches", batches)
        if batches.shape != (len(pairs),) or not all_below(batches, n_batches):
            raise ValueError(f"batches must hold a number below {n_batches} for each pair")
    n_kinds = 0 if kinds is None else int(kinds.max()) + 2  # the gap included
    scores = torch.empty(len(pairs), dtype=torch.float32, device=device)
    counts = torch.zeros(n_batches, n_kinds, n_kinds, dtype=torch.int32, device=device)
    counting = (None, None) if kinds is None else (kinds.to(device, torch.int32).contiguous(), counts)
    loops.overlap_pairs(pairs, batches.to(device, torch.int32).contiguous(), tables, scores, *counting)
    return scores.to(input_device), counts.to(input_device)
