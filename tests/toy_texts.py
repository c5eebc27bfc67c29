"""Fixtures of made-up text."""

import numpy as np
import pytest

from torchcog import Corpus

LEXICON = {
    "DET": ["ka", "ti"],
    "ADJ": ["bolu", "rinu", "gamu", "selu"],
    "NOUN": ["tapa", "moka", "lisa", "denta", "vora", "kima"],
    "VERB": ["runet", "salet", "pomet", "hiket", "zumet"],
    "PUNCT": ["."],
}


def toy_sentences(n, seed):
    random = np.random.default_rng(seed)

    def phrase():
        return ["DET", *["ADJ"] * random.integers(2), "NOUN"]

    orders = ([*phrase(), "VERB", *phrase() * random.integers(2), "PUNCT"] for _ in range(n))
    return [[(str(random.choice(LEXICON[tag])), tag) for tag in order] for order in orders]


@pytest.fixture
def toy(write):
    """Writes `word TAG` lines of a language whose tags can be told from their order alone."""

    def toy(name="toy.txt", n=300, seed=0):
        blocks = ("".join(f"{word} {tag}\n" for word, tag in pairs) for pairs in toy_sentences(n, seed))
        return write("\n".join(blocks), name)

    return toy


@pytest.fixture
def zipf():
    """Random text with a few common words and many rare ones, some of them repeated."""

    def zipf(n_sentences=150, n_words=30, seed=0):
        random = np.random.default_rng(seed)
        lengths = random.integers(1, 12, n_sentences)
        return Corpus.from_sentences(
            [f"w{x}" for x in (random.random(n) ** 3 * n_words).astype(int)] for n in lengths
        )

    return zipf
