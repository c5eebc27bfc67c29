"""Calibrating the confidences of `adaptive` on its training lists.

A word's raw confidence is its expected B-cubed F. That is too low, because it takes the word's many unlikely
links to be independent.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from torchcog.cognates.clustering.confidence import confidences
from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.models.adaptive.network import CognacyNetwork
from torchcog.cognates.models.adaptive.samples import ListSample

N_BINS = 10  # of raw confidence, in which the true F is measured
CONFIDENCE_GRID = np.linspace(0, 1, 101)  # the raw confidences for which a model keeps the calibrated ones


@torch.no_grad()
def fit_calibration(
    network: CognacyNetwork, samples: Sequence[ListSample], partitioner: Partitioner
) -> Tensor:
    """Cluster the samples, and return the mean true F of the words at each point of `CONFIDENCE_GRID`."""
    from scipy.optimize import isotonic_regression  # slow to import

    sums = np.zeros((3, N_BINS))  # of the words' weights, and of their weighted expected and true F
    for block, features, training_pairs in samples:
        words = np.arange(len(block.words))
        distances = network(features).neg().sigmoid().numpy()
        graphs = Graphs.of(block.links(distances, words), np.ones_like(words))
        labels = partitioner(graphs)
        are_cognate = block.words.codes[graphs.rows] == block.words.codes[graphs.columns]
        expected_f = confidences(graphs, labels, 1 - graphs.distances)
        true_f = confidences(graphs, labels, are_cognate.astype(np.float32))
        bins = (expected_f * N_BINS).astype(int).clip(max=N_BINS - 1)
        word_weight = float(training_pairs.weights[0]) / len(words)
        sums += [word_weight * np.bincount(bins, values, N_BINS) for values in (None, expected_f, true_f)]
    weights, expected_sums, true_sums = sums[:, sums[0] > 0]
    raw = (expected_sums / weights).clip(max=0.999)
    calibrated = isotonic_regression(true_sums / weights, weights=weights).x
    return torch.from_numpy(np.interp(CONFIDENCE_GRID, [*raw, 1], [*calibrated, 1]))
