"""The parser's network: the deep biaffine scorer of Dozat and Manning (2017).

Heads are numbered as in CoNLL-U: 0 is the root, and 1 the first word of the sentence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Generator, Tensor, nn
from torch.nn.functional import cross_entropy, leaky_relu, pad

from torchcog.downstream.embeddings.vectors import WordVectors
from torchcog.downstream.layers import BiLSTM, dropout, token_dropout
from torchcog.downstream.pos_tags import TokenTags, one_hot_tags
from torchcog.tagging.data.corpus import Corpus

IGNORED = -1  # in place of a head or a relation that is not to be learned


class ParserShape(NamedTuple):
    """The numbers of features in each part of the parser, and its rates of dropout."""

    word_width: int
    cluster_width: int
    n_inputs: int  # of the LSTM
    n_hidden: int  # of the LSTM, in each direction
    n_layers: int
    arc_width: int
    label_width: int
    dropout: float
    block_dropout: float  # of a token's whole word vector, and of its whole cluster vector


class ParserInputs:
    """What the network sees of several texts, one after another. Each text has its own vectors and tags."""

    def __init__(
        self, texts: list[Corpus], vectors: list[WordVectors], tags: list[TokenTags], device: torch.device
    ) -> None:
        tables = [table.look_up(text.words) for table, text in zip(vectors, texts, strict=True)]
        first_rows = np.cumsum([0, *map(len, tables[:-1])]).tolist()
        rows = [text.tokens + first_row for text, first_row in zip(texts, first_rows, strict=True)]
        self.table = torch.cat(tables).to(device)  # [word of any text, feature]
        self.rows = torch.from_numpy(np.concatenate(rows)).to(device)  # [token]
        self.tags = torch.from_numpy(np.concatenate([part.tags for part in tags])).to(device)
        self.confidences = torch.from_numpy(np.concatenate([part.confidences for part in tags])).to(device)

    def features(self, batch: Tensor) -> Tensor:
        """A batch's features [sentence, position, feature]: vectors, then the tag times its confidence."""
        weighted_tags = one_hot_tags(self.tags[batch]) * self.confidences[batch, None].float()
        return torch.cat([self.table[self.rows[batch]], weighted_tags], 2)


class TokenRoles(NamedTuple):
    """Each token's features as a dependent and as a head, for choosing arcs and for labelling them."""

    arc_dependents: Tensor  # [sentence, position, feature]
    label_dependents: Tensor
    arc_heads: Tensor  # [sentence, 1 + position, feature] with the root first
    label_heads: Tensor


class BiaffineNetwork(nn.Module):
    """Scores arcs and their relations. `input_widths` are the numbers of word, cluster and tag features."""

    def __init__(self, shape: ParserShape, input_widths: Sequence[int], n_relations: int) -> None:
        super().__init__()
        self.shape = shape
        self.input_widths = list(input_widths)
        role_width = shape.arc_width + shape.label_width
        self.embedding = nn.Linear(sum(input_widths), shape.n_inputs, bias=False)
        nn.init.normal_(self.embedding.weight, std=0.5)  # each of the three inputs has a length of about 1
        self.lstm = BiLSTM(shape.n_inputs, shape.n_hidden, shape.n_layers, shape.dropout)
        self.roles = nn.Linear(2 * shape.n_hidden, 2 * role_width)
        self.root = nn.Parameter(torch.randn(role_width) / 10)
        self.arcs = nn.Linear(shape.arc_width, shape.arc_width)
        self.labels = nn.Linear((shape.label_width + 1) ** 2, n_relations, bias=False)

    def forward(self, features: Tensor, random: Generator | None = None) -> TokenRoles:
        """Encode the tokens' `features` [sentence, position, feature]. `random` turns dropout on."""
        words, clusters, tags = features.to(self.root).split(self.input_widths, 2)
        words = token_dropout(words, self.shape.block_dropout, random)
        clusters = token_dropout(clusters, self.shape.block_dropout, random)
        states = self.lstm(self.embedding(torch.cat([words, clusters, tags], 2)), random)
        roles = dropout(leaky_relu(self.roles(states), 0.1), self.shape.dropout, random)
        dependents, heads = roles.chunk(2, 2)
        heads = torch.cat([self.root.expand(len(heads), 1, -1), heads], 1)
        widths = [self.shape.arc_width, self.shape.label_width]
        return TokenRoles(*dependents.split(widths, 2), *heads.split(widths, 2))

    def arc_scores(self, roles: TokenRoles) -> Tensor:
        """The logits [sentence, dependent, head] of each word's head."""
        return self.arcs(roles.arc_dependents) @ roles.arc_heads.mT

    def label_scores(self, roles: TokenRoles, heads: Tensor) -> Tensor:
        """The logits [sentence, dependent, relation] of the arcs from these `heads` [sentence, dependent]."""
        head_features = roles.label_heads.take_along_dim(heads.clamp(min=0)[..., None], 1)
        dependent_features = pad(roles.label_dependents, (0, 1), value=1)  # a constant gives the bias terms
        head_features = pad(head_features, (0, 1), value=1)
        return self.labels((dependent_features[..., None] * head_features[..., None, :]).flatten(2))

    def loss(self, roles: TokenRoles, heads: Tensor, relations: Tensor) -> Tensor:
        """The summed cross entropy of the gold `heads` and `relations`, both [sentence, dependent]."""
        arc_scores = self.arc_scores(roles)
        label_scores = self.label_scores(roles, heads)
        return _summed_cross_entropy(arc_scores, heads) + _summed_cross_entropy(label_scores, relations)


def _summed_cross_entropy(scores: Tensor, gold: Tensor) -> Tensor:
    return cross_entropy(scores.flatten(0, 1), gold.flatten(), ignore_index=IGNORED, reduction="sum")
