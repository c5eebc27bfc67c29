"""`embeddings=muse`: fastText vectors of a language's words and Brown clusters, rotated onto English ones."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from torchcog.core.threads import one_thread
from torchcog.downstream.corpus_cache import once_per_corpus
from torchcog.downstream.embeddings.guo import N_CLUSTERS
from torchcog.downstream.embeddings.rotation import N_COMMON, find_rotation
from torchcog.downstream.embeddings.vectors import WordVectors, keyed_bigrams
from torchcog.tagging.clusterers import cluster_words
from torchcog.tagging.clusterers.fasttext import fasttext_vectors
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.corpus import Corpus


class MonolingualVectors(NamedTuple):
    """The vectors of one language, in a space that no other language shares yet."""

    words: list[str]  # the commonest first
    word_vectors: Tensor  # [word, feature]
    cluster_rows: np.ndarray  # [word] its cluster's row in `cluster_vectors`
    cluster_vectors: Tensor  # [cluster, feature]

    def rotated_onto(self, target: Self) -> WordVectors:
        """Each word's vector followed by its cluster's, in the space of `target`."""
        word_vectors = self.word_vectors
        cluster_vectors = self.cluster_vectors
        if target is not self:
            with one_thread():
                word_vectors = word_vectors @ find_rotation(word_vectors, target.word_vectors)
                cluster_vectors = cluster_vectors @ find_rotation(cluster_vectors, target.cluster_vectors)
        table = torch.cat([word_vectors, cluster_vectors[self.cluster_rows]], 1)
        return WordVectors(self.words, table.numpy())


@once_per_corpus
def monolingual_vectors(text: Corpus, word_width: int, cluster_width: int) -> MonolingualVectors:
    """Train fastText on the text, and again with each word replaced by the number of its cluster."""
    bigrams = keyed_bigrams(text)
    cluster_of = cluster_words(bigrams, "brown", N_CLUSTERS, 0).membership.indices
    cluster_bigrams = Bigrams.of(replace(text, words=list(map(str, cluster_of[bigrams.word_indices]))))
    cluster_rows = np.argsort(list(map(int, cluster_bigrams.words)))[cluster_of]
    word_vectors = _centred(fasttext_vectors(bigrams, word_width))
    cluster_vectors = _centred(fasttext_vectors(cluster_bigrams, cluster_width, letters=False))
    return MonolingualVectors(bigrams.words, word_vectors, cluster_rows, cluster_vectors)


def _centred(vectors: Tensor) -> Tensor:
    """The vectors [item, feature] at length 1, less the mean of the common items, and at length 1 again."""
    with one_thread():
        return normalize(normalize(vectors) - normalize(vectors[:N_COMMON]).mean(0))
