"""Networks that guess the tags of a text's words in rounds, each of which sees the guesses of the last."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Self, cast

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor, nn

from torchcog.core.checkpoint import part_of
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.models.transfer.neighbour_graphs import MAX_CACHED_WORDS, word_blocks
from torchcog.tagging.models.transfer.network import TagNetworks
from torchcog.tagging.models.transfer.network_inputs import static_features, tag_features
from torchcog.tagging.models.transfer.text_statistics import TextStatistics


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
