"""Word clusters from raw text, by the names that `clusterer=` takes."""

import numpy as np
from scipy.sparse import eye_array

from torchcog.tagging.clusterers import anchor_hmm, brown, exchange, kmeans
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.word_clusters import WordClusters

CLUSTERERS = ("brown", "exchange", "anchor_hmm", "kmeans")
MAX_CLUSTERS = 4000  # memory grows with their square


def cluster_words(bigrams: Bigrams, clusterer: str, n_clusters: int, seed: int) -> WordClusters:
    if len(bigrams.words) <= n_clusters:
        clusters = np.arange(len(bigrams.words))
    elif clusterer == "anchor_hmm":
        membership, between = anchor_hmm.fit(bigrams, n_clusters, seed)
        return WordClusters(bigrams.words, bigrams.counts, membership, between)
    elif clusterer == "kmeans":
        clusters = kmeans.fit(bigrams, n_clusters, seed)
    else:
        clusters = {"brown": brown, "exchange": exchange}[clusterer].fit(bigrams, n_clusters)
    membership = eye_array(clusters.max() + 1, dtype=np.float32, format="csr")[clusters]
    return WordClusters(bigrams.words, bigrams.counts, membership, bigrams.between(clusters))
