"""The tags that a word's characters settle: those of numerals and of punctuation."""

import numpy as np

from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import NUMERAL, PUNCTUATION, SYMBOLS, shape_of
from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS

NUM, PUNCT, SYM, X = (TAG_NUMBERS[tag] for tag in ("NUM", "PUNCT", "SYM", "X"))


def apply_rules(corpus: Corpus, tags: np.ndarray, confidences: np.ndarray) -> None:
    """Correct a cipher's `tags` [token] and `confidences` [token] in place, as Cardenas et al. (2019) do.

    Numerals become NUM and punctuation PUNCT, with a confidence of 1. Any other word that was tagged PUNCT
    becomes X, with a confidence of 0.
    """
    shapes = np.array([shape_of(word, corpus.letters) for word in corpus.words])
    rules = [
        ((shapes != SYMBOLS)[corpus.tokens] & (tags == PUNCT), X, 0),  # symbols such as ~ can be punctuation
        ((shapes == NUMERAL)[corpus.tokens], NUM, 1),
        ((shapes == PUNCTUATION)[corpus.tokens], PUNCT, 1),
    ]
    for tokens, tag, confidence in rules:
        tags[tokens] = tag
        confidences[tokens] = confidence


def possible_tags(words: list[str], letters: str | None = None) -> np.ndarray:
    """Whether each word may have each tag [word, tag], if `letters` count as letters.

    A numeral is NUM, and punctuation is PUNCT or SYM. No other word is PUNCT, unless it consists of symbols.
    """
    shapes = np.array([shape_of(word, letters) for word in words])[:, None]
    tags = np.arange(len(TAGS))
    possible = np.where(shapes == NUMERAL, tags == NUM, (tags != PUNCT) | (shapes == SYMBOLS))
    return np.where(shapes == PUNCTUATION, np.isin(tags, (PUNCT, SYM)), possible)
