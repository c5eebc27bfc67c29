"""What all cognate models share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.nodes import CPU_PAIRS_PER_SECOND, Nodes
from torchcog.cognates.data.pairs import WordPairs, training_pairs
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.datasets import read_data
from torchcog.core.catalogue import model_class, model_names
from torchcog.core.checkpoint import load_checkpoint, save_checkpoint
from torchcog.core.errors import UserError, check_choice
from torchcog.core.model import Model
from torchcog.dp import Pairs, SimilarPairs, Words, close_pairs

DOUBT = 0.15  # how far from the threshold a distance is still in doubt
N_SAMPLED_PAIRS = 50_000
DEFAULT_MODEL = "adaptive"


class CognateModel(Model, ABC):
    """Distances from 0 to 1 between words."""

    task = "cognates"
    reads_phones: ClassVar[bool] = False  # or else ASJP classes
    default_partitioner: ClassVar[Partitioner] = Partitioner()
    cpu_pairs_per_second: ClassVar[float] = CPU_PAIRS_PER_SECOND  # per thread, for choosing a device

    @abstractmethod
    def forward(self, a: Words, b: Words) -> Tensor:
        """The distance of each pair."""

    @abstractmethod
    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        """The pairs within a group that are at most this far apart, with their distances as scores."""

    def link_shares(self, nodes: Nodes, groups: Sequence[np.ndarray], max_distance: float) -> list[float]:
        """For the nodes of each of these groups, about what share of their pairs `close_pairs` yields."""
        if max_distance >= 1:
            return [1.0] * len(groups)
        shares = []
        for members in groups:
            sample = torch.from_numpy(np.random.default_rng(0).choice(members, (2, N_SAMPLED_PAIRS)))
            a, b = (nodes.words[side] for side in sample.to(nodes.words.device))
            shares.append(float((self(a, b) <= max_distance).float().mean()))
        return shares

    def nodes(self, wordlist: WordList, classification: str | None, codes: np.ndarray | None = None) -> Nodes:
        """The words to compare, within the families of `classification` if there is one."""
        return Nodes.of(wordlist, wordlist.groups(classification), self.reads_phones, codes)

    def chances(self, distances: np.ndarray, threshold: float) -> np.ndarray:
        """That two words are cognate: a half at the threshold, and 1 and 0 at `DOUBT` below and above it."""
        return (0.5 + (threshold - distances) / (2 * DOUBT)).clip(0, 1)

    def calibrated(self, confidences: np.ndarray) -> np.ndarray:
        return confidences

    def join(self, nodes: Nodes, labels: np.ndarray, threshold: float) -> np.ndarray:
        """The nodes' final labels, for a model that compares only parts of a group."""
        return labels

    def has_seen(self, wordlist: WordList) -> bool:
        """Whether it was fitted on this list's cognate sets, or on some of them."""
        return False

    @classmethod
    def partitioner(cls, method: str | None, threshold: float | None, seed: int) -> Partitioner:
        """The model's defaults stand in for None."""
        default = cls.default_partitioner
        return Partitioner(
            default.method if method is None else method,
            default.threshold if threshold is None else threshold,
            seed,
        )

    @staticmethod
    def examples(
        parts: Iterable[WordList | WordPairs], source: str, selection: Selection, device: str
    ) -> Any:
        """What `fit_together` takes of this data."""
        return training_pairs(parts, source, selection, device)

    @classmethod
    def fit_together(cls, models: Sequence[Self], examples: Any, device: str = "auto") -> None:
        """Fit several models in one batch, each to the result that it would reach alone."""

    def fit(self, data: WordPairs | WordList | str | Path, device: str = "auto") -> Self:
        """Learn from pairs or word lists. Only `Adaptive` uses their cognate sets."""
        if self.learns:
            parts = read_data(data).values() if isinstance(data, str | Path) else [data]
            source = str(data) if isinstance(data, str | Path) else data.source
            self.fit_together([self], self.examples(parts, source, Selection(), device), device)
        return self

    def check_trained(self) -> None:
        if any(weights.isnan().any() for weights in self.buffers()):
            raise UserError(f"the model is untrained; call fit(), or {type(self).__name__}.load() for ours")

    def save(self, path: str | Path) -> None:
        """Write a .safetensors file, or `model.safetensors` in a folder."""
        save_checkpoint(path, self.state_dict(), self.description() | {"alphabet": ALPHABET})

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        """Open what `save` wrote or, without a path, the weights that ship with torchcog."""
        if path is None and not cls.learns:
            return cls()
        if path is None and cls.name not in model_names():
            raise UserError(f"{cls.name}: has no shipped weights; train it, and give its checkpoint=")
        path = str(files("torchcog.data") / "weights" / f"{cls.name}.safetensors") if path is None else path
        tensors, description = load_checkpoint(path)
        model = cls.from_description(description, path)
        if description["alphabet"] != ALPHABET:
            raise UserError(f"{path}: holds a model that this torchcog does not know; upgrade to open it")
        model.load_state_dict(tensors)
        return model


class ListingModel(CognateModel):
    """A model whose kernel takes a list of pairs."""

    cpu_pairs_per_second = 15e6

    @abstractmethod
    def measure(self, words: Words) -> Callable[[Tensor], Tensor]:
        """A function from indices [pair, 2] into `words` to distances. Work per word is done here, once."""

    def forward(self, a: Words, b: Words) -> Tensor:
        pairs = Pairs.of(a, b)
        return self.measure(pairs.words)(pairs.indices)

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        return close_pairs(nodes.words, self.measure(nodes.words), nodes.groups, max_distance)


def load_model(name: str | None = None, checkpoint: str | Path | None = None) -> CognateModel:
    """The model in `checkpoint`, or else the named one with the weights that ship with torchcog."""
    if name is None and checkpoint is not None:
        return CognateModel.load(checkpoint)
    name = DEFAULT_MODEL if name is None else name
    check_choice("model", name, model_names(CognateModel.task))
    return model_class(name).load(checkpoint)
