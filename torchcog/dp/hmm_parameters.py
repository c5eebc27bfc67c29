"""The parameters of a pair HMM (Mackay and Kondrak 2005; Rama et al. 2017, figure 1)."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp.checks import all_between, check_tensor, check_type

# Rows and columns of the transitions. The gap states X and Y mirror each other, so they share a row. From the
# begin and match states, TO_GAP and TO_OTHER_GAP are the two gap states, and equal.
BEGIN, MATCH, GAP_STATE = range(3)
TO_MATCH, TO_GAP, TO_OTHER_GAP, TO_END = range(4)

# The loops work on ratios of neighbouring cells. These least probabilities keep those within a float's range.
MIN_MATCH, MIN_GAP, MIN_TRANSITION = 1e-9, 1e-7, 1e-5
# Expected counts are added up as integers, in units of 1 / ONE, so the order of the pairs leaves no trace.
ONE = 2**24
# A product of ratios is kept within this factor of 1. A power of two costs no rounding.
RESCALE = 2.0**120


class PairHMM(NamedTuple):
    """Probabilities, or expected counts of the same events. A batch of runs has a further first axis."""

    matches: Tensor  # [sound, sound] what the match state emits; symmetric
    gaps: Tensor  # [sound] what the gap states emit
    transitions: Tensor  # [from begin, match or a gap; to match, the same gap, the other gap or end]

    @classmethod
    def uniform(cls, n_sounds: int, gap: float = 0.3, end: float = 0.1) -> "PairHMM":
        """Uniform emissions, with δ = ε = λ = `gap` and τ = `end`."""
        if n_sounds < 1 or not (gap > 0 and end > 0 and 2 * gap + end < 1):
            raise ValueError("a pair HMM needs a sound, and gap and end above 0 with 2 * gap + end below 1")
        transitions = torch.tensor([1 - 2 * gap - end, gap, gap, end]).repeat(3, 1)
        return cls(torch.ones(n_sounds, n_sounds) / n_sounds**2, torch.ones(n_sounds) / n_sounds, transitions)

    def to(self, device: torch.device | str) -> "PairHMM":
        return PairHMM(*(x.to(device) for x in self))

    def checked(self, device: torch.device) -> "PairHMM":
        """A copy as the inner loops take it."""
        for name, values in zip(self._fields, self, strict=True):
            check_tensor(f"a pair HMM's {name}", values)
        matches, gaps, transitions = copy = PairHMM(
            *(x.detach().to(device, torch.float32, copy=True).contiguous() for x in self)
        )
        shapes = (*gaps.shape, *gaps.shape[-1:]), (*gaps.shape[:-1], 3, 4)
        if not gaps.ndim or not gaps.shape[-1] or (matches.shape, transitions.shape) != shapes:
            raise ValueError("a pair HMM has matches [sound, sound], gaps [sound] and transitions [3, 4]")
        for name, values, least in zip(self._fields, copy, (MIN_MATCH, MIN_GAP, MIN_TRANSITION), strict=True):
            if not all_between(values, least / 2, 1):  # half leaves room for rounding
                raise ValueError(
                    f"a pair HMM's {name} must be probabilities of at least {least:g}, not logarithms or NaN"
                )
        opening = transitions[..., :GAP_STATE, :]
        if not (matches.equal(matches.mT) and opening[..., TO_GAP].equal(opening[..., TO_OTHER_GAP])):
            raise ValueError("a pair HMM must be symmetric, in its matches and in how it opens gaps")
        return copy

    def zero_counts(self, *leading: int) -> "PairHMM":
        return PairHMM(*(x.new_zeros(*leading, *x.shape, dtype=torch.int64) for x in self))


def check_pair_hmm(hmm: PairHMM) -> None:
    check_type("hmm", hmm, PairHMM, "PairHMM(matches, gaps, transitions) or PairHMM.uniform(n_sounds)")
