"""The parameters of a pair HMM (Mackay and Kondrak 2005; Rama et al. 2017, figure 1)."""

from typing import NamedTuple

import torch
from torch import Tensor

from torchcog.dp.checks import all_between, check_tensor, check_type

# The rows and columns of the transitions, which `PairHMM` describes.
BEGIN, MATCH, GAP_STATE = range(3)
TO_MATCH, TO_GAP, TO_OTHER_GAP, TO_END = range(4)

# The loops work on ratios of neighbouring cells. These least probabilities keep those within a float's range.
MIN_MATCH = 1e-9
MIN_GAP = 1e-7
MIN_TRANSITION = 1e-5
# Expected counts are multiplied by this and added as integers, so the order of the pairs does not matter.
COUNT_SCALE = 2**24
# A product of ratios is kept within this factor of 1. A power of two costs no rounding.
RESCALE = 2.0**120


class PairHMM(NamedTuple):
    """The probabilities of a symmetric pair HMM, or expected counts of the same events.

    The match state M emits a sound of each word, the gap state X one of the first word, and the gap state Y
    one of the second. In a batch of models, each tensor has a further first axis, `run`.

    Attributes:
        matches: What M emits [sound, sound]. It is symmetric, and each probability is at least 1e-9.
        gaps: What X and Y emit [sound], each at least 1e-7.
        transitions: Probabilities [3, 4] of at least 1e-5. The rows are from the begin state, from M and from
            either gap state. The columns are to M, to the same gap state, to the other one and to the end.
            In the first two rows, the middle columns are to X and to Y, and must be equal.
    """

    matches: Tensor
    gaps: Tensor
    transitions: Tensor

    @classmethod
    def uniform(cls, n_sounds: int, gap: float = 0.3, end: float = 0.1) -> "PairHMM":
        """Make a pair HMM with uniform emissions, from which training can start.

        Args:
            n_sounds: The size of the alphabet.
            gap: The probability of going from any state to each gap state (δ, ε and λ).
            end: The probability of going from any state to the end (τ). `2 * gap + end` must be below 1.

        Returns:
            The model, on the CPU.
        """
        if n_sounds < 1 or not (gap > 0 and end > 0 and 2 * gap + end < 1):
            raise ValueError("a pair HMM needs a sound, and gap and end above 0 with 2 * gap + end below 1")
        transitions = torch.tensor([1 - 2 * gap - end, gap, gap, end]).repeat(3, 1)
        return cls(torch.ones(n_sounds, n_sounds) / n_sounds**2, torch.ones(n_sounds) / n_sounds, transitions)

    def to(self, device: torch.device | str) -> "PairHMM":
        """Return the same model on `device`."""
        return PairHMM(*(values.to(device) for values in self))

    def zero_counts(self, *leading: int) -> "PairHMM":
        """Return int64 zeros in the shapes of this model, after any `leading` axes of these sizes."""
        return PairHMM(*(values.new_zeros(*leading, *values.shape, dtype=torch.int64) for values in self))


def checked_pair_hmm(hmm: PairHMM, device: torch.device) -> PairHMM:
    """Check the probabilities, and return a float32 copy on `device`, as the inner loops take it."""
    check_type("hmm", hmm, PairHMM, "PairHMM(matches, gaps, transitions) or PairHMM.uniform(n_sounds)")
    for name, values in zip(hmm._fields, hmm, strict=True):
        check_tensor(f"a pair HMM's {name}", values)
    copy = PairHMM(*(part.detach().to(device, torch.float32, copy=True).contiguous() for part in hmm))
    matches, gaps, transitions = copy
    shapes = (*gaps.shape, *gaps.shape[-1:]), (*gaps.shape[:-1], 3, 4)
    if not gaps.ndim or not gaps.shape[-1] or (matches.shape, transitions.shape) != shapes:
        raise ValueError("a pair HMM has matches [sound, sound], gaps [sound] and transitions [3, 4]")
    for name, values, least in zip(hmm._fields, copy, (MIN_MATCH, MIN_GAP, MIN_TRANSITION), strict=True):
        if not all_between(values, least / 2, 1):  # half leaves room for rounding
            raise ValueError(
                f"a pair HMM's {name} must be probabilities of at least {least:g}, not logarithms or NaN"
            )
    opening = transitions[..., :GAP_STATE, :]
    if not (matches.equal(matches.mT) and opening[..., TO_GAP].equal(opening[..., TO_OTHER_GAP])):
        raise ValueError("a pair HMM must be symmetric, in its matches and in how it opens gaps")
    return copy
