"""Word clusters as a model. The taggers are built on it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.core.checkpoint import load_checkpoint, save_checkpoint
from torchcog.core.device import check_device
from torchcog.core.model import Model
from torchcog.core.outputs import text_output
from torchcog.core.progress import log
from torchcog.core.settings import seed_setting, setting
from torchcog.tagging.clusterers import CLUSTERERS, MAX_CLUSTERS, cluster_words
from torchcog.tagging.clusterers.brown import bit_strings
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.word_clusters import WordClusters
from torchcog.tagging.io.datasets import Text, as_corpus
from torchcog.tagging.metrics import mutual_information, purity

State = tuple[dict[str, Tensor], dict[str, Any]]  # tensors, and facts that go into JSON


class Clusters(Model):
    """The sizes of its weights depend on the text, so they exist only once it is fitted or loaded."""

    name = "clusters"
    task = "tagging"

    clusterer: str = setting("brown", "The method that finds word clusters", choices=CLUSTERERS)
    clusters: int = setting(500, "The number of word clusters", low=2, high=MAX_CLUSTERS)
    rare: int = setting(
        0, "Words seen this often or less are merged by shape, unless they consist of letters"
    )
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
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
        return tensors, facts | self.description() | {"task": self.task, "letters": self.letters}

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.from_stored(*load_checkpoint(path), path)

    @classmethod
    def from_stored(cls, tensors: dict[str, Tensor], facts: dict[str, Any], path: str | Path) -> Self:
        model = cls.from_description(facts, path)
        model.restore(tensors, facts)
        model.letters = facts.get("letters")
        return model
