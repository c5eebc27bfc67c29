"""Batches of sentences of one length, which need no padding and let the fastest LSTM kernels run."""

import numpy as np
import torch
from torch import Tensor


def batches_of(starts: np.ndarray, n_tokens: int, random: np.random.Generator | None = None) -> list[Tensor]:
    """Each holds about `n_tokens` places of tokens [sentence, position]. `random` shuffles them."""
    lengths = np.diff(starts)
    order = np.arange(len(lengths)) if random is None else random.permutation(len(lengths))
    order = order[np.argsort(lengths[order], kind="stable")]
    batches = []
    for alike in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        length = lengths[alike[0]]
        for sentences in np.array_split(alike, np.clip(round(len(alike) * length / n_tokens), 1, len(alike))):
            batches.append(torch.from_numpy(starts[sentences, None] + np.arange(length)))
    return batches if random is None else [batches[index] for index in random.permutation(len(batches))]
