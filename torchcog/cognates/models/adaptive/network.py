"""The small network that weighs the evidence."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from torchcog.cognates.models.adaptive.evidence import N_FEATURES, Evidence
from torchcog.core.threads import one_thread

N_MEMBERS, N_HIDDEN = 4, 24
BATCH_SIZE, LEARNING_RATE = 512, 0.02
PAIRS_PER_CALL = 4096
FEW_CONCEPTS, LOOKS_OF_COGNATES = 10, 0.5
MAX_TAUGHT_PAIRS, TAUGHT_PRIOR = 50_000, 20.0


class Examples(NamedTuple):
    features: Tensor  # [pair, feature]
    are_cognate: Tensor
    weights: Tensor


class Network(nn.Module):
    """A few networks, each linear plus a hidden layer, whose log odds are averaged."""

    def __init__(self) -> None:
        super().__init__()

        def untrained(*shape: int) -> Tensor:
            return nn.Buffer(torch.full(shape, torch.nan))

        self.centres, self.spreads = untrained(N_FEATURES), untrained(N_FEATURES)
        self.inner, self.inner_bias = (
            untrained(N_FEATURES, N_MEMBERS * N_HIDDEN),
            untrained(N_MEMBERS * N_HIDDEN),
        )
        self.outer, self.direct = untrained(N_MEMBERS, N_HIDDEN), untrained(N_FEATURES, N_MEMBERS)
        self.bias = untrained(N_MEMBERS)

    def forward(self, evidence: Evidence) -> Tensor:
        """The log odds that each pair is cognate. With only a few concepts, looks take over."""
        outer, direct = self.outer.flatten() / N_MEMBERS, self.direct.mean(1)
        with one_thread():
            pieces = map(self._standardised, evidence.features.split(PAIRS_PER_CALL))
            odds = [torch.addmm(self.inner_bias, x, self.inner).relu_() @ outer + x @ direct for x in pieces]
        trust = evidence.n_concepts**2 / (evidence.n_concepts**2 + FEW_CONCEPTS**2)
        return torch.lerp(evidence.by_looks - LOOKS_OF_COGNATES, torch.cat(odds) + self.bias.mean(), trust)

    def fit(self, examples: Examples, steps: int, decay: float, seed: int) -> None:
        random = torch.Generator().manual_seed(seed)
        weights = [self.inner, self.outer, self.direct, self.inner_bias, self.bias]
        with one_thread(), torch.enable_grad():
            self.centres.copy_(examples.features.mean(0))
            self.spreads.copy_(examples.features.std(0, correction=0) + 1e-3)
            features = self._standardised(examples.features)
            inner, outer, direct, inner_bias, bias = own = [torch.zeros_like(x) for x in weights]
            inner.normal_(std=0.5 / N_FEATURES**0.5, generator=random)
            groups: list[dict] = [{"params": own[:3], "weight_decay": 2 * decay}, {"params": own[3:]}]
            optimiser = torch.optim.Adam(groups, fused=True)
            for tensor in own:
                tensor.requires_grad_()
            for step in range(steps):
                for group in optimiser.param_groups:
                    group["lr"] = LEARNING_RATE * (1 - step / steps)
                batch = torch.randint(len(features), (BATCH_SIZE,), generator=random)
                hidden = torch.addmm(inner_bias, features[batch], inner).relu().view(-1, N_MEMBERS, N_HIDDEN)
                odds = (hidden * outer).sum(2) + features[batch] @ direct + bias
                targets, shares = (
                    examples.are_cognate[batch, None].expand_as(odds),
                    examples.weights[batch, None],
                )
                optimiser.zero_grad()
                (binary_cross_entropy_with_logits(odds, targets, shares) * N_MEMBERS).backward()
                optimiser.step()
        for buffer, tensor in zip(weights, own, strict=True):
            buffer.copy_(tensor.detach())

    def taught(self, features: Tensor, odds: Tensor, pairs: np.ndarray, examples: Examples) -> Tensor:
        """The odds after a linear correction, which is fitted to the pairs that experts have coded."""
        with one_thread():
            kept = slice(None, None, 1 + len(pairs) // MAX_TAUGHT_PAIRS)
            inputs = nn.functional.pad(self._standardised(examples.features[kept]), (0, 1), value=3).double()
            start, targets, weights = (
                odds[pairs[kept]],
                examples.are_cognate[kept],
                examples.weights[kept] * kept.step,
            )
            correction, prior = (
                inputs.new_zeros(N_FEATURES + 1),
                TAUGHT_PRIOR * torch.eye(N_FEATURES + 1).double(),
            )
            # The loss never curves more than this, so steps by it cannot overshoot.
            curvature = inputs.T @ (inputs * weights[:, None]) / 4 + prior
            for _ in range(30):
                errors = weights * ((start + inputs @ correction).sigmoid() - targets)
                correction -= torch.linalg.solve(curvature, inputs.T @ errors + prior @ correction)
            return odds + self._standardised(features) @ correction[:-1].float() + 3 * float(correction[-1])

    def _standardised(self, features: Tensor) -> Tensor:
        """Beyond what training has seen, a feature says no more."""
        return ((features - self.centres) / self.spreads).clamp_(-6, 6)
