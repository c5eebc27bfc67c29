"""The small network that turns the features of two words into the logit that they are cognate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from torchcog.cognates.models.adaptive.block import Block
from torchcog.cognates.models.adaptive.pair_features import N_FEATURES, PairFeatures
from torchcog.cognates.models.base import untrained_buffer
from torchcog.core.threads import one_thread

N_MEMBERS = 4
N_HIDDEN = 24  # units in each member
BATCH_SIZE = 512
LEARNING_RATE = 0.02
PAIRS_PER_CALL = 4096
FEW_CONCEPTS = 10  # with this many, the network and plain similarity have equal weight
SIMILARITY_THRESHOLD = 0.5  # the similarity at which cognacy has the logit 0
MAX_CODED_PAIRS = 50_000  # that a correction is fitted to
CORRECTION_PENALTY = 20.0  # on the correction's squared weights
CORRECTION_CONSTANT = 3  # the input that carries its bias, which is larger than 1 to be penalised less


class LabelledPairs(NamedTuple):
    """Pairs of words to train on."""

    features: Tensor  # [pair, feature]
    are_cognate: Tensor  # [pair] 1.0 or 0.0
    weights: Tensor  # [pair] in the loss


class CognacyNetwork(nn.Module):
    """An ensemble whose members' logits are averaged. A member is a linear model plus one hidden layer.

    Attributes:
        centres: [feature] The mean of each feature in training.
        spreads: [feature] Its standard deviation.
        inner: [feature, member * hidden] The weights into the hidden units.
        inner_bias: [member * hidden] The biases of the hidden units.
        outer: [member, hidden] The weights from the hidden units to the logits.
        direct: [feature, member] The weights from the features straight to the logits.
        bias: [member] The biases of the logits.
    """

    def __init__(self) -> None:
        super().__init__()
        self.centres = untrained_buffer(N_FEATURES)
        self.spreads = untrained_buffer(N_FEATURES)
        self.inner = nn.Parameter(torch.zeros(N_FEATURES, N_MEMBERS * N_HIDDEN))
        self.inner_bias = nn.Parameter(torch.zeros(N_MEMBERS * N_HIDDEN))
        self.outer = nn.Parameter(torch.zeros(N_MEMBERS, N_HIDDEN))
        self.direct = nn.Parameter(torch.zeros(N_FEATURES, N_MEMBERS))
        self.bias = nn.Parameter(torch.zeros(N_MEMBERS))

    def forward(self, features: PairFeatures) -> Tensor:
        """Return the logits [pair] of cognacy.

        Short lists give poor correspondences, so their logits fall back on the similarity of the two words.
        """
        mean_outer = self.outer.flatten() / N_MEMBERS
        mean_direct = self.direct.mean(1)
        logits = []
        with one_thread():
            for inputs in map(self._standardised, features.values.split(PAIRS_PER_CALL)):
                hidden = torch.addmm(self.inner_bias, inputs, self.inner).relu_()
                logits.append(hidden @ mean_outer + inputs @ mean_direct)
        fallback = features.similarity - SIMILARITY_THRESHOLD
        network_weight = features.n_concepts**2 / (features.n_concepts**2 + FEW_CONCEPTS**2)
        return torch.lerp(fallback, torch.cat(logits) + self.bias.mean(), network_weight)

    def fit(self, parts: Sequence[LabelledPairs], steps: int, decay: float, seed: int) -> None:
        """Train a new network on the pairs of all `parts`, by Adam. Each member has a loss of its own."""
        pairs = LabelledPairs(*map(torch.cat, zip(*parts, strict=True)))
        generator = torch.Generator().manual_seed(seed)
        nn.init.normal_(self.inner, std=0.5 / N_FEATURES**0.5, generator=generator)
        decayed: dict = {"params": [self.inner, self.outer, self.direct], "weight_decay": 2 * decay}
        optimiser = torch.optim.Adam([decayed, {"params": [self.inner_bias, self.bias]}], fused=True)
        with one_thread(), torch.enable_grad():
            self.centres.copy_(pairs.features.mean(0))
            self.spreads.copy_(pairs.features.std(0, correction=0) + 1e-3)
            inputs = self._standardised(pairs.features)
            for step in range(steps):
                for group in optimiser.param_groups:
                    group["lr"] = LEARNING_RATE * (1 - step / steps)
                batch = torch.randint(len(inputs), (BATCH_SIZE,), generator=generator)
                hidden = torch.addmm(self.inner_bias, inputs[batch], self.inner).relu()
                from_hidden = (hidden.view(-1, N_MEMBERS, N_HIDDEN) * self.outer).sum(2)
                logits = from_hidden + inputs[batch] @ self.direct + self.bias  # [pair, member]
                targets = pairs.are_cognate[batch, None].expand_as(logits)
                loss = binary_cross_entropy_with_logits(logits, targets, pairs.weights[batch, None])
                optimiser.zero_grad()
                (loss * N_MEMBERS).backward()
                optimiser.step()

    def adapted_to_codes(self, logits: Tensor, features: Tensor, block: Block) -> Tensor:
        """Correct the `logits` [pair] of a block toward its experts' way of coding, if any pair is coded.

        The correction is linear in the `features` [pair, feature], and is fitted by logistic regression.
        """
        coded = block.coded_pairs
        if not len(coded):
            return logits
        concepts = block.concepts[coded]
        # A concept counts by its words, not by its pairs.
        concept_weights = np.bincount(concepts)[concepts] ** -0.5
        stride = 1 + len(coded) // MAX_CODED_PAIRS
        weights = torch.from_numpy(concept_weights[::stride] * stride)
        targets = torch.from_numpy(block.are_cognate[::stride]).double()
        uncorrected = logits[coded[::stride]]
        with one_thread():
            inputs = self._standardised(features[coded[::stride]])
            inputs = pad(inputs, (0, 1), value=CORRECTION_CONSTANT).double()
            penalty = CORRECTION_PENALTY * torch.eye(N_FEATURES + 1).double()
            # The loss never curves more than this, so Newton steps by it cannot overshoot.
            curvature = inputs.T @ (inputs * weights[:, None]) / 4 + penalty
            correction = inputs.new_zeros(N_FEATURES + 1)
            for _ in range(30):
                errors = weights * ((uncorrected + inputs @ correction).sigmoid() - targets)
                correction -= torch.linalg.solve(curvature, inputs.T @ errors + penalty @ correction)
            bias = CORRECTION_CONSTANT * float(correction[-1])
            return logits + self._standardised(features) @ correction[:-1].float() + bias

    def _standardised(self, features: Tensor) -> Tensor:
        """Return z-scores, clipped so that values far from those of training have no further effect."""
        return ((features - self.centres) / self.spreads).clamp_(-6, 6)
