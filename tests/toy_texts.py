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


def toy_trees(n, seed=0, suffix=""):
    """The same language as CoNLL-U. A `suffix` on every word makes another language of it."""
    lines = []
    for pairs in toy_sentences(n, seed):
        tags = [tag for _, tag in pairs]
        verb = tags.index("VERB") + 1
        for index, (word, tag) in enumerate(pairs, 1):
            head = tags.index("NOUN", index) + 1 if tag in ("DET", "ADJ") else verb * (tag != "VERB")
            relations = {"DET": "det", "ADJ": "amod", "VERB": "root", "PUNCT": "punct"}
            relation = relations.get(tag, "nsubj:pass" if index < verb else "obj")
            lines.append(
                f"{index}\t{word}{suffix * word.isalpha()}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_"
            )
        lines.append("")
    return "\n".join([*lines, ""])


def toy_labelled(n, seed=0):
    """Sentences of (word, label) with random names. People follow a title, and places end in -by."""
    random = np.random.default_rng(seed)

    def name():
        return "".join(random.choice(list("ptkmnaeiou"), 5)).title()

    def phrase():
        person = [("ti", "O"), (name(), "B-PER"), *[(name(), "I-PER")] * random.integers(2)]
        return [person, [(name() + "by", "B-LOC")], [("ka", "O"), ("tapa", "O")]][random.integers(3)]

    return [[*phrase(), (str(random.choice(LEXICON["VERB"])), "O"), *phrase(), (".", "O")] for _ in range(n)]


def as_columns(sentences):
    return "\n".join("".join(f"{word} {label}\n" for word, label in pairs) for pairs in sentences)


@pytest.fixture
def toy_treebank(write):
    return lambda name, n=200, seed=0, suffix="": write(toy_trees(n, seed, suffix), name)


@pytest.fixture
def toy_names(write):
    return lambda name="names.txt", n=200, seed=0: write(as_columns(toy_labelled(n, seed)), name)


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
