"""One pass of online EM for PMI scores (Rama et al. 2017, sections 3.1 and 4), for many runs at once."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp import backend
from torchcog.dp.checks import checked_table
from torchcog.dp.schedule import PassSchedule, checked_schedule
from torchcog.dp.words import Words, check_words

CACHED_LOGS = 4096  # the logarithms of counts below this are looked up


class PMIRuns(NamedTuple):
    """The state and the settings of several training runs.

    Attributes:
        tables: Each run's symmetric PMI scores [run, sound, sound].
        gap_open: The score of a gap's first sound [run].
        gap_extend: The score of each further sound of a gap [run].
        pseudocount: What is added to the count of every pair of sounds [run].
    """

    tables: Tensor
    gap_open: Tensor
    gap_extend: Tensor
    pseudocount: Tensor


def pmi_pass(words: Words, schedule: PassSchedule, runs: PMIRuns) -> tuple[Tensor, Tensor]:
    """Run one pass of online EM for several tables of PMI scores at once.

    A step aligns one minibatch, counts the matched sounds both ways round, adds the pseudocount to every
    cell, and moves the table toward log p(x, y) / (q(x) q(y)). The pseudocount alone should not raise a
    score, so the scores of a sound that the minibatch lacks stay as they are, and the target of a pair of
    sounds that it lacks is at most 0.

    Counts are integers and logarithms are rounded from double precision, so a run's result depends neither
    on the other runs, nor on the threads, nor on the device.

    Args:
        words: The words that the schedule's pairs index.
        schedule: Each run's order of pairs, batch size and step sizes.
        runs: The tables before the pass, which are not changed, and each run's settings.

    Returns:
        The tables after the pass [run, sound, sound], and the mean score of the alignments during it [run].
    """
    check_words(words)
    loops, device = backend.loops_for(words)
    tables = checked_table(runs.tables, device, n_axes=3).clone()
    n_runs, n_sounds, _ = tables.shape
    words = words.checked(n_sounds)
    schedule = checked_schedule(schedule, len(words), n_runs, device)
    gaps = torch.stack([runs.gap_open, runs.gap_extend], 1).to(device, torch.float32)
    # [run, 3]: what the pseudocount adds to one cell, to one margin and to the total.
    smoothing = (runs.pseudocount.cpu().double()[:, None] * n_sounds ** torch.arange(3)).to(device)
    logs = (smoothing[..., None] + torch.arange(CACHED_LOGS, device=device)).log().float()
    totals = loops.pmi_pass(words.to(device), schedule, tables, gaps, smoothing, logs)
    return tables.to(words.device), (totals / schedule.pairs.shape[1]).to(words.device)
