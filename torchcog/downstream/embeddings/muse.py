"""fastText vectors of a language's words and Brown clusters, rotated onto those of English."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from torchcog.core.threads import one_thread
from torchcog.downstream.embeddings.guo import N_CLUSTERS
from torchcog.downstream.embeddings.rotation import N_COMMON, find_rotation
from torchcog.downstream.embeddings.vectors import Vectors, keyed_bigrams
from torchcog.tagging.clusterers import cluster_words
from torchcog.tagging.clusterers.fasttext import fasttext_vectors
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.corpus import Corpus


class Monolingual(NamedTuple):
    words: list[str]
    of_words: Tensor
    clusters: np.ndarray  # [word] its row in the next
    of_clusters: Tensor

    @classmethod
    def of(cls, text: Corpus, word_width: int, cluster_width: int) -> Self:
        words = keyed_bigrams(text)
        cluster_of = cluster_words(words, "brown", N_CLUSTERS, 0).membership.indices
        ids = Bigrams.of(replace(text, words=list(map(str, cluster_of[words.entries]))))
        rows = np.argsort(list(map(int, ids.words)))[cluster_of]
        of_words, of_ids = (
            fasttext_vectors(words, word_width),
            fasttext_vectors(ids, cluster_width, letters=False),
        )
        return cls(words.words, _centred(of_words), rows, _centred(of_ids))

    def rotated_onto(self, other: Self) -> Vectors:
        words, clusters = self.of_words, self.of_clusters
        if other is not self:
            with one_thread():
                words = words @ find_rotation(words, other.of_words)
                clusters = clusters @ find_rotation(clusters, other.of_clusters)
        return Vectors(self.words, torch.cat([words, clusters[self.clusters]], 1).numpy())


def _centred(vectors: Tensor) -> Tensor:
    with one_thread():
        return normalize(normalize(vectors) - normalize(vectors[:N_COMMON]).mean(0))
