"""A pass of online PMI training: one run per thread."""

import numpy as np
import torch
from numpy import float32, ndarray, uintp
from torch import Tensor

from torchcog.core.jit import compiled, inlined
from torchcog.core.threads import threaded_map
from torchcog.dp.cpu.pairwise import count_matches, fill
from torchcog.dp.schedule import PassSchedule, RunSchedule
from torchcog.dp.words import WordArrays, Words

CELL, MARGIN, TOTAL = range(3)  # the kinds of count: of a pair of sounds, of one sound, and of all


def pmi_pass(
    words: Words, schedule: PassSchedule, tables: Tensor, gaps: Tensor, smoothing: Tensor, logs: Tensor
) -> Tensor:
    """Update `tables` [run, sound, sound] in place, and return each run's total alignment score [run].

    `gaps` [run, 2] holds the scores of opening and extending a gap. `smoothing` [run, 3] is what is added to
    the count of a pair of sounds, of one sound and of all, and `logs` [run, 3, count] holds the logarithms of
    small counts after that addition.
    """

    def run_pass(run: int) -> float:
        run_arrays = (tensor[run].numpy() for tensor in (tables, gaps, smoothing, logs))
        return _pmi_pass(words.arrays(), schedule.of_run(run), *run_arrays)

    return torch.tensor(list(threaded_map(run_pass, range(len(tables)))), dtype=torch.float64)


@compiled
def _pmi_pass(
    words: WordArrays, schedule: RunSchedule, table: ndarray, gaps: ndarray, smoothing: ndarray, logs: ndarray
) -> float:
    """One run of `pmi_pass`: align each minibatch, and then update the table."""
    sounds, lengths = words
    pairs, batch_size, step_sizes = schedule
    width = sounds.shape[1]
    row = np.empty((width, 2), float32)
    moves = np.empty((width, width), np.uint8)
    counts = np.zeros(table.shape, np.int64)
    total = 0.0
    for start in range(0, len(pairs), batch_size):
        for pair in range(start, min(start + batch_size, len(pairs))):
            first, second = pairs[pair, 0], pairs[pair, 1]
            a, b = sounds[first, : lengths[first]], sounds[second, : lengths[second]]
            total += np.float64(fill(a, b, table, (gaps[0], gaps[1]), row, moves, True))
            count_matches(a, b, moves, counts)
        _update(table, counts, step_sizes[start // batch_size], smoothing, logs)
    return total


@inlined
def _smoothed_log(count: int, kind: int, smoothing: ndarray, logs: ndarray) -> float32:
    """Return log(count + smoothing[kind]), from the table `logs` if the count is small."""
    return logs[kind, uintp(count)] if count < logs.shape[1] else float32(np.log(count + smoothing[kind]))


@inlined
def _update(table: ndarray, counts: ndarray, step: float32, smoothing: ndarray, logs: ndarray) -> None:
    """Move the table toward the PMI of `counts` taken both ways round, and clear them."""
    n_sounds = len(table)
    seen = np.empty(n_sounds, uintp)  # the first `n_seen` are the sounds that were matched
    log_margins = np.empty(n_sounds, float32)
    n_seen = total = 0
    for sound in range(n_sounds):
        margin = 0
        for other in range(n_sounds):
            margin += counts[sound, other] + counts[other, sound]
        seen[n_seen] = sound
        log_margins[n_seen] = _smoothed_log(margin, MARGIN, smoothing, logs)
        n_seen += margin > 0
        total += margin
    log_total = _smoothed_log(total, TOTAL, smoothing, logs)
    for i in range(n_seen):
        for j in range(i + 1):
            x, y = seen[i], seen[j]
            count = counts[x, y] + counts[y, x]
            log_count = _smoothed_log(count, CELL, smoothing, logs)
            pmi = (log_count + log_total) - (log_margins[i] + log_margins[j])
            pmi = pmi if count else min(pmi, float32(0))
            table[x, y] = table[y, x] = (float32(1) - step) * table[x, y] + step * pmi
            counts[x, y] = counts[y, x] = 0
