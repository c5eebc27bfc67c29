"""Which words and tokens of a text each hint holds for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from torchcog.tagging.data.bigrams import Bigrams, normalised
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import PUNCTUATION, shape_of
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.data.word_clusters import WordClusters
from torchcog.tagging.io.splitting.chunks import SOFT_HYPHEN

NO_HINT = -1
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys("’‘ʼʻʹ′´`ꞌꞋ＇", "'"))
_COMMAS = frozenset(",،、，")


class Hints:
    """Words with the tags that they may have. The hints are numbered in the order given.

    Attributes:
        tags: For each word, its tags as indices into `TAGS`.
        allowed: [hint, tag] The same as a mask.
    """

    def __init__(self, tags: Mapping[str, Collection[int]]) -> None:
        self.tags = {word: tuple(sorted(tags[word])) for word in tags}
        self.allowed = np.zeros((len(tags), len(TAGS)), bool)
        # The number of a hint, by ever looser forms of its word.
        self._as_typed: dict[str, int] = {}
        self._by_spelling: dict[str, int] = {}
        self._caseless: dict[str, int] = {}
        self._uncapitalised: dict[str, int] = {}
        for hint, word in enumerate(tags):
            self.allowed[hint, list(self.tags[word])] = True
            self._as_typed[word] = hint
            self._by_spelling.setdefault(_spelling(word), hint)
            self._caseless.setdefault(_caseless(word), hint)
            if not word.istitle() and not word[0].isupper():
                self._uncapitalised.setdefault(_caseless(word), hint)

    def __len__(self) -> int:
        return len(self.tags)

    def has_spelling(self, word: str) -> bool:
        """Whether there is a hint for this word with exactly its capitals."""
        return self._spelled_like(word) != NO_HINT

    def includes(self, other: Self) -> bool:
        """Whether every hint of `other` is here too, with the same tags."""
        return other.tags.items() <= self.tags.items()

    def _for_words(self, words: Sequence[str]) -> ndarray:
        """The hint [word] that is spelled like each word, or NO_HINT."""
        return np.fromiter(map(self._spelled_like, words), int, len(words))

    def _for_corpus(self, corpus: Corpus) -> tuple[ndarray, ndarray]:
        """Match the tokens. A hint also holds where capitals come from opening a sentence, or a heading.

        Returns:
            The hint [word] for some or all of each word's tokens, or NO_HINT, and whether it holds [token].
        """
        hints = self._for_words(corpus.words)
        holds = (hints != NO_HINT)[corpus.tokens]
        recased = np.fromiter(map(self._spelled_without_capitals, corpus.words), int, len(hints))
        recased[hints != NO_HINT] = NO_HINT
        if (recased != NO_HINT).any():
            holds |= (recased != NO_HINT)[corpus.tokens] & _has_incidental_capitals(corpus)
        return np.maximum(hints, recased), holds

    def for_vocabulary(self, bigrams: Bigrams, corpus: Corpus) -> ndarray:
        """The hint [word] for each word of `bigrams`, which were counted in `corpus`, or NO_HINT.

        It is the hint that is spelled like the word, or else one that holds for all of the word's tokens.
        """
        if not self:
            return np.full(len(bigrams.words), NO_HINT)
        hints = self._for_words(bigrams.words)
        _, holds = self._for_corpus(corpus)
        has_unhinted_token = np.zeros(len(corpus.words), bool)
        has_unhinted_token[corpus.tokens[~holds]] = True
        recased = np.fromiter(map(self._spelled_without_capitals, bigrams.words), int, len(hints))
        recased[bigrams.word_indices[has_unhinted_token]] = NO_HINT
        return np.where(hints != NO_HINT, hints, recased)

    def missing_from(self, corpus: Corpus) -> list[str]:
        """The words whose hints hold for no token of the corpus."""
        hints, holds = self._for_corpus(corpus)
        is_used = np.zeros(len(corpus.words), bool)
        is_used[corpus.tokens[holds]] = True
        used = set(hints[is_used].tolist())
        return [word for hint, word in enumerate(self.tags) if hint not in used]

    def _narrowed(self, probabilities: ndarray, hints: ndarray) -> ndarray:
        """`probabilities` [word, tag] with only the tags that `hints` [word] allow, scaled to sum to 1.

        If none of those tags had any probability, they share it evenly.
        """
        kept = probabilities * self.allowed[hints]
        kept = np.where(kept.any(1, keepdims=True), kept, self.allowed[hints])
        return (kept / kept.sum(1, keepdims=True)).astype(np.float32)

    def applied_to_words(self, word_tags: WordClusters) -> WordClusters:
        """A copy in which the words that have a hint keep only its tags; the same object if none has."""
        hints = self._for_words(word_tags.words)
        hinted = np.flatnonzero(hints != NO_HINT)
        if not len(hinted):
            return word_tags
        probabilities = word_tags.membership.toarray()
        probabilities[hinted] = self._narrowed(probabilities[hinted], hints[hinted])
        return replace(word_tags, membership=csr_array(probabilities))

    def applied_to_tokens(self, corpus: Corpus, emissions: ndarray) -> tuple[ndarray, ndarray]:
        """Narrow the `emissions` [word of the corpus, tag] for the tokens that a hint holds for.

        Returns:
            The emissions with a further row for each word that has a hint, and the row [token] of each token.
        """
        hints, holds = self._for_corpus(corpus)
        hinted = np.flatnonzero(hints != NO_HINT)
        hinted_rows = np.zeros(len(hints), np.int32)
        hinted_rows[hinted] = len(hints) + np.arange(len(hinted))
        rows = np.where(holds, hinted_rows[corpus.tokens], corpus.tokens)
        return np.vstack([emissions, self._narrowed(emissions[hinted], hints[hinted])]), rows

    def _spelled_like(self, word: str) -> int:
        """The hint for this word in any normal form and with any kind of apostrophe, or NO_HINT."""
        return self._as_typed.get(normalised(word), self._by_spelling.get(_spelling(word), NO_HINT))

    def _spelled_without_capitals(self, word: str) -> int:
        """The hint for a word if its capitals were incidental, or NO_HINT.

        A hint for "Paris" serves "PARIS", and one for "will" serves both "WILL" and "Will".
        """
        if word == word.lower():
            return NO_HINT
        hint = self._spelled_like(word.lower())
        if hint != NO_HINT:
            return hint
        return (self._caseless if word.isupper() else self._uncapitalised).get(_caseless(word), NO_HINT)


def _spelling(word: str) -> str:
    """The word normalised, without soft hyphens, and with one kind of apostrophe."""
    return normalised(word.replace(SOFT_HYPHEN, "")).translate(_ONE_APOSTROPHE)


def _caseless(word: str) -> str:
    """`_spelling` without case. Turkish has İ for i and I for ı, so all four count as one."""
    return _spelling(_spelling(word).replace("İ", "i").replace("ı", "i").casefold())


def _has_incidental_capitals(corpus: Corpus) -> ndarray:
    """Whether each token is in a run of words in capitals, or opens a sentence and is not mostly a name."""
    is_break = np.array(
        [shape_of(word, corpus.letters) == PUNCTUATION and word not in _COMMAS for word in corpus.words]
    )
    opens = np.append(True, is_break[corpus.tokens[:-1]])
    opens[corpus.starts[:-1]] = True

    has_case = np.array([word.lower() != word.upper() for word in corpus.words])[corpus.tokens]
    is_upper = np.array([word.isupper() for word in corpus.words])[corpus.tokens[has_case]]
    padded = np.pad(is_upper, 1)
    is_incidental = np.zeros(len(corpus.tokens), bool)
    is_incidental[has_case] = is_upper & (padded[:-2] | padded[2:])

    n_opening = np.bincount(corpus.tokens[opens | is_incidental], minlength=len(corpus.words))
    is_name = n_opening < corpus.word_counts() / 2
    return is_incidental | (opens & ~is_name[corpus.tokens])
