"""Vectors from the left and right neighbours of each word: the principal components of its positive PMI."""

import numpy as np
import torch
from scipy.sparse import csr_array, hstack
from torch.nn.functional import normalize, pad

from torchcog.core.threads import one_thread

N_CONTEXTS = 500  # this many of the commonest words count as neighbours, and so does the sentence boundary


def ppmi_vectors(bigrams: csr_array, width: int) -> np.ndarray:
    """The vectors [word, feature] of words or clusters, with `width` features and a length of 1 or 0.

    `bigrams` [word + 1, next word + 1] has the counts, with the commonest word first and the boundary last.
    """
    n_words = bigrams.shape[0] - 1
    contexts = [*range(min(n_words, N_CONTEXTS)), n_words]
    counts = hstack([side[:n_words][:, contexts] for side in (bigrams, bigrams.T.tocsr())]).tocoo()
    context_shares = counts.sum(0) ** 0.75 / (counts.sum(0) ** 0.75).sum()  # as in word2vec
    ppmi = np.log(counts.data / counts.sum(1)[counts.row] / context_shares[counts.col]).clip(0)
    lengths = np.sqrt(np.bincount(counts.row, ppmi**2)).clip(1e-9)
    profiles = csr_array((ppmi / lengths[counts.row], counts.coords), counts.shape)  # [word, context]
    weighted = profiles * np.log1p(counts.sum(1))[:, None]  # or the many rare words would decide the axes
    with one_thread():
        axes = torch.linalg.eigh(torch.from_numpy((weighted.T @ weighted).toarray())).eigenvectors[:, -width:]
        vectors = normalize(torch.from_numpy(profiles @ axes.numpy()))
    return pad(vectors, (0, width - vectors.shape[1])).float().numpy()
