"""Word clusters from raw text, by the names that `clusterer=` takes."""

import numpy as np
from scipy.sparse import eye_array

from torchcog.tagging.clusterers.anchor_hmm import fit_anchor_hmm
from torchcog.tagging.clusterers.brown import brown_clusters
from torchcog.tagging.clusterers.exchange import exchange_clusters
from torchcog.tagging.clusterers.kmeans import kmeans_clusters
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.word_clusters import WordClusters

CLUSTERERS = ("brown", "exchange", "anchor_hmm", "kmeans")
MAX_CLUSTERS = 4000  # memory grows with their square


def cluster_words(bigrams: Bigrams, clusterer: str, n_clusters: int, seed: int) -> WordClusters:
    """Put the words of a text into at most `n_clusters` clusters, with the method named in `CLUSTERERS`.

    If there are no more words than that, each gets a cluster of its own.
    """
    if len(bigrams.words) <= n_clusters:
        clusters = np.arange(len(bigrams.words))
    elif clusterer == "anchor_hmm":
        return fit_anchor_hmm(bigrams, n_clusters, seed)
    elif clusterer == "kmeans":
        clusters = kmeans_clusters(bigrams, n_clusters, seed)
    else:
        clusters = {"brown": brown_clusters, "exchange": exchange_clusters}[clusterer](bigrams, n_clusters)
    membership = eye_array(clusters.max() + 1, dtype=np.float32, format="csr")[clusters]
    return WordClusters(bigrams.words, bigrams.counts, membership, bigrams.cluster_bigrams(clusters))
