"""k-means on fastText vectors (Bojanowski et al. 2017), which gensim trains on the text."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from torchcog.core.errors import UserError
from torchcog.core.threads import one_thread
from torchcog.tagging.bigrams import Bigrams

DIMENSIONS = 100
WINDOW = 2  # near words tell a word's grammar, far ones its topic
EPOCHS = 5
BUCKETS = 200_000  # for character n-grams; gensim's default takes 800 MB
MAX_SENTENCE = 10_000  # gensim drops what is beyond
MAX_STEPS = 30
WORDS_PER_BLOCK = 8192


def fit(bigrams: Bigrams, n_clusters: int, seed: int) -> np.ndarray:
    """The cluster of each word."""
    with one_thread():
        return cluster_vectors(
            word_vectors(bigrams, seed), torch.from_numpy(bigrams.counts), n_clusters
        ).numpy()


def cluster_vectors(vectors: Tensor, counts: Tensor, n_clusters: int) -> Tensor:
    """Lloyd's algorithm by cosine. The first vectors are the first centres; no number is left unused."""
    vectors = normalize(vectors)
    centres, clusters = vectors[:n_clusters], torch.empty(0)
    for _ in range(MAX_STEPS):
        nearest = torch.cat([(block @ centres.T).argmax(1) for block in vectors.split(WORDS_PER_BLOCK)])
        if nearest.equal(clusters):
            break
        clusters = nearest
        centres = normalize(torch.zeros_like(centres).index_add(0, clusters, vectors * counts[:, None]))
    return clusters.unique(return_inverse=True)[1]


def word_vectors(bigrams: Bigrams, seed: int) -> Tensor:
    try:
        from gensim.models import FastText
    except ImportError as error:
        raise UserError(
            'clusterer=kmeans: needs gensim; in a clone, run pip install ".[fasttext]"'
        ) from error

    sizes = {"vector_size": DIMENSIONS, "window": WINDOW, "epochs": EPOCHS, "bucket": BUCKETS}
    # One worker, since several would race and give another result each time.
    model = FastText(_Sentences(bigrams), sg=1, min_count=1, workers=1, seed=seed % 2**32, **sizes)
    return torch.from_numpy(model.wv[bigrams.words])


class _Sentences:
    """gensim goes over them once an epoch."""

    def __init__(self, bigrams: Bigrams) -> None:
        self.corpus, self.words = bigrams.corpus, np.array(bigrams.words, object)[bigrams.entries]

    def __iter__(self) -> Iterator[list[str]]:
        for start, stop in pairwise(self.corpus.starts.tolist()):
            for first in range(start, stop, MAX_SENTENCE):
                yield self.words[self.corpus.tokens[first : min(first + MAX_SENTENCE, stop)]].tolist()
