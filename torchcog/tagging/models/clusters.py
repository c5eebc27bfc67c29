"""Word clusters as a model. The taggers are built on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.core.checkpoint import load_checkpoint, save_checkpoint
from torchcog.core.device import check_device
from torchcog.core.errors import UserError, check_choice, check_integer, check_seed
from torchcog.core.model import Model
from torchcog.core.outputs import text_output
from torchcog.core.progress import log
from torchcog.tagging.bigrams import Bigrams
from torchcog.tagging.clusterers import CLUSTERERS, MAX_CLUSTERS, cluster_words
from torchcog.tagging.clusterers.brown import bit_strings
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import Text, as_corpus
from torchcog.tagging.metrics import mutual_information, purity
from torchcog.tagging.word_clusters import WordClusters

MODELS: dict[str, type["Clusters"]] = {}
State = tuple[dict[str, Tensor], dict[str, Any]]  # tensors, and facts that go into JSON


@dataclass(eq=False, repr=False, kw_only=True)
class Clusters(Model):
    """The sizes of its weights depend on the text, so they exist only once it is fitted or loaded."""

    name = "clusters"

    clusterer: str = "brown"
    clusters: int = 500
    rare: int = 0
    seed: int = 0

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            MODELS[cls.name] = cls

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("clusterer", self.clusterer, CLUSTERERS)
        check_integer("clusters", self.clusters, 2, MAX_CLUSTERS)
        check_integer("rare", self.rare, 0)
        check_seed(self.seed)
        self.letters: str | None = None  # of the text that it learned from, with which it reads new text

    def fit(self, text: Text, lang: str | None = None, device: str = "auto") -> Self:
        """Learn from the words of a text. `lang` is its language, of which no tags are then used."""
        check_device(device)
        corpus, self.trained_on = as_corpus(text), ""
        self.letters = corpus.letters
        self.learn(corpus, lang, device)
        self.trained_on = f"{len(corpus.tokens):,} tokens of {corpus.source}"
        return self

    def check_can_learn(self, corpus: Corpus, lang: str | None) -> None:
        """Raise what `fit` would, without its work."""

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        found = cluster_words(Bigrams.of(corpus, self.rare), self.clusterer, self.clusters, self.seed)
        self.word_clusters = found
        bits = mutual_information(found.between)
        log.info(
            f"{self.clusterer}: {len(found):,} clusters of {len(found.words):,} words, MI {bits:.4f} bits"
        )

    def forward(self, text: Text) -> Tensor:
        """[token]: its cluster."""
        return torch.from_numpy(self.assign(as_corpus(text, self.letters))).long()

    def assign(self, corpus: Corpus) -> np.ndarray:
        self.check_trained()
        return self.word_clusters.assign(corpus)

    def score(self, text: Text) -> dict[str, float]:
        """Against the tags that came with the text."""
        corpus = as_corpus(text, self.letters)
        return purity(corpus.gold(), self.assign(corpus))

    def write_clusters(self, path: str | Path, *, overwrite: bool = False) -> None:
        """wcluster's `paths` format: Brown's bit string or else a number, the word, and its count."""
        self.check_trained()
        found = self.word_clusters
        labels: Sequence[Any] = bit_strings(found.between) if self.clusterer == "brown" else range(len(found))
        own_labels = map(labels.__getitem__, found.likeliest())
        rows = sorted(zip(own_labels, found.words, found.counts, strict=True), key=lambda row: row[0])
        with text_output(Path(path).expanduser(), overwrite=overwrite) as file:
            file.writelines(f"{label}\t{word}\t{count}\n" for label, word, count in rows)

    def state(self) -> State:
        return self.word_clusters.to_tensors(), {}

    def restore(self, tensors: dict[str, Tensor], facts: dict[str, Any]) -> None:
        self.word_clusters = WordClusters.from_tensors(tensors)

    def take_weights(self, other: Self) -> None:
        self.letters = other.letters
        if other.trained_on:
            self.restore(*other.state())

    def save(self, path: str | Path) -> None:
        """Write a .safetensors file, or `model.safetensors` in a folder."""
        save_checkpoint(path, *self.stored())

    def stored(self) -> State:
        self.check_trained()
        tensors, facts = self.state()
        about = {
            "task": "tagging",
            "model": self.name,
            "settings": self.settings,
            "trained_on": self.trained_on,
            "letters": self.letters,
        }
        return tensors, facts | about

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.from_stored(*load_checkpoint(path), path)

    @classmethod
    def from_stored(cls, tensors: dict[str, Tensor], facts: dict[str, Any], path: str | Path) -> Self:
        if facts.get("task") != "tagging":
            raise UserError(
                f"{path}: holds no tagger; give a run of train.py with model=cipher_avg or the like"
            )
        if (stored := MODELS.get(facts["model"])) is None:
            raise UserError(f"{path}: holds a model that this torchcog does not know; upgrade to open it")
        if not issubclass(stored, cls):
            raise UserError(f"{path}: holds the model {stored.name}, not {cls.name}; name that one or none")
        model = stored(**facts["settings"])
        model.restore(tensors, facts)
        model.trained_on = facts["trained_on"]
        model.letters = facts.get("letters")
        return model


MODELS[Clusters.name] = Clusters
