"""Networks with one hidden layer, from the features of a word to the probabilities of its tags."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from torchcog.core.threads import one_thread, threaded_map
from torchcog.tagging.data.tags import TAGS

BATCH_SIZE = 256
LEARNING_RATE = 4e-3
WARM_UP = 20  # steps
WEIGHT_DECAY = 0.1
DROPOUT = 0.2  # of the features, so that no single one is relied on
N_MASKS = 16  # for dropout; they are drawn once, and used in turn
WORDS_PER_CALL = 8192


class TagNetworks(nn.Module):
    """The networks of one round, one for each member of an ensemble. Calling it averages their results.

    They are kept in half precision, as they are stored, and are run in single precision.

    Attributes:
        centres: [member, feature] The mean of each feature in training.
        spreads: [member, feature] Its standard deviation.
        inner: [member, feature + 1, hidden] The weights of the hidden layer, with the bias last.
        outer: [member, hidden + 1, tag] Those of the output layer.
    """

    def __init__(self, centres: Tensor, spreads: Tensor, inner: Tensor, outer: Tensor) -> None:
        super().__init__()
        self.centres = nn.Buffer(centres)
        self.spreads = nn.Buffer(spreads)
        self.inner = nn.Parameter(inner)
        self.outer = nn.Parameter(outer)

    def tensors(self) -> tuple[Tensor, ...]:
        """The attributes, in the order of the constructor."""
        return self.centres, self.spreads, self.inner, self.outer

    def forward(self, features: Tensor) -> Tensor:
        """The mean probabilities [word, tag] from `features` [word, feature], on the device of those."""
        probabilities = []
        for member in zip(*(tensor.to(features.device) for tensor in self.tensors()), strict=True):
            centres, spreads, inner, outer = (tensor.float() for tensor in member)
            probabilities.append(_logits((features - centres) / spreads, inner, outer).softmax(1))
        return torch.stack(probabilities).mean(0)

    def predict(self, features: Sequence[ndarray], device: torch.device) -> ndarray:
        """`forward` for any number of words, whose features [word, feature] are given as several arrays."""

        def predict_from(start: int) -> Tensor:
            inputs = np.hstack([part[start : start + WORDS_PER_CALL] for part in features], dtype=np.float32)
            with one_thread(), torch.no_grad():
                return self(torch.from_numpy(inputs).to(device)).cpu()

        return torch.cat(list(threaded_map(predict_from, range(0, len(features[0]), WORDS_PER_CALL)))).numpy()


def fit_tag_network(features: Tensor, targets: Tensor, n_hidden: int, steps: int, seed: int) -> TagNetworks:
    """Fit one member's network to give the `targets` [example, tag] for `features` [example, feature]."""
    random = torch.Generator().manual_seed(seed)
    n_examples, n_features = features.shape
    inner = _random_layer(n_features, n_hidden, random)
    outer = _random_layer(n_hidden, len(TAGS), random)
    with one_thread(), torch.enable_grad():
        centres = features.mean(0)
        spreads = features.std(0, correction=0).clamp(min=0.15)
        features = (features - centres) / spreads
        masks = (torch.rand(N_MASKS, BATCH_SIZE, n_features, generator=random) > DROPOUT) / (1 - DROPOUT)
        optimiser = torch.optim.AdamW([inner, outer], weight_decay=WEIGHT_DECAY, fused=True)
        for step in range(steps):
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1 - step / steps, (step + 1) / WARM_UP)
            batch = torch.randint(n_examples, (BATCH_SIZE,), generator=random)
            optimiser.zero_grad()
            logits = _logits(features[batch] * masks[step % N_MASKS], inner, outer)
            cross_entropy(logits, targets[batch]).backward()
            optimiser.step()
    return TagNetworks(*(tensor.detach().half()[None] for tensor in (centres, spreads, inner, outer)))


def _random_layer(n_inputs: int, n_outputs: int, random: torch.Generator) -> Tensor:
    """The first weights [input + 1, output] of a layer."""
    return nn.Parameter(torch.randn(n_inputs + 1, n_outputs, generator=random) / (3 * (n_inputs + 1)) ** 0.5)


def _logits(standardised: Tensor, inner: Tensor, outer: Tensor) -> Tensor:
    """The logits [word, tag] that one member gives to standardised features [word, feature]."""
    hidden = torch.addmm(inner[-1], standardised, inner[:-1]).relu()
    return torch.addmm(outer[-1], hidden, outer[:-1])
