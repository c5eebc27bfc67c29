"""k-means on fastText vectors."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from torchcog.core.threads import one_thread
from torchcog.tagging.clusterers.fasttext import check_fasttext, fasttext_vectors
from torchcog.tagging.data.bigrams import Bigrams

DIMENSIONS = 100
MAX_STEPS = 30
WORDS_PER_BLOCK = 8192


def kmeans_clusters(bigrams: Bigrams, n_clusters: int, seed: int) -> np.ndarray:
    """The cluster [word] of each word."""
    check_fasttext("clusterer=kmeans")
    vectors = fasttext_vectors(bigrams, DIMENSIONS, seed)
    with one_thread():
        return cluster_vectors(vectors, torch.from_numpy(bigrams.counts), n_clusters).numpy()


def cluster_vectors(vectors: Tensor, counts: Tensor, n_clusters: int) -> Tensor:
    """The cluster [word] of each of `vectors` [word, feature], by Lloyd's algorithm with cosine similarity.

    The centres start at the first vectors, and are means weighted by `counts` [word]. Clusters that end empty
    get no number.
    """
    vectors = normalize(vectors)
    centres = vectors[:n_clusters]
    clusters = torch.empty(0)
    for _ in range(MAX_STEPS):
        nearest = torch.cat([(block @ centres.T).argmax(1) for block in vectors.split(WORDS_PER_BLOCK)])
        if nearest.equal(clusters):
            break
        clusters = nearest
        centres = normalize(torch.zeros_like(centres).index_add(0, clusters, vectors * counts[:, None]))
    return clusters.unique(return_inverse=True)[1]
