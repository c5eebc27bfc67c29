"""The name tagger's network: the BiLSTM with a character CNN of Chiu and Nichols (2016), under a CRF."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn
from torch.nn.functional import embedding, one_hot, pad

from torchcog.downstream.layers import BiLSTM, dropout, token_dropout
from torchcog.downstream.names.labels import may_follow
from torchcog.downstream.names.spelling import N_CASES, N_LETTER_KINDS, PADDING, Spellings
from torchcog.downstream.pos_tags import one_hot_tags
from torchcog.dp import HMM, Sequences, hmm
from torchcog.tagging.data.tags import TAGS

WORD_WIDTH = 50
LETTER_WIDTH = 25
N_FILTERS = 53
FILTER_LETTERS = 3
INPUT_DROPOUT = 0.2
WORD_DROPOUT = 0.3
IMPOSSIBLE = -1e4  # a score that stands for minus infinity


class NameShape(NamedTuple):
    """The size of the LSTM in each direction, and the rate of dropout after it."""

    n_hidden: int
    dropout: float


class NameInputs(NamedTuple):
    """What the network sees of a text. `word` runs over its distinct words."""

    spellings: Spellings
    known_rows: Tensor  # [word] its row among the trained vectors, or 0 if it has none
    vectors: Tensor  # [word, feature] from unlabelled text
    tokens: Tensor  # [token] its word
    tags: Tensor  # [token] an index in TAGS, or UNTAGGED


class NameNetwork(nn.Module):
    """Scores the BIOES labels of tokens, and of their sequences.

    Attributes:
        known: For each frequent word, a trained vector that is added to the one from unlabelled text.
        moves: [label + 1, next label + 1] The scores of transitions. The last label is the sentence boundary.
        forbidden: The transitions that would leave a name incomplete, in the same shape.
    """

    forbidden: Tensor

    def __init__(self, shape: NameShape, n_letters: int, n_known: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.letters = nn.Embedding(n_letters, LETTER_WIDTH, padding_idx=PADDING)
        self.filters = nn.Conv1d(LETTER_WIDTH + N_LETTER_KINDS, N_FILTERS, FILTER_LETTERS, padding="same")
        self.known = nn.Embedding.from_pretrained(torch.zeros(n_known + 1, WORD_WIDTH), False, padding_idx=0)
        self.lstm = BiLSTM(WORD_WIDTH + N_FILTERS + N_CASES + len(TAGS), shape.n_hidden, 1, shape.dropout)
        self.output = nn.Linear(2 * shape.n_hidden, len(labels))
        self.moves = nn.Parameter(torch.zeros(len(labels) + 1, len(labels) + 1))
        self.register_buffer("forbidden", torch.from_numpy(~may_follow(labels)), persistent=False)

    def forward(self, text: NameInputs, batch: Tensor, random: Generator | None = None) -> Tensor:
        """The scores [sentence, position, label] of a batch of token indices. `random` turns dropout on."""
        words = text.tokens[batch]
        distinct_words, indices = words.unique(return_inverse=True)
        spelling = embedding(indices, self._spelling_features(text.spellings, distinct_words))
        refinements = token_dropout(self.known(text.known_rows[words]), WORD_DROPOUT, random)
        vectors = text.vectors[words] + refinements
        cases = one_hot(text.spellings.cases[words], N_CASES)
        features = torch.cat([vectors, spelling, cases, one_hot_tags(text.tags[batch])], 2).to(self.moves)
        return self.output(self.lstm(dropout(features, INPUT_DROPOUT, random), random))

    def _spelling_features(self, spellings: Spellings, words: Tensor) -> Tensor:
        """The character CNN: each filter's highest response [word, filter] anywhere in these words."""
        letters = spellings.letters[words]
        kinds = one_hot(spellings.kinds[words].long(), N_LETTER_KINDS + 1)[..., 1:]
        responses = self.filters(torch.cat([self.letters(letters), kinds], 2).mT)  # [word, filter, position]
        return (responses + IMPOSSIBLE * (letters == PADDING)[:, None]).max(2).values.tanh()

    def loss(self, scores: Tensor, labels: Tensor) -> Tensor:
        """The summed negative log likelihood of `labels` [sentence, position], given `forward`'s scores."""
        moves = self.moves.masked_fill(self.forbidden, IMPOSSIBLE)
        first_scores, *later_scores = scores.unbind(1)
        log_totals = moves[-1, :-1] + first_scores  # [sentence, label] of all the paths that end in the label
        between_labels = moves[:-1, :-1]
        for token_scores in later_scores:
            log_totals = (log_totals[:, :, None] + between_labels).logsumexp(1) + token_scores
        path = one_hot(pad(labels, (1, 1), value=len(moves) - 1), len(moves)).to(moves)  # with boundaries
        path_score = (path[:, 1:-1, :-1] * scores).sum() + ((path[:, :-1] @ moves) * path[:, 1:]).sum()
        return (log_totals + moves[:-1, -1]).logsumexp(1).sum() - path_score

    def decode(self, scores: Tensor) -> Tensor:
        """The best labels [sentence, position] for `forward`'s scores. They always form whole names."""
        length = scores.shape[1]
        moves = self.moves.float().exp().masked_fill(self.forbidden, 0)
        # The CRF is decoded as an HMM in which each token is a symbol of its own.
        emissions = scores.float().flatten(0, 1).softmax(1).clamp(min=torch.finfo().tiny)
        sentences = Sequences(torch.arange(len(emissions)), torch.arange(0, len(emissions) + 1, length))
        chain = HMM(moves[-1, :-1], moves[:-1, :-1], moves[:-1, -1], emissions)
        return hmm.viterbi(chain, sentences).view(-1, length)
