"""The clusters of a vocabulary, and of the tokens of any text."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array, vstack
from torch import Tensor

from torchcog.core.numbering import number
from torchcog.dp import Sequences, hmm
from torchcog.tagging.data.bigrams import bigram_hmm, normalised, used_symbols
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import shape_of

MAX_SUFFIX = 3  # letters in the signature of an unknown word
MIN_WORDS_PER_SIGNATURE = 5  # known ones, for a signature to be used
MAX_GUESSES = 24  # clusters that an unknown word may be in
SMOOTHING = 0.1  # of the clusters' bigram counts


@dataclass(frozen=True, eq=False, repr=False)
class WordClusters:
    """A vocabulary with the clusters of its words. Its length is the number of clusters.

    `transfer` also keeps the tags of its words in one, with the tags as the clusters. Where a method takes
    `letters`, they are those of `Corpus`, and affect the shape of an unknown word.
    """

    words: list[str]  # the commonest first
    counts: np.ndarray  # [word] its tokens in the text that was clustered
    membership: csr_array  # [word, cluster] P(cluster | word); most clusterers give each word one cluster
    cluster_bigrams: np.ndarray  # [cluster + 1, next cluster + 1] counts, with the sentence boundary last

    def __len__(self) -> int:
        return self.membership.shape[1]

    def likeliest(self) -> np.ndarray:
        """The cluster [word] that each word is most likely in."""
        if self.membership.nnz == len(self.words):  # SciPy's argmax would visit each word in Python
            return self.membership.indices.astype(int)
        return self.membership.argmax(1)

    def assign(self, corpus: Corpus) -> np.ndarray:
        """The cluster [token] of each token. Where its word leaves a choice, its context decides."""
        membership = self.membership_of(corpus.words, corpus.letters)
        if membership.nnz == len(corpus.words):
            return membership.indices.astype(np.int16)[corpus.tokens]
        sizes = self.counts @ self.membership

        def decoded(block: Sequences) -> Tensor:
            used, sentences = used_symbols(block)
            entries = membership[used].tocoo()
            weights = entries.data / sizes[entries.col]  # P(word | cluster) / P(word)
            coordinates = torch.tensor(np.array(entries.coords))
            emissions = torch.sparse_coo_tensor(coordinates, weights, entries.shape, check_invariants=True)
            model = bigram_hmm(torch.from_numpy(self.cluster_bigrams), SMOOTHING, emissions.coalesce())
            return hmm.viterbi(model, sentences).short()

        return np.concatenate(list(map(decoded, corpus.blocks(corpus.tokens))))

    def indices_of(self, words: list[str], letters: str | None = None) -> list[int]:
        """Each word's index in the vocabulary, or that of a known spelling of it; -1 if there is none."""
        indices = self._indices
        return [indices[word] if word in indices else self._respelled_index(word, letters) for word in words]

    def membership_of(self, words: list[str], letters: str | None = None) -> csr_array:
        """P(cluster | word) [word, cluster] for any words. Those of an unknown word are guessed."""
        rows = np.array(self.indices_of(words, letters), int)
        unknown = np.flatnonzero(rows < 0)
        if not len(unknown):
            return self.membership[rows]
        guesses, guess_rows = self._guess([normalised(words[index]) for index in unknown], letters)
        rows[unknown] = len(self.words) + guess_rows
        return vstack([self.membership, guesses], format="csr")[rows]

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def _respelled_index(self, word: str, letters: str | None) -> int:
        """The index of the word when normalised, with another apostrophe, as its shape or in lower case."""
        word = normalised(word)
        keys = word, word.replace("’", "'"), word.replace("'", "’"), shape_of(word, letters), word.lower()
        return next((self._indices[key] for key in keys if key in self._indices), -1)

    def _guess(self, unknown: list[str], letters: str | None) -> tuple[csr_array, np.ndarray]:
        """Guess the clusters of unknown words from the known words that share their signature.

        Returns:
            P(cluster | signature) [signature, cluster], in which each known word counts once however common
            it is, and the signature [word] of each unknown word: the most specific that has enough words.
        """
        known = defaultdict(list)
        for index, word in enumerate(self.words):
            for signature in _signatures(word, letters):
                known[signature].append(index)

        def best_signature(word: str) -> tuple[str, ...]:
            candidates = _signatures(word, letters)
            return next((key for key in candidates if len(known[key]) >= MIN_WORDS_PER_SIGNATURE), ())

        signatures, rows = number(list(map(best_signature, unknown)))
        guesses = np.array([self.membership[known[signature]].mean(0) for signature in signatures])
        np.put_along_axis(guesses, np.argsort(-guesses, kind="stable")[:, MAX_GUESSES:], 0, 1)
        return csr_array(guesses), rows


def _signatures(word: str, letters: str | None) -> list[tuple[str, ...]]:
    """The classes of a word by its form: its shape with ever shorter suffixes, its shape, and all words."""
    shape = shape_of(word, letters)
    suffix_lengths = range(min(MAX_SUFFIX, len(word) - 1), 0, -1)
    return [*((shape, word[-length:]) for length in suffix_lengths), (shape,), ()]
