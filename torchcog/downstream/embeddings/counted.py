"""Vectors from what stands left and right of each word: the main components of its positive PMI."""

import numpy as np
import torch
from scipy.sparse import csr_array, hstack
from torch.nn.functional import normalize, pad

from torchcog.core.threads import one_thread

N_CONTEXTS = 500  # the commonest words, beside the sentence boundary


def counted_vectors(bigrams: csr_array, width: int) -> np.ndarray:
    """[symbol, feature] of length 1 or 0, from counts [symbol + 1, next symbol + 1], the commonest first."""
    n = bigrams.shape[0] - 1
    contexts = [*range(min(n, N_CONTEXTS)), n]
    counts = hstack([side[:n][:, contexts] for side in (bigrams, bigrams.T.tocsr())]).tocoo()
    context_shares = counts.sum(0) ** 0.75 / (counts.sum(0) ** 0.75).sum()  # as in word2vec
    pmi = np.log(counts.data / counts.sum(1)[counts.row] / context_shares[counts.col]).clip(0)
    lengths = np.sqrt(np.bincount(counts.row, pmi**2)).clip(1e-9)
    profiles = csr_array((pmi / lengths[counts.row], counts.coords), counts.shape)
    weighted = profiles * np.log1p(counts.sum(1))[:, None]  # or the many rare words would decide
    with one_thread():
        axes = torch.linalg.eigh(torch.from_numpy((weighted.T @ weighted).toarray()))[1][:, -width:]
        vectors = normalize(torch.from_numpy(profiles @ axes.numpy()))
    return pad(vectors, (0, width - vectors.shape[1])).float().numpy()
