"""Which words and tokens of a text each hint holds for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from torchcog.tagging.data.bigrams import Bigrams, normalised
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import PUNCTUATION, shape_of
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.data.word_clusters import WordClusters
from torchcog.tagging.io.words import SOFT_HYPHEN

NO_HINT = -1
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys("’‘ʼʻʹ′´`ꞌꞋ＇", "'"))
_COMMAS = frozenset(",،、，")


class Matches(NamedTuple):
    hints: ndarray  # [word] the number of the hint for some or all of its tokens, or NO_HINT
    holds: ndarray  # [token] whether its word's hint holds for it


class Hints:
    """Words with the tags that they may have, numbered in the order given."""

    def __init__(self, tags: Mapping[str, Collection[int]]) -> None:
        self.tags = {word: tuple(sorted(own)) for word, own in tags.items()}
        self.allowed = np.zeros((len(tags), len(TAGS)), bool)  # [hint, tag]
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

    def is_given(self, word: str) -> bool:
        """Whether a hint is spelled like it, capitals included."""
        return self._spelled_like(word) != NO_HINT

    def includes(self, other: Self) -> bool:
        return other.tags.items() <= self.tags.items()

    def of_words(self, words: Sequence[str]) -> ndarray:
        """[word] The hint that is spelled like it, in any normal form and with any kind of apostrophe."""
        if not self:
            return np.full(len(words), NO_HINT)
        return np.fromiter(map(self._spelled_like, words), int, len(words))

    def of_text(self, corpus: Corpus) -> Matches:
        """A hint also holds for a token whose capitals come from opening a sentence, or from a heading."""
        hints = self.of_words(corpus.words)
        holds = (hints != NO_HINT)[corpus.tokens]
        if not self:
            return Matches(hints, holds)
        recased = np.fromiter(map(self._spelled_without_capitals, corpus.words), int, len(hints))
        recased[hints != NO_HINT] = NO_HINT
        if (recased != NO_HINT).any():
            holds |= (recased != NO_HINT)[corpus.tokens] & _has_incidental_capitals(corpus)
        return Matches(np.maximum(hints, recased), holds)

    def of_vocabulary(self, bigrams: Bigrams, corpus: Corpus) -> ndarray:
        """[word of `bigrams`] Its own hint, or else the one that holds for all of its tokens in `corpus`."""
        own = self.of_words(bigrams.words)
        if not self:
            return own
        is_partly_free = np.zeros(len(corpus.words), bool)
        is_partly_free[corpus.tokens[~self.of_text(corpus).holds]] = True
        recased = np.fromiter(map(self._spelled_without_capitals, bigrams.words), int, len(own))
        recased[bigrams.entries[is_partly_free]] = NO_HINT
        return np.where(own != NO_HINT, own, recased)

    def missing_from(self, corpus: Corpus) -> list[str]:
        """The words whose hints hold for no token."""
        hints, holds = self.of_text(corpus)
        is_used = np.zeros(len(corpus.words), bool)
        is_used[corpus.tokens[holds]] = True
        used = set(hints[is_used].tolist())
        return [word for hint, word in enumerate(self.tags) if hint not in used]

    def _narrowed(self, probabilities: ndarray, hints: ndarray) -> ndarray:
        """`probabilities` [word, tag] with only the tags that `hints` [word] allow."""
        kept = probabilities * self.allowed[hints]
        kept = np.where(kept.any(1, keepdims=True), kept, self.allowed[hints])
        return (kept / kept.sum(1, keepdims=True)).astype(np.float32)

    def applied_to(self, word_tags: WordClusters) -> WordClusters:
        """A copy in which the words that have a hint keep only its tags."""
        hints = self.of_words(word_tags.words)
        if not len(hinted := np.flatnonzero(hints != NO_HINT)):
            return word_tags
        probabilities = word_tags.membership.toarray()
        probabilities[hinted] = self._narrowed(probabilities[hinted], hints[hinted])
        return replace(word_tags, membership=csr_array(probabilities))

    def applied_to_tokens(self, corpus: Corpus, emissions: ndarray) -> tuple[ndarray, ndarray]:
        """`emissions` [word, tag] with a further row for each word that has a hint, and each token's row."""
        hints, holds = self.of_text(corpus)
        hinted = np.flatnonzero(hints != NO_HINT)
        hinted_rows = np.zeros(len(hints), np.int32)
        hinted_rows[hinted] = len(hints) + np.arange(len(hinted))
        rows = np.where(holds, hinted_rows[corpus.tokens], corpus.tokens)
        return np.vstack([emissions, self._narrowed(emissions[hinted], hints[hinted])]), rows

    def _spelled_like(self, word: str) -> int:
        return self._as_typed.get(normalised(word), self._by_spelling.get(_spelling(word), NO_HINT))

    def _spelled_without_capitals(self, word: str) -> int:
        """A hint for "Paris" serves "PARIS", and one for "will" also serves "Will"."""
        if word == word.lower():
            return NO_HINT
        if (hint := self._spelled_like(word.lower())) != NO_HINT:
            return hint
        return (self._caseless if word.isupper() else self._uncapitalised).get(_caseless(word), NO_HINT)


def _spelling(word: str) -> str:
    return normalised(word.replace(SOFT_HYPHEN, "")).translate(_ONE_APOSTROPHE)


def _caseless(word: str) -> str:
    """Turkish has İ for i and I for ı, so all four count as one."""
    return _spelling(_spelling(word).replace("İ", "i").replace("ı", "i").casefold())


def _has_incidental_capitals(corpus: Corpus) -> ndarray:
    """[token] Whether it is in a run of words in capitals, or opens a sentence and is not mostly a name."""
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
