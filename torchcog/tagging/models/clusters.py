"""Word clusters as a model. The taggers are built on it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from torchcog.core.device import check_device
from torchcog.core.outputs import text_output
from torchcog.core.progress import log
from torchcog.core.settings import seed_setting, setting
from torchcog.core.state import DataSizedModel, json_from_tensor, json_to_tensor
from torchcog.tagging.clusterers import CLUSTERERS, MAX_CLUSTERS, cluster_words
from torchcog.tagging.clusterers.brown import bit_strings
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.word_clusters import WordClusters
from torchcog.tagging.io.datasets import TextSource, read_corpus
from torchcog.tagging.metrics import mutual_information, purity


class Clusters(DataSizedModel):
    """Clusters of the words that occur in similar contexts, learned from untagged text.

    Its settings are given as keywords. Its buffers depend on the text, so they exist only once it is fitted
    or loaded. Wherever a method takes a text, that is a `Corpus`, a path, or sentences as lists of words.

    Attributes:
        words: The vocabulary, as JSON in a tensor of bytes. `word_clusters.words` is the list.
        word_counts: [word] The tokens of each word in the text that it learned from.
        letters: The characters that were named as letters of that text. It reads new text with them.
    """

    name = "clusters"
    task = "tagging"

    clusterer: str = setting("brown", "The method that finds word clusters", choices=CLUSTERERS)
    clusters: int = setting(500, "The number of word clusters", low=2, high=MAX_CLUSTERS)
    rare: int = setting(
        0, "Numbers, symbols and the like that occur at most this often count as one word of each kind"
    )
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        self.letters: str | None = None
        self._vocabulary: list[str] = []  # `words`, decoded

    def fit(self, text: TextSource, lang: str | None = None, device: str = "auto") -> Self:
        """Learn from the words of a text.

        Args:
            text: The text. Any tags that it has are not used.
            lang: The code of its language. No tags of that language are then learned from.
            device: Where heavy work is done: "auto", "cpu" or "cuda".

        Returns:
            The model itself.
        """
        check_device(device)
        corpus = read_corpus(text)
        self.trained_on = ""
        self.letters = corpus.letters
        self.learn(corpus, lang, device)
        self.trained_on = f"{len(corpus.tokens):,} tokens of {corpus.source}"
        return self.to(self._device_marker.device)

    def check_can_learn(self, corpus: Corpus, lang: str | None) -> None:
        """Raise any `UserError` that `fit` would raise for this text and language, without its work."""

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        """The part of `fit` that a subclass extends, with the same arguments. Here it clusters the words."""
        clusters = cluster_words(Bigrams.of(corpus, self.rare), self.clusterer, self.clusters, self.seed)
        self._keep_clusters(clusters)
        sizes = f"{len(clusters):,} clusters of {len(clusters.words):,} words"
        log.info(f"{self.clusterer}: {sizes}, MI {mutual_information(clusters.cluster_bigrams):.4f} bits")

    def _keep_clusters(self, clusters: WordClusters) -> None:
        """Put the vocabulary and its clusters into buffers."""
        self._vocabulary = clusters.words
        self.words = nn.Buffer(json_to_tensor(clusters.words))
        self.word_counts = nn.Buffer(torch.tensor(clusters.counts))
        register_membership(self, clusters)

    @property
    def word_clusters(self) -> WordClusters:
        """The vocabulary and its clusters, read from the buffers anew on each access."""
        return self._clusters_in(self)

    def _clusters_in(self, module: nn.Module) -> WordClusters:
        """The vocabulary, in the clusters that `register_membership` gave to `module`, on any device."""
        if not self._vocabulary:  # `learn` may use the clusters before the model counts as trained
            self.check_trained()
        rows, columns = module.get_buffer("member_places").cpu().numpy()
        weights = module.get_buffer("member_weights").cpu().float().numpy()
        bigrams = module.get_buffer("cluster_bigrams").cpu()
        if bigrams.is_floating_point():
            bigrams = bigrams.nan_to_num().double()  # in half precision, large counts have become infinite
        words = self._vocabulary
        starts = rows.searchsorted(np.arange(len(words) + 1, dtype=rows.dtype)).astype(columns.dtype)
        membership = csr_array((weights, columns, starts), (len(words), len(bigrams) - 1))
        return WordClusters(words, self.word_counts.cpu().numpy(), membership, bigrams.numpy())

    def forward(self, text: TextSource) -> Tensor:
        """The cluster [token] of each token of a text, on the device of the model."""
        clusters = self.assign(read_corpus(text, letters=self.letters))
        return torch.from_numpy(clusters).to(self.words.device).long()

    def assign(self, corpus: Corpus) -> np.ndarray:
        """The cluster [token] of each token of a corpus. That of an unknown word is guessed."""
        return self.word_clusters.assign(corpus)

    def score(self, text: TextSource) -> dict[str, float]:
        """Score the clusters of a text's tokens against the tags that came with it.

        Returns:
            `many_to_one`, the accuracy if each cluster stood for its commonest gold tag, and `one_to_one`,
            the same if no two clusters could stand for one tag. Both run from 0 to 1.
        """
        corpus = read_corpus(text, letters=self.letters)
        return purity(corpus.gold(), self.assign(corpus))

    def write_clusters(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write the clusters in the `paths` format of wcluster.

        Each line has Brown's bit string or else a cluster's number, a word, and its count.

        Args:
            path: The file to write.
            overwrite: Whether to replace a file that torchcog did not write, or that was edited since.
        """
        clusters = self.word_clusters
        labels: Sequence[str | int] = range(len(clusters))
        if self.clusterer == "brown":
            labels = bit_strings(clusters.cluster_bigrams)
        word_labels = [labels[cluster] for cluster in clusters.likeliest()]
        rows = sorted(zip(word_labels, clusters.words, clusters.counts, strict=True), key=lambda row: row[0])
        with text_output(Path(path).expanduser(), overwrite=overwrite) as file:
            file.writelines(f"{label}\t{word}\t{count}\n" for label, word, count in rows)

    def metadata(self) -> dict[str, Any]:
        return {"letters": self.letters}

    def rebuild(self, metadata: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self.letters = metadata.get("letters")
        self._vocabulary = json_from_tensor(tensors["words"])


def register_membership(module: nn.Module, clusters: WordClusters) -> nn.Module:
    """Put all of `clusters` but the vocabulary into buffers of `module`, and return that.

    member_places    [2, entry] the word and the cluster of each entry of P(cluster | word), in order of words
    member_weights   [entry] its probability
    cluster_bigrams  [cluster + 1, next cluster + 1] bigram counts, with the sentence boundary last
    """
    entries = clusters.membership.tocoo()
    module.register_buffer("member_places", torch.from_numpy(np.array(entries.coords, np.int32)))
    module.register_buffer("member_weights", torch.tensor(entries.data))
    module.register_buffer("cluster_bigrams", torch.tensor(clusters.cluster_bigrams))
    return module
