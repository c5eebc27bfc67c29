import numpy as np
import torch

from torchcog.downstream.batches import batches_of
from torchcog.downstream.training import StepSchedule, train_network


def test_batches_hold_each_sentence_once():
    random = np.random.default_rng(0)
    starts = np.cumsum([0, *random.integers(1, 9, 300), 500])
    batches = batches_of(starts, 40, random)
    sentences = sorted(row for batch in batches for row in batch.tolist())
    assert sentences == [x.tolist() for x in np.split(np.arange(starts[-1]), starts[1:-1])]
    assert all(batch.numel() < 70 or len(batch) == 1 for batch in batches)


def test_the_best_checked_weights_are_kept():
    network, seen = torch.nn.Linear(1, 1, bias=False), []

    def score():
        seen.append(network.weight.item())
        return -abs(len(seen) - 4)

    train_network(
        network, lambda batch, _: network.weight.sum(), np.arange(5), StepSchedule(20, 2, 2, 0.1), 0, score
    )
    assert seen == sorted(set(seen), reverse=True)
    assert network.weight.item() == seen[3]
