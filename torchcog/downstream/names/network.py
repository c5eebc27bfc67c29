"""The BiLSTM with a character CNN of Chiu and Nichols (2016), and its chain of labels."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn
from torch.nn.functional import one_hot

from torchcog.downstream.layers import BiLSTM, dropout, token_dropout
from torchcog.downstream.model import one_hot_tags
from torchcog.downstream.names.labels import may_follow
from torchcog.downstream.names.spelling import N_CASES, N_LETTER_KINDS, Spellings
from torchcog.dp import HMM, Sequences, hmm
from torchcog.tagging.data.tags import TAGS

WORD_WIDTH, LETTER_WIDTH, N_FILTERS, WINDOW = 50, 25, 53, 3
INPUT_DROPOUT, WORD_DROPOUT = 0.2, 0.3
IMPOSSIBLE = -1e4


class Shape(NamedTuple):
    n_hidden: int
    dropout: float


class Words(NamedTuple):
    """The distinct words of a text."""

    spellings: Spellings
    known: Tensor  # [word] its row among the learned vectors, or 0
    vectors: Tensor  # [word, feature] from unlabelled text


class NameNetwork(nn.Module):
    forbidden: Tensor

    def __init__(self, shape: Shape, n_letters: int, n_known: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.letters = nn.Embedding(n_letters, LETTER_WIDTH, padding_idx=0)
        self.filters = nn.Conv1d(LETTER_WIDTH + N_LETTER_KINDS, N_FILTERS, WINDOW, padding="same")
        self.known = nn.Embedding.from_pretrained(torch.zeros(n_known + 1, WORD_WIDTH), False, padding_idx=0)
        self.lstm = BiLSTM(WORD_WIDTH + N_FILTERS + N_CASES + len(TAGS), shape.n_hidden, 1, shape.dropout)
        self.output = nn.Linear(2 * shape.n_hidden, len(labels))
        self.moves = nn.Parameter(torch.zeros(len(labels) + 1, len(labels) + 1))  # the boundary is last
        self.register_buffer("forbidden", torch.from_numpy(~may_follow(labels)), persistent=False)

    def forward(self, words: Words, tokens: Tensor, tags: Tensor, random: Generator | None = None) -> Tensor:
        """[sentence, position, label] from each token's word and its tag."""
        distinct, places = tokens.unique(return_inverse=True)
        spelled = nn.functional.embedding(places, self._spelled(words.spellings, distinct))
        meaning = words.vectors[tokens] + token_dropout(self.known(words.known[tokens]), WORD_DROPOUT, random)
        cases = one_hot(words.spellings.cases[tokens], N_CASES)
        inputs = torch.cat([meaning, spelled, cases, one_hot_tags(tags)], 2)
        return self.output(self.lstm(dropout(inputs, INPUT_DROPOUT, random), random))

    def _spelled(self, spellings: Spellings, words: Tensor) -> Tensor:
        letters, kinds = spellings.letters[words], spellings.kinds[words].long()
        inputs = torch.cat([self.letters(letters), one_hot(kinds, N_LETTER_KINDS + 1)[..., 1:]], 2)
        return (self.filters(inputs.mT) + IMPOSSIBLE * (letters == 0)[:, None]).max(2)[0].tanh()

    def loss(self, scores: Tensor, labels: Tensor) -> Tensor:
        """The negative log likelihood of the sentences' labels [sentence, position]."""
        moves = self.moves.masked_fill(self.forbidden, IMPOSSIBLE)
        first, *later = scores.unbind(1)
        totals, inner = moves[-1, :-1] + first, moves[:-1, :-1]
        for own in later:
            totals = (totals[:, :, None] + inner).logsumexp(1) + own
        path = one_hot(nn.functional.pad(labels, (1, 1), value=len(inner)), len(moves)).float()
        gold = (path[:, 1:-1, :-1] * scores).sum() + ((path[:, :-1] @ moves) * path[:, 1:]).sum()
        return (totals + moves[:-1, -1]).logsumexp(1).sum() - gold

    def decode(self, scores: Tensor) -> Tensor:
        """[sentence, position] The best labels, which always form whole names."""
        moves, length = self.moves.exp().masked_fill(self.forbidden, 0), scores.shape[1]
        emissions = scores.flatten(0, 1).softmax(1).clamp(min=torch.finfo().tiny)  # each token is a symbol
        tokens = Sequences(torch.arange(len(emissions)), torch.arange(0, len(emissions) + 1, length))
        chain = HMM(moves[-1, :-1], moves[:-1, :-1], moves[:-1, -1], emissions)
        return hmm.viterbi(chain, tokens).view(-1, length)
