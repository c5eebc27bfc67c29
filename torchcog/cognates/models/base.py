"""The base class of the models of cognates, and `load_model`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from inspect import getattr_static
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.data.pairs import WordPairs, training_pairs
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.sounds.asjp import ALPHABET
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.datasets import WordListSource, read_data
from torchcog.cognates.models.distances import DistanceFunction
from torchcog.core.catalogue import model_class, model_names
from torchcog.core.checkpoint import load_checkpoint, save_checkpoint
from torchcog.core.errors import UserError, check_choice
from torchcog.core.model import Model
from torchcog.data.registry import SHIPPED_WEIGHTS
from torchcog.dp import SimilarPairs, Words, close_pairs

UNCERTAIN_MARGIN = 0.15  # how far from the threshold a distance still leaves cognacy uncertain
N_SAMPLED_PAIRS = 50_000  # of a large group, to estimate how many of its pairs are close
DEFAULT_MODEL = "adaptive"


class CognateModel(Model, ABC):
    """A PyTorch module that gives two words a distance from 0 (surely cognate) to 1 (surely not).

    A model of your own needs only `forward`. It then works with `torchcog.cluster`, `save` and `load`.
    Annotated fields are its settings, which it takes as keywords and keeps in its file.

    A model that learns also implements `learn`, which `fit` calls. It makes its parameters and buffers in
    `__post_init__`. Everything that it learns must be in them, since `save` writes the `state_dict()`. While
    any of them holds a NaN, the model counts as untrained:

        class Length(torchcog.CognateModel):
            slack: float = 1.0

            def __post_init__(self):
                super().__post_init__()
                self.usual = torch.nn.Buffer(torch.tensor(torch.nan))

            def learn(self, a, b):
                self.usual.copy_((a.lengths - b.lengths).abs().float().mean())

            def forward(self, a, b):
                return ((a.lengths - b.lengths).abs() / (self.usual + self.slack)).clamp(max=1)

    The other methods have defaults. The built-in models override `distance_function` or `close_pairs` for
    speed, and `training_data` with `fit_together` to learn from whole lists.

    Attributes:
        learns: Whether the class implements `learn` or `fit_together`. It is set automatically.
        reads_phones: Whether `forward` takes words as phones, as from `encode_words(as_phones=True)`.
            Otherwise a sound is the place of its ASJP class in `torchcog.ALPHABET`.
        reads_doculects: Whether `close_pairs` needs each word's doculect and family in its `Nodes`.
        default_partitioner: The method and the threshold that `cluster` uses unless it is given others.
        cpu_pairs_per_second: About how many pairs one thread scores, by which `device="auto"` chooses.
    """

    task = "cognates"
    reads_phones: ClassVar[bool] = False
    reads_doculects: ClassVar[bool] = False
    default_partitioner: ClassVar[Partitioner] = Partitioner()
    cpu_pairs_per_second: ClassVar[float] = 15e6

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        methods = "learn", "fit_together"
        cls.learns = any(getattr_static(cls, name) is not vars(CognateModel)[name] for name in methods)

    @abstractmethod
    def forward(self, a: Words, b: Words) -> Tensor:
        """Give the distance of word `a[i]` from word `b[i]`, for each i.

        Clustering calls this on large batches, from several threads, in eval mode and without gradients.
        It passes each pair in one order only, and pairs each word with itself too.

        Args:
            a: The first word of each pair. `a.sounds` is a padded int16 tensor [pair, position], and
                `a.mask()` tells the sounds from the padding.
            b: The second word of each pair.

        Returns:
            [pair] Distances from 0 to 1.
        """

    def learn(self, a: Words, b: Words) -> None:
        """Set the model's parameters and buffers from probable cognates. Users call `fit` instead.

        Args:
            a: The first word of each pair, in ASJP classes, on the device of the model's weights.
            b: The second word of each pair.
        """

    # Training

    def fit(self, data: WordListSource | WordPairs, device: str = "auto") -> Self:
        """Train the model, if it is one that learns. Only `Adaptive` looks at the cognate sets of the data.

        Args:
            data: Word pairs, a word list, or anything else that `read_wordlist` or `read_pairs` takes,
                such as a path, a data frame or the name of public data.
            device: "cpu", "cuda", or "auto" to use a GPU where it saves time.

        Returns:
            The model itself.
        """
        if self.learns:
            parts = read_data(data).values()
            sources = " and ".join(part.source for part in parts)
            source = str(data) if isinstance(data, str | Path) else sources
            self.fit_together([self], self.training_data(parts, source, Selection(), device), device)
        return self

    @staticmethod
    def training_data(
        parts: Iterable[WordList | WordPairs], source: str, selection: Selection, device: str
    ) -> Any:
        """Turn data into what `fit_together` takes: by default, the `WordPairs` of its probable cognates.

        Args:
            parts: The word lists and files of pairs.
            source: Their name, for messages.
            selection: Which families and pairs to take.
            device: As for `fit`.

        Returns:
            An object of the model's choice, with the `source` and a `size` in words, such as "12 pairs".
        """
        return training_pairs(parts, source, selection, device)

    @classmethod
    def fit_together(cls, models: Sequence[Self], examples: Any, device: str = "auto") -> None:
        """Train several models on the same data, each to the result that it would reach alone.

        Args:
            models: Models of this class, which may differ in their settings.
            examples: What `training_data` returns, which for most models is `WordPairs`.
            device: As for `fit`.
        """
        a, b = (examples.words[side] for side in examples.indices.T)
        for model in models:
            model.train().learn(model._on_device_of_weights(a), model._on_device_of_weights(b))
            model.trained_on = describe_examples(examples)

    def check_trained(self) -> None:
        """Raise a `UserError` if a weight is still NaN."""
        if any(weights.isnan().any() for weights in self.state_dict().values()):
            shipped = f", or {type(self).__name__}.load() for ours" if self.name in model_names() else ""
            raise UserError(f"the model is untrained; call fit(){shipped}")

    def was_fitted_on(self, wordlist: WordList) -> bool:
        """Tell whether the model was fitted on this list's cognate sets, or on some of them."""
        return False

    # Model files

    def save(self, path: str | Path) -> None:
        """Write the settings and the weights.

        Args:
            path: A .safetensors file, or a folder, which gets the file `model.safetensors`.
        """
        save_checkpoint(path, self.state_dict(), self.description() | {"alphabet": ALPHABET})

    @classmethod
    def load(cls, path: str | Path | None = None) -> Self:
        """Open a model of this class or of a subclass.

        Args:
            path: What `save` was given. Without it, the weights are those that ship with torchcog.

        Returns:
            The model, on the CPU.
        """
        if path is None and not cls.learns:
            return cls()
        if path is None and cls.name not in model_names():
            raise UserError(f"{cls.name}: has no shipped weights; train it, and give its checkpoint=")
        path = SHIPPED_WEIGHTS / f"{cls.name}.safetensors" if path is None else path
        tensors, description = load_checkpoint(path)
        model = cls.from_description(description, path)
        if description["alphabet"] != ALPHABET:
            raise UserError(f"{path}: holds a model that this torchcog does not know; upgrade to open it")
        model.load_state_dict(tensors)
        return model

    # The steps of clustering, in the order in which `cluster` takes them

    @classmethod
    def make_partitioner(cls, method: str | None, threshold: float | None, seed: int) -> Partitioner:
        """Make a partitioner, with the model's default in place of a `method` or `threshold` that is None."""
        method = cls.default_partitioner.method if method is None else method
        threshold = cls.default_partitioner.threshold if threshold is None else threshold
        return Partitioner(method, threshold, seed)

    def make_nodes(
        self, wordlist: WordList, within: str | None, kept_sets: np.ndarray | None = None
    ) -> Nodes:
        """Gather the words to compare. A node stands for the words of a group that the model sees as equal.

        Args:
            wordlist: The list to cluster.
            within: A classification, if a group is a concept in one of its families rather than a concept.
            kept_sets: [word] The experts' set that each word must stay in, or -1.
        """
        families = None
        if self.reads_doculects:
            families = wordlist.family_names(within) if within else [""] * len(wordlist)
        return Nodes(wordlist, wordlist.groups(within), kept_sets, self.reads_phones, families)

    def link_shares(self, nodes: Nodes, groups: Sequence[np.ndarray], max_distance: float) -> list[float]:
        """Estimate the share of each group's pairs that `close_pairs` yields. Groups are arrays of nodes."""
        distances = self.distance_function(nodes.words)
        samples = (np.random.default_rng(0).choice(members, (2, N_SAMPLED_PAIRS)).T for members in groups)
        return [float((distances(torch.tensor(pairs)) <= max_distance).float().mean()) for pairs in samples]

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        """Yield the pairs within a group that are at most this far apart, with their distances as scores."""
        return close_pairs(nodes.words, self.distance_function(nodes.words), nodes.groups, max_distance)

    def distance_function(self, words: Words) -> DistanceFunction:
        """Return a function from indices [pair, 2] into `words` to the distances [pair] of those pairs.

        The default calls `forward`. A model overrides it to do its work on single words only once.
        """
        self.eval().check_trained()
        words = self._on_device_of_weights(words)

        @torch.no_grad()
        def distances(indices: Tensor) -> Tensor:
            a, b = (words[side] for side in indices.to(words.device).T)
            result = torch.as_tensor(self(a, b), dtype=torch.float32)
            if result.shape != (len(a),) or not ((result >= 0) & (result <= 1)).all():
                raise UserError(f"{self.name}: forward must return one distance from 0 to 1 for each pair")
            return result

        return distances

    def cognate_probabilities(self, distances: np.ndarray, threshold: float) -> np.ndarray:
        """Turn distances into probabilities of cognacy, which fall from 1 to 0 around the threshold."""
        return (0.5 + (threshold - distances) / (2 * UNCERTAIN_MARGIN)).clip(0, 1)

    def join_blocks(self, nodes: Nodes, labels: np.ndarray, threshold: float) -> np.ndarray:
        """Return the final `labels` [node]. A model that scores a group in blocks joins their sets here."""
        return labels

    def calibrated(self, confidences: np.ndarray) -> np.ndarray:
        """Correct the `confidences` [node] for any bias that the model measured in training."""
        return confidences

    def _on_device_of_weights(self, words: Words) -> Words:
        """Move the words to the model's weights. If it has none, they stay where they are."""
        return words.to(next(iter(self.state_dict().values()), words).device)


def untrained_buffer(*shape: int) -> Tensor:
    """Make a buffer of NaNs, by which `check_trained` knows that it has not been filled."""
    return torch.nn.Buffer(torch.full(shape, torch.nan))


def describe_examples(examples: Any) -> str:
    """Describe a result of `CognateModel.training_data`, for the model's `trained_on`."""
    return f"{examples.size} from {Path(examples.source).name}"


def load_model(name: str | None = None, checkpoint: str | Path | None = None) -> CognateModel:
    """Open a model of cognates that is ready to use.

    Args:
        name: A built-in model, such as "online_pmi". By default it is the checkpoint's, or else "adaptive".
        checkpoint: A file or folder that `save` or train.py wrote. Without it, the weights are those that
            ship with torchcog.

    Returns:
        The model, on the CPU.
    """
    if name is None and checkpoint is not None:
        return CognateModel.load(checkpoint)
    name = DEFAULT_MODEL if name is None else name
    check_choice("model", name, model_names(CognateModel.task))
    return model_class(name).load(checkpoint)
