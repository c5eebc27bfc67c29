"""The ensemble of networks that guesses the tags of a text's words, in rounds that each see the last."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor, nn

from torchcog.core.checkpoint import load_checkpoint, part_of
from torchcog.core.errors import UserError
from torchcog.data.registry import SHIPPED_WEIGHTS
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.models.transfer.neighbour_graphs import MAX_CACHED_WORDS, word_blocks
from torchcog.tagging.models.transfer.network import TagNetworks
from torchcog.tagging.models.transfer.network_inputs import static_features, tag_features
from torchcog.tagging.models.transfer.text_statistics import ClusteringSettings, TextStatistics

SHIPPED_ORDINARY = SHIPPED_WEIGHTS / "transfer.safetensors"
SHIPPED_SHORT = SHIPPED_WEIGHTS / "transfer_short.safetensors"
# Below this many tokens, the networks for short texts do better: most words then occur once and have a
# cluster each, so the features mean something else.
SHORT_TEXT = 750


class Members(nn.ModuleList):
    """The members of an ensemble, as a list with the `TagNetworks` of each round. With none, it is empty.

    Attributes:
        parents: For each member, the languages that it has learned from.
    """

    def __init__(self, rounds: Iterable[nn.Module] = (), parents: Sequence[list[str]] = ()) -> None:
        super().__init__(rounds)
        self.parents = list(parents)

    @classmethod
    def from_tensors(cls, tensors: dict[str, Tensor], parents: Sequence[list[str]]) -> Self:
        """From copies of a model file's tensors `network.ROUND.NAME`, and the parents of each member."""
        weights = {name: tensor.clone() for name, tensor in part_of(tensors, "network").items()}
        n_rounds = sum(name.endswith(".inner") for name in weights)
        return cls((TagNetworks(**part_of(weights, str(index))) for index in range(n_rounds)), parents)

    def without_language(self, lang: str) -> "Members":
        """Only the members that have not learned from this language."""
        kept = [i for i, langs in enumerate(self.parents) if iso_code(lang) not in map(iso_code, langs)]
        rounds = [TagNetworks(*(tensor.detach()[kept] for tensor in networks.tensors())) for networks in self]
        return Members(rounds if kept else (), [self.parents[i] for i in kept])

    def guess_tags(
        self, statistics: TextStatistics, allowed: ndarray, without: Collection[str], device: torch.device
    ) -> ndarray:
        """The probabilities [word, tag] of the tags of a text's words, after the last round.

        Args:
            statistics: The measurements of the text.
            allowed: [word, tag] Which tags each word may have. This holds in every round, so a hint that
                narrows one word's tags also changes the guesses for its neighbours.
            without: The groups of features that the networks were fitted without.
            device: Where the networks run.
        """
        blocks = word_blocks(len(statistics))
        static = static_features(statistics, without)
        cached = list(map(static, blocks)) if len(statistics) <= MAX_CACHED_WORDS else None

        def run_round(networks: TagNetworks, earlier: ndarray | None) -> ndarray:
            from_earlier = None if earlier is None else tag_features(statistics, earlier, without)
            guesses = np.empty(allowed.shape, np.float32)
            for index, words in enumerate(blocks):
                features = [cached[index] if cached else static(words)]
                if from_earlier:
                    features.append(from_earlier(words))
                guesses[words] = (networks.predict(features, device) + 1e-6) * allowed[words]
            guesses /= guesses.sum(1, keepdims=True)
            return guesses

        first, *later = self
        probabilities = run_round(first, None)
        for networks in later:
            probabilities = run_round(networks, probabilities)
        return probabilities

    def __iter__(self) -> Iterator[TagNetworks]:
        return cast(Iterator[TagNetworks], super().__iter__())


class Ensemble(NamedTuple):
    """All the networks that come from one training."""

    ordinary: Members
    short: Members  # fitted on short texts; the runs of earlier releases have none
    clustering: ClusteringSettings | None = None  # that of a run's training, if it is recorded

    @classmethod
    def shipped(cls) -> Self:
        """The networks that come with the package."""
        files = map(load_checkpoint, (SHIPPED_ORDINARY, SHIPPED_SHORT))
        ordinary, short = (Members.from_tensors(tensors, header["members"]) for tensors, header in files)
        return cls(ordinary, short)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The networks in the folder or model file of a run that fitted new ones."""
        tensors, header = load_checkpoint(path)
        if not header.get("members"):
            raise UserError(f"{path}: holds no networks; give a run of train.py model=transfer parents=[...]")
        return cls.from_stored(tensors, header)

    @classmethod
    def from_stored(cls, tensors: dict[str, Tensor], header: dict[str, Any]) -> Self:
        """The networks, if any, in the tensors and the header of a stored `Transfer`."""
        return cls(
            Members.from_tensors(tensors, header["members"]),
            Members.from_tensors(part_of(tensors, "short"), header.get("short_members", [])),
            ClusteringSettings(**header["clustering"]) if header.get("clustering") else None,
        )

    def metadata(self) -> dict[str, Any]:
        """The entries of a header that `from_stored` reads."""
        return {
            "members": self.ordinary.parents,
            "short_members": self.short.parents,
            "clustering": self.clustering._asdict() if self.clustering else None,
        }

    def for_text(self, n_tokens: int) -> Members:
        """The members whose guesses are averaged for a text of this size."""
        return self.short if n_tokens < SHORT_TEXT and self.short else self.ordinary

    def without_language(self, lang: str) -> Self:
        """Only the members that have not learned from this language."""
        ordinary = self.ordinary.without_language(lang)
        return self._replace(ordinary=ordinary, short=self.short.without_language(lang))

    def check_clustering(self, given: Mapping[str, object]) -> None:
        """Raise a `UserError` if any of the `given` settings is not what the networks were fitted with."""
        for key, value in (self.clustering._asdict() if self.clustering else {}).items():
            if given.get(key, value) != value:
                raise UserError(
                    f"{key}={given[key]}: the networks of weights= were fitted with {key}={value}; "
                    "leave it out, or fit new ones with parents="
                )
