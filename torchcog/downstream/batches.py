"""Batches of sentences of one length, which need no padding and let the fastest LSTM kernels run.

A batch is a tensor [sentence, position] of indices among the tokens of a text. `starts` [sentence + 1] has
the index of each sentence's first token, and then the number of tokens.
"""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from torchcog.core.threads import one_thread, threaded_map

TOKENS_PER_PREDICTION = {"cpu": 2000, "cuda": 20_000}  # in a batch, by the type of device


def batches_of(starts: np.ndarray, n_tokens: int, random: np.random.Generator | None = None) -> list[Tensor]:
    """Batches of about `n_tokens` tokens that hold each sentence once. With `random`, they are shuffled."""
    lengths = np.diff(starts)
    order = np.arange(len(lengths)) if random is None else random.permutation(len(lengths))
    order = order[np.argsort(lengths[order], kind="stable")]
    batches = []
    for same_length in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        length = lengths[same_length[0]]
        n_batches = np.clip(round(len(same_length) * length / n_tokens), 1, len(same_length))
        for sentences in np.array_split(same_length, n_batches):
            batches.append(torch.from_numpy(starts[sentences, None] + np.arange(length)))
    return batches if random is None else [batches[index] for index in random.permutation(len(batches))]


def map_on(device: torch.device) -> Callable:
    """The `map` for batches on this device: they share the CPU's threads, but take turns on a GPU."""
    return threaded_map if device.type == "cpu" else map


def predict_batches(
    predict: Callable[[Tensor], Tensor], starts: np.ndarray, device: torch.device
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each batch of a text, and what `predict` returns for it on the device, without gradients."""

    def run(batch: Tensor) -> tuple[np.ndarray, np.ndarray]:
        with one_thread(), torch.no_grad():
            return batch.numpy(), predict(batch.to(device)).cpu().numpy()

    return map_on(device)(run, batches_of(starts, TOKENS_PER_PREDICTION[device.type]))
