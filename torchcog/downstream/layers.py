"""Layers that the name tagger and the parser share. They work on states [sentence, position, feature].

Dropout draws on the caller's generator `random`, so that threads do not disturb each other's draws. It is off
if that is None.
"""

import torch
from torch import Generator, Tensor, nn


def dropout(states: Tensor, rate: float, random: Generator | None) -> Tensor:
    """Zero random features, with one mask for all positions of a sentence (Gal and Ghahramani 2016)."""
    if random is None:
        return states
    is_kept = torch.rand((len(states), 1, states.shape[2]), generator=random, device=states.device) >= rate
    return states * (is_kept / (1 - rate))


def token_dropout(states: Tensor, rate: float, random: Generator | None) -> Tensor:
    """Zero all the features of random tokens, as if their words were unknown."""
    if random is None:
        return states
    return states * (torch.rand((*states.shape[:2], 1), generator=random, device=states.device) >= rate)


class BiLSTM(nn.Module):
    """Bidirectional LSTM layers, each followed by dropout. The output has `2 * n_hidden` features."""

    def __init__(self, n_inputs: int, n_hidden: int, n_layers: int, dropout_rate: float) -> None:
        super().__init__()
        self.dropout_rate = dropout_rate
        widths = [n_inputs] + [2 * n_hidden] * (n_layers - 1)
        layers = [nn.LSTM(width, n_hidden, batch_first=True, bidirectional=True) for width in widths]
        self.layers = nn.ModuleList(layers)

    def forward(self, states: Tensor, random: Generator | None) -> Tensor:
        for layer in self.layers:
            states = dropout(layer(states)[0], self.dropout_rate, random)
        return states
