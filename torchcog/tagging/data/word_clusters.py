"""The clusters of a vocabulary, and of the tokens of any text."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy.sparse import csr_array, vstack
from torch import Tensor

from torchcog.core.checkpoint import words_from_tensor, words_to_tensor
from torchcog.core.numbering import number
from torchcog.dp import Sequences, hmm
from torchcog.tagging.data.bigrams import bigram_hmm, normalised, renumbered
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import shape_of

# An unknown word is like the known ones that share its shape and its longest ending that enough of them have.
MAX_ENDING = 3
MIN_ALIKE = 5
MAX_GUESSES = 24  # clusters that it may be in
SMOOTHING = 0.1  # of the clusters' bigram counts


@dataclass(frozen=True, eq=False, repr=False)
class WordClusters:
    words: list[str]  # the commonest first
    counts: np.ndarray  # [word]
    membership: csr_array  # [word, cluster] P(cluster | word); only an anchor HMM gives a word several
    between: np.ndarray  # [cluster + 1, next cluster + 1] bigram counts, with the boundary last

    def __len__(self) -> int:
        return self.membership.shape[1]

    def likeliest(self) -> np.ndarray:
        """[word]: the cluster that it is most likely in."""
        if self.membership.nnz == len(self.words):  # SciPy's argmax would visit each word in Python
            return self.membership.indices.astype(int)
        return self.membership.argmax(1)

    def assign(self, corpus: Corpus) -> np.ndarray:
        """[token]: its cluster. Where its word leaves a choice, the clusters around it decide."""
        membership = self.membership_of(corpus.words, corpus.letters)
        if membership.nnz == len(corpus.words):
            return membership.indices.astype(np.int16)[corpus.tokens]
        sizes = self.counts @ self.membership

        def decoded(block: Sequences) -> Tensor:
            used, sentences = renumbered(block)
            entries = membership[used].tocoo()
            weights = entries.data / sizes[entries.col]  # P(word | cluster) / P(word)
            emissions = torch.sparse_coo_tensor(
                torch.tensor(np.array(entries.coords)), weights, entries.shape, check_invariants=True
            )
            model = bigram_hmm(torch.from_numpy(self.between), SMOOTHING, emissions.coalesce())
            return hmm.viterbi(model, sentences).short()

        return np.concatenate(list(map(decoded, corpus.blocks(corpus.tokens))))

    def places_of(self, words: list[str], letters: str | None = None) -> list[int]:
        """Each word's place in the vocabulary, or that of a known spelling of it; -1 if there is none."""
        place, keys = self._look_up(words, letters)
        return [place.get(key, -1) for key in keys]

    def _look_up(self, words: list[str], letters: str | None) -> tuple[dict[str, int], list[str]]:
        place = {word: index for index, word in enumerate(self.words)}
        return place, [
            word if word in place else _stand_in(normalised(word), place, letters) for word in words
        ]

    def membership_of(self, words: list[str], letters: str | None = None) -> csr_array:
        place, keys = self._look_up(words, letters)
        unknown = [key for key in dict.fromkeys(keys) if key not in place]
        if not unknown:
            return self.membership[[place[key] for key in keys]]
        guesses, rows = self._guess(unknown, letters)
        place |= zip(unknown, (len(self.words) + rows).tolist(), strict=True)
        return vstack([self.membership, guesses], format="csr")[[place[key] for key in keys]]

    def _guess(self, unknown: list[str], letters: str | None) -> tuple[csr_array, np.ndarray]:
        """Rows of P(cluster | likeness), and each word's row. A known word counts once, however common."""
        alike = defaultdict(list)
        for index, word in enumerate(self.words):
            for likeness in _likenesses(word, letters):
                alike[likeness].append(index)
        likenesses, rows = number(
            [
                next((x for x in _likenesses(word, letters) if len(alike[x]) >= MIN_ALIKE), ())
                for word in unknown
            ]
        )
        guesses = np.array([self.membership[alike[likeness]].mean(0) for likeness in likenesses])
        np.put_along_axis(guesses, np.argsort(-guesses, kind="stable")[:, MAX_GUESSES:], 0, 1)
        return csr_array(guesses), rows

    def to_tensors(self) -> dict[str, Tensor]:
        vocabulary = {"words": words_to_tensor(self.words), "word_counts": torch.tensor(self.counts)}
        return vocabulary | self.membership_tensors()

    def membership_tensors(self) -> dict[str, Tensor]:
        """All but the vocabulary."""
        entries = self.membership.tocoo()
        return {
            "member_places": torch.tensor(np.array(entries.coords, np.int32)),
            "member_weights": torch.tensor(entries.data),
            "cluster_bigrams": torch.tensor(self.between),
        }

    @classmethod
    def from_tensors(cls, tensors: dict[str, Tensor]) -> Self:
        return cls._with_vocabulary(
            words_from_tensor(tensors["words"]), tensors["word_counts"].numpy(), tensors
        )

    def with_membership(self, tensors: dict[str, Tensor]) -> Self:
        """The same words in other clusters, from the `membership_tensors` of those."""
        return self._with_vocabulary(self.words, self.counts, tensors)

    @classmethod
    def _with_vocabulary(cls, words: list[str], counts: np.ndarray, tensors: dict[str, Tensor]) -> Self:
        between = tensors["cluster_bigrams"].numpy()
        entries = tensors["member_weights"].numpy(), tuple(tensors["member_places"].numpy())
        return cls(words, counts, csr_array(entries, (len(words), len(between) - 1)), between)


def _stand_in(word: str, known: dict[str, int], letters: str | None) -> str:
    keys = word, word.replace("’", "'"), word.replace("'", "’"), shape_of(word, letters), word.lower()
    return next((key for key in keys if key in known), word)


def _likenesses(word: str, letters: str | None) -> list[tuple[str, ...]]:
    """From the closest to the one that all words share."""
    shape = shape_of(word, letters)
    return [*((shape, word[-n:]) for n in range(min(MAX_ENDING, len(word) - 1), 0, -1)), (shape,), ()]
