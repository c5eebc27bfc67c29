"""Small networks that take a word's features to its tags, round after round."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor
from torch.nn.functional import cross_entropy

from torchcog.core.threads import one_thread, threaded_map
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.models.transfer.features import CueFeatures, TagFeatures
from torchcog.tagging.models.transfer.lexicon import Lexicon
from torchcog.tagging.models.transfer.ties import MAX_ROOMY_WORDS, word_blocks

BATCH_SIZE = 256
LEARNING_RATE = 4e-3
DECAY = 0.1
HIDDEN_CUES = 0.2  # this share of the features is hidden at random, so that no single cue is relied on
WORDS_PER_CALL = 8192


class Network(NamedTuple):
    centres: Tensor
    spreads: Tensor
    inner: Tensor  # [feature + 1, hidden] with the bias last
    outer: Tensor  # [hidden + 1, tag]

    def odds(self, standardised: Tensor) -> Tensor:
        hidden = torch.addmm(self.inner[-1], standardised, self.inner[:-1]).relu()
        return torch.addmm(self.outer[-1], hidden, self.outer[:-1])

    def __call__(self, features: Tensor) -> Tensor:
        return self.odds((features - self.centres) / self.spreads).softmax(1)

    @classmethod
    def fit(cls, features: Tensor, targets: Tensor, n_hidden: int, steps: int, seed: int) -> Self:
        random, n_features = torch.Generator().manual_seed(seed), features.shape[1]
        shapes = (n_features + 1, n_hidden), (n_hidden + 1, len(TAGS))
        weights = [
            (torch.randn(shape, generator=random) / (3 * shape[0]) ** 0.5).requires_grad_()
            for shape in shapes
        ]
        with one_thread(), torch.enable_grad():
            network = cls(features.mean(0), features.std(0, correction=0).clamp(min=0.15), *weights)
            features = (features - network.centres) / network.spreads
            masks = (torch.rand(16 * BATCH_SIZE, n_features, generator=random) > HIDDEN_CUES) / (
                1 - HIDDEN_CUES
            )
            optimiser = torch.optim.AdamW(weights, weight_decay=DECAY, fused=True)
            for step in range(steps):
                optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1 - step / steps, (step + 1) / 20)
                batch = torch.randint(len(features), (BATCH_SIZE,), generator=random)
                optimiser.zero_grad()
                cross_entropy(
                    network.odds(features[batch] * masks.split(BATCH_SIZE)[step % 16]), targets[batch]
                ).backward()
                optimiser.step()
        return cls(*(tensor.detach().half().float() for tensor in network))  # as it will be stored


class Member(NamedTuple):
    """One of an ensemble."""

    rounds: list[Network]
    parents: list[str]  # the languages that it has learned from


def predict(networks: Sequence[Network], features: Sequence[ndarray], device: torch.device) -> ndarray:
    """[word, tag] The networks' mean chances, from features in several pieces."""
    networks = [Network(*(tensor.to(device) for tensor in network)) for network in networks]

    def some(start: int) -> Tensor:
        inputs = np.hstack([piece[start : start + WORDS_PER_CALL] for piece in features], dtype=np.float32)
        with one_thread():
            words = torch.from_numpy(inputs).to(device)
            return torch.stack([network(words) for network in networks]).mean(0).cpu()

    return torch.cat(list(threaded_map(some, range(0, len(features[0]), WORDS_PER_CALL)))).numpy()


def guess_tags(
    lexicon: Lexicon,
    members: Sequence[Member],
    allowed: ndarray,
    without: Collection[str],
    device: torch.device,
) -> ndarray:
    """[word, tag] The chance of each tag. Hints narrow those `allowed`, and spread along the ties."""
    blocks = word_blocks(len(lexicon))
    cue_features = CueFeatures(lexicon, without)
    kept_cues = list(map(cue_features, blocks)) if len(lexicon) <= MAX_ROOMY_WORDS else None

    def guess(networks: Sequence[Network], earlier: ndarray | None) -> ndarray:
        tag_features = None if earlier is None else TagFeatures(lexicon, earlier, without)
        guesses = np.empty(allowed.shape, np.float32)
        for index, words in enumerate(blocks):
            features = [kept_cues[index] if kept_cues else cue_features(words)]
            if tag_features:
                features.append(tag_features(words))
            guesses[words] = (predict(networks, features, device) + 1e-6) * allowed[words]
        guesses /= guesses.sum(1, keepdims=True)
        return guesses

    first, *later = zip(*(member.rounds for member in members), strict=True)
    probabilities = guess(first, None)
    for networks in later:
        probabilities = guess(networks, probabilities)
    return probabilities


def to_tensors(members: Sequence[Member]) -> dict[str, Tensor]:
    return {
        f"network.{index}.{name}": torch.stack(
            [getattr(member.rounds[index], name) for member in members]
        ).half()
        for index in range(len(members[0].rounds) if members else 0)
        for name in Network._fields
    }


def from_tensors(tensors: dict[str, Tensor], parents: list[list[str]]) -> list[Member]:
    rounds = range(sum(name.startswith("network.") and name.endswith(".inner") for name in tensors))
    return [
        Member(
            [
                Network(*(tensors[f"network.{i}.{name}"][member].float() for name in Network._fields))
                for i in rounds
            ],
            own,
        )
        for member, own in enumerate(parents)
    ]
