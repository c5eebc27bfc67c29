"""Layers that both networks use. Dropout draws on the caller's generator, and is off without one."""

import torch
from torch import Generator, Tensor, nn


def kept(like: Tensor, shape: tuple[int, ...], rate: float, random: Generator) -> Tensor:
    return torch.rand(shape, generator=random, device=like.device) >= rate


def dropout(states: Tensor, rate: float, random: Generator | None) -> Tensor:
    """Of [sentence, position, feature], with one mask for all positions (Gal and Ghahramani 2016)."""
    if random is None:
        return states
    return states * (kept(states, (len(states), 1, states.shape[2]), rate, random) / (1 - rate))


def token_dropout(states: Tensor, rate: float, random: Generator | None) -> Tensor:
    """Hides all that these features say of some tokens, as if their words were unknown."""
    return states if random is None else states * kept(states, (*states.shape[:2], 1), rate, random)


class BiLSTM(nn.Module):
    def __init__(self, n_inputs: int, n_hidden: int, n_layers: int, rate: float) -> None:
        super().__init__()
        widths, self.rate = [n_inputs] + [2 * n_hidden] * (n_layers - 1), rate
        self.layers = nn.ModuleList(
            nn.LSTM(x, n_hidden, batch_first=True, bidirectional=True) for x in widths
        )

    def forward(self, states: Tensor, random: Generator | None) -> Tensor:
        for layer in self.layers:
            states = dropout(layer(states)[0], self.rate, random)
        return states
