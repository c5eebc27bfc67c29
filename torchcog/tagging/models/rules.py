"""The tags that a word's characters settle. The paper's authors set them after decoding."""

import numpy as np

from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import NUMERAL, PUNCTUATION, SYMBOLS, shape_of
from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS

NUM, PUNCT, X = (TAG_NUMBERS[tag] for tag in ("NUM", "PUNCT", "X"))


def apply_rules(corpus: Corpus, tags: np.ndarray, confidences: np.ndarray) -> None:
    """Numerals become NUM and punctuation PUNCT, for sure. Any other PUNCT becomes X, for want of a tag."""
    shapes = np.array([shape_of(word, corpus.letters) for word in corpus.words])
    rules = [
        ((shapes != SYMBOLS)[corpus.tokens] & (tags == PUNCT), X, 0),  # symbols such as ~ can be punctuation
        ((shapes == NUMERAL)[corpus.tokens], NUM, 1),
        ((shapes == PUNCTUATION)[corpus.tokens], PUNCT, 1),
    ]
    for tokens, tag, confidence in rules:
        tags[tokens], confidences[tokens] = tag, confidence


def possible_tags(words: list[str], letters: str | None = None) -> np.ndarray:
    """[word, tag] A numeral is NUM, punctuation is PUNCT or SYM, and nothing else but symbols is PUNCT."""
    shapes = np.array([shape_of(word, letters) for word in words])[:, None]
    tags = np.arange(len(TAGS))
    possible = np.where(shapes == NUMERAL, tags == NUM, (tags != PUNCT) | (shapes == SYMBOLS))
    return np.where(shapes == PUNCTUATION, np.isin(tags, (PUNCT, TAG_NUMBERS["SYM"])), possible)
