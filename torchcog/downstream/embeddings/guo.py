"""`embeddings=guo`: English vectors, projected through word alignments (Guo et al. 2015, 2016).

A word's row has `word_width` features for the word itself, and then those for its Brown cluster.
"""

import numpy as np
from scipy.sparse import csr_array

from torchcog.downstream.corpus_cache import once_per_corpus
from torchcog.downstream.embeddings.ppmi import ppmi_vectors
from torchcog.downstream.embeddings.vectors import WordVectors, keyed_bigrams
from torchcog.downstream.embeddings.word_alignment import link_counts
from torchcog.tagging.clusterers import cluster_words
from torchcog.tagging.data.corpus import Corpus

N_CLUSTERS = 256


@once_per_corpus
def english_vectors(text: Corpus, word_width: int, cluster_width: int) -> WordVectors:
    """The vectors of a text's words and of their clusters, each learned from its neighbours."""
    bigrams = keyed_bigrams(text)
    clusters = cluster_words(bigrams, "brown", N_CLUSTERS, 0)
    cluster_vectors = clusters.membership @ ppmi_vectors(csr_array(clusters.cluster_bigrams), cluster_width)
    return WordVectors(bigrams.words, np.hstack([ppmi_vectors(bigrams.table, word_width), cluster_vectors]))


def projected_vectors(english: WordVectors, word_width: int, parallel: list[Corpus]) -> WordVectors:
    """The vectors of the other language's words that are aligned with English ones, the most linked first.

    A word gets the mean vector of its translations, and the vector of the cluster that most of them are in.
    `parallel` is an English text and its translation, as from `read_parallel`.
    """
    english_text, other_text = parallel
    links = link_counts(other_text, english_text)
    linked_words = np.argsort(-links.sum(1), kind="stable")[: np.count_nonzero(links.sum(1))]
    links = links[linked_words]
    translations = english.look_up(english_text.words).numpy()
    word_vectors = links @ translations[:, :word_width] / links.sum(1)[:, None]
    cluster_vectors, cluster_of = np.unique(translations[:, word_width:], axis=0, return_inverse=True)
    votes = links @ csr_array((np.ones(len(cluster_of)), (np.arange(len(cluster_of)), cluster_of)))
    table = np.hstack([word_vectors, cluster_vectors[votes.toarray().argmax(1)]])
    return WordVectors([other_text.words[word] for word in linked_words], table)
