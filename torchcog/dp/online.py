"""One pass of online EM for PMI scores (Rama et al. 2017, sections 3.1 and 4), for many runs at once."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.checks import checked_table
from torchcog.dp.schedule import Schedule, check_schedule
from torchcog.dp.words import Words, check_words

CACHED_LOGS = 4096


class PMIRuns(NamedTuple):
    tables: Tensor  # [run, sound, sound] symmetric
    gap_open: Tensor  # [run]
    gap_extend: Tensor  # [run]
    pseudocount: Tensor  # [run]


def pmi_pass(words: Words, schedule: Schedule, runs: PMIRuns) -> tuple[Tensor, Tensor]:
    """Each run's table after the pass, and the mean score of its alignments during it.

    A step aligns one minibatch, counts the matched sounds both ways round, adds the pseudocount to every
    cell, and moves the table toward log p(x, y) / (q(x) q(y)). Smoothing alone is no evidence, so the scores
    of a sound that the minibatch lacks stay as they are, and a pair that it lacks is moved toward at most 0.

    Counts are integers and logarithms are rounded from double precision, so a run's result depends neither
    on the other runs, nor on the threads, nor on the device.
    """
    check_words(words)
    check_schedule(schedule)
    home = words.device
    loops, device = backend.loops_for(words)
    tables = checked_table(runs.tables, device, n_axes=3).clone()
    n_runs, n_sounds, _ = tables.shape
    words = words.checked(n_sounds)
    schedule = schedule.checked(len(words), n_runs, device)
    gaps = torch.stack([runs.gap_open, runs.gap_extend], 1).to(device, torch.float32)
    # What the pseudocount adds to a cell, to a margin and to the total; and the logarithms of small counts.
    smoothing = (runs.pseudocount.cpu().double()[:, None] * n_sounds ** torch.arange(3)).to(device)
    logs = (smoothing[..., None] + torch.arange(CACHED_LOGS, device=device)).log().float()
    totals = loops.pmi_pass(words.to(device), schedule, tables, gaps, smoothing, logs)
    return tables.to(home), (totals / schedule.pairs.shape[1]).to(home)
