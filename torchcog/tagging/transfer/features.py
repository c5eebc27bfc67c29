"""What the networks see of a word: its cues, those of the words tied to it, and then their likely tags."""

from collections.abc import Collection

import numpy as np
from numpy import float32, ndarray

from torchcog.tagging.transfer.lexicon import Lexicon
from torchcog.tagging.transfer.ties import ALL_WORDS, Peers

PARTS = ("case", "company", "paradigms", "contexts", "clusters", "affixes", "tag_order", "rounds", "variants")
# The cues that are passed along the ties, by their columns.
PASSED_ON = {
    "frequency": [0, 1, 3],
    "shape": [1, 2, 3],
    "case": [0],
    "company": [1, 3, 4, 7, 9, 10],
    "paradigms": [0, 2],
}
RARE_PAIR = 2e-4  # of two tags in a row


class CueFeatures:
    """The features that every round has, for any block of words."""

    def __init__(self, lexicon: Lexicon, without: Collection[str]) -> None:
        self._lexicon = lexicon
        self._without = without
        self._passed = np.hstack(
            [lexicon.cues[part][:, columns] * (part not in without) for part, columns in PASSED_ON.items()]
        )

    def __call__(self, words: slice = ALL_WORDS) -> ndarray:
        """[word, feature], in half precision, since training keeps them for a million words."""
        features = [cues[words] * (part not in self._without) for part, cues in self._lexicon.cues.items()]
        for part, ties in self._lexicon.ties.items():
            is_used = part not in self._without
            features += [tie.mean(self._passed, words) * is_used for tie in ties[:3]]
            features += [tie.support[words, None] * is_used for tie in ties if isinstance(tie, Peers)]
        return np.hstack(features, dtype=np.float16)


class TagFeatures:
    """The features that come from the `probabilities` [word, tag] of the round before."""

    def __init__(self, lexicon: Lexicon, probabilities: ndarray, without: Collection[str]) -> None:
        self._lexicon = lexicon
        self._probabilities = probabilities
        self._without = without
        # Languages order their tags differently, so each word is asked how well it fits this one's order.
        counts = lexicon.bigrams.counts
        tokens = probabilities * (counts / counts.sum()).astype(float32)[:, None]
        after = lexicon.ties["neighbours"][1].mean(probabilities)
        self._shares = tokens.sum(0)
        pairs = np.einsum("wa,wb->ab", tokens, after)
        self._order = np.log((pairs + RARE_PAIR) / (np.outer(self._shares, self._shares) + RARE_PAIR))

    def __call__(self, words: slice = ALL_WORDS) -> ndarray:
        """[word, feature]"""
        means = [
            tie.mean(self._probabilities, words) * (part not in self._without)
            for part, ties in self._lexicon.ties.items()
            for tie in ties
        ]
        before, after = means[:2]
        fits = [
            np.einsum("wa,ab->wb", before, self._order),
            np.einsum("wb,ab->wa", after, self._order),
            np.broadcast_to(np.sqrt(self._shares), before.shape),
        ]
        features = np.hstack([self._probabilities[words], *means, *fits], dtype=float32)
        tags, order = np.hsplit(features, [-len(fits) * before.shape[1]])
        np.sqrt(tags.clip(0, out=tags), out=tags)
        order *= "tag_order" not in self._without
        return features
