"""The scores of alignment with affine gaps."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp.checks import MAX_SCORE, check_type, checked_number, checked_table


class Scoring(NamedTuple):
    """The scores of a global alignment, in which a gap of n sounds scores `gap_open + (n - 1) * gap_extend`.

    Attributes:
        table: Scores [sound, sound]. Matching x in the first word with y in the second scores `table[x, y]`.
        gap_open: The score of a gap's first sound, usually negative. It may not exceed `gap_extend`.
        gap_extend: The score of each further sound of a gap.
    """

    table: Tensor
    gap_open: float
    gap_extend: float

    @classmethod
    def unit_cost(cls, n_sounds: int) -> "Scoring":
        """Return scores for `n_sounds` sounds under which an alignment scores minus its number of edits."""
        return cls(torch.eye(n_sounds).sub_(1), -1.0, -1.0)


def checked_scoring(scoring: Scoring, device: torch.device) -> Scoring:
    """Check the scores, and return them with a float32 table on `device`, as the loops take them."""
    check_type("scoring", scoring, Scoring, "Scoring(table, gap_open, gap_extend)")
    table = checked_table(scoring.table, device)
    gap_open = checked_number("gap_open", scoring.gap_open)
    gap_extend = checked_number("gap_extend", scoring.gap_extend)
    # Otherwise two short gaps in a row would beat one long gap, and the recurrence would split them.
    if not -MAX_SCORE <= gap_open <= gap_extend <= MAX_SCORE:
        raise ValueError(
            f"gap scores must be finite, within ±{MAX_SCORE:g}, with gap_open at most gap_extend"
        )
    return Scoring(table, gap_open, gap_extend)
