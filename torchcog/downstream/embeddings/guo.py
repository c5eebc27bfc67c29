"""English vectors of words and clusters, projected through word alignments (Guo et al. 2015, 2016)."""

import numpy as np
from scipy.sparse import csr_array

from torchcog.downstream.embeddings.counted import counted_vectors
from torchcog.downstream.embeddings.parallel import Parallel
from torchcog.downstream.embeddings.vectors import Vectors, keyed_bigrams
from torchcog.downstream.embeddings.word_alignment import link_counts
from torchcog.tagging.clusterers import cluster_words
from torchcog.tagging.data.corpus import Corpus

N_CLUSTERS = 256


def english_vectors(text: Corpus, word_width: int, cluster_width: int) -> Vectors:
    """Each word's own vector, and then that of its Brown cluster."""
    bigrams = keyed_bigrams(text)
    found = cluster_words(bigrams, "brown", N_CLUSTERS, 0)
    of_clusters = found.membership @ counted_vectors(csr_array(found.between), cluster_width)
    return Vectors(bigrams.words, np.hstack([counted_vectors(bigrams.table, word_width), of_clusters]))


def projected(english: Vectors, word_width: int, parallel: Parallel) -> Vectors:
    """A word gets the mean vector of its translations, and the cluster that most of them are in."""
    links = link_counts(parallel.other, parallel.english)
    linked = np.argsort(-links.sum(1), kind="stable")[: np.count_nonzero(links.sum(1))]
    links, translations = links[linked], english.of(parallel.english.words).numpy()
    clusters, cluster_of = np.unique(translations[:, word_width:], axis=0, return_inverse=True)
    votes = links @ csr_array((np.ones(len(cluster_of)), (np.arange(len(cluster_of)), cluster_of)))
    of_words = links @ translations[:, :word_width] / links.sum(1)[:, None]
    of_clusters = clusters[votes.toarray().argmax(1)]
    return Vectors([parallel.other.words[word] for word in linked], np.hstack([of_words, of_clusters]))
