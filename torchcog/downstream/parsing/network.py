"""The deep biaffine scorer of Dozat and Manning (2017). Heads are numbered as in CoNLL-U."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn
from torch.nn.functional import cross_entropy, leaky_relu, pad

from torchcog.downstream.layers import BiLSTM, dropout, token_dropout

IGNORED = -1


class Shape(NamedTuple):
    word_width: int
    cluster_width: int
    n_inputs: int
    n_hidden: int
    n_layers: int
    arc_width: int
    label_width: int
    dropout: float
    block_dropout: float  # of all that a word's vector, or its cluster's, says about a token


class Roles(NamedTuple):
    """[sentence, position, feature] The heads have the root first."""

    arc_dependents: Tensor
    label_dependents: Tensor
    arc_heads: Tensor
    label_heads: Tensor


class BiaffineNetwork(nn.Module):
    def __init__(self, shape: Shape, widths: Sequence[int], n_relations: int) -> None:
        """`widths` are those of the blocks of input: word, cluster and tag."""
        super().__init__()
        self.shape, self.widths, n_roles = shape, list(widths), shape.arc_width + shape.label_width
        self.embedding = nn.Linear(sum(widths), shape.n_inputs, bias=False)
        nn.init.normal_(self.embedding.weight, std=0.5)  # each block has a length of about 1
        self.lstm = BiLSTM(shape.n_inputs, shape.n_hidden, shape.n_layers, shape.dropout)
        self.roles = nn.Linear(2 * shape.n_hidden, 2 * n_roles)
        self.root = nn.Parameter(torch.randn(n_roles) / 10)
        self.arcs = nn.Linear(shape.arc_width, shape.arc_width)
        self.labels = nn.Linear((shape.label_width + 1) ** 2, n_relations, bias=False)

    def forward(self, inputs: Tensor, random: Generator | None = None) -> Roles:
        words, clusters, tags = inputs.split(self.widths, 2)
        blocks = [token_dropout(x, self.shape.block_dropout, random) for x in (words, clusters)]
        states = self.lstm(self.embedding(torch.cat([*blocks, tags], 2)), random)
        dependents, heads = dropout(leaky_relu(self.roles(states), 0.1), self.shape.dropout, random).chunk(
            2, 2
        )
        heads = torch.cat([self.root.expand(len(heads), 1, -1), heads], 1)
        widths = [self.shape.arc_width, self.shape.label_width]
        return Roles(*dependents.split(widths, 2), *heads.split(widths, 2))

    def arc_scores(self, roles: Roles) -> Tensor:
        """[sentence, dependent, head]"""
        return self.arcs(roles.arc_dependents) @ roles.arc_heads.mT

    def label_scores(self, roles: Roles, heads: Tensor) -> Tensor:
        """[sentence, dependent, relation] for these heads alone."""
        chosen = roles.label_heads.take_along_dim(heads.clamp(min=0)[..., None], 1)
        dependents, chosen = (pad(x, (0, 1), value=1) for x in (roles.label_dependents, chosen))
        return self.labels((dependents[..., None] * chosen[..., None, :]).flatten(2))

    def loss(self, roles: Roles, heads: Tensor, relations: Tensor) -> Tensor:
        pairs = (self.arc_scores(roles), heads), (self.label_scores(roles, heads), relations)
        arcs, labels = (
            cross_entropy(scores.flatten(0, 1), gold.flatten(), ignore_index=IGNORED, reduction="sum")
            for scores, gold in pairs
        )
        return arcs + labels
