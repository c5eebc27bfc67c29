"""What the networks see of a word: its cues, those of the words tied to it, and then their likely tags."""

from collections.abc import Collection

import numpy as np
from numpy import float32, ndarray

from torchcog.tagging.models.transfer.cues import PASSED_ON
from torchcog.tagging.models.transfer.lexicon import Lexicon
from torchcog.tagging.models.transfer.ties import WORDS_PER_BLOCK, BlockMeans, Neighbours, Peers

PARTS = ("case", "company", "paradigms", "contexts", "clusters", "affixes", "tag_order", "rounds", "variants")
RARE_PAIR = 2e-4  # of two tags in a row


class CueFeatures:
    """The features that every round has, for any block of words."""

    def __init__(self, lexicon: Lexicon, without: Collection[str]) -> None:
        self._lexicon = lexicon
        self._without = without
        passed = lexicon.passed_cues
        if not PASSED_ON.keys().isdisjoint(without):
            passed = passed * np.array([part not in without for part, own in PASSED_ON.items() for _ in own])
        self._means = {part: [_means(tie, passed) for tie in ties[:3]] for part, ties in lexicon.ties.items()}

    def __call__(self, words: slice = slice(None)) -> ndarray:
        """[word, feature], in half precision, since training keeps them for a million words."""
        features = [cues[words] * (part not in self._without) for part, cues in self._lexicon.cues.items()]
        for part, ties in self._lexicon.ties.items():
            is_used = part not in self._without
            features += [means(words) * is_used for means in self._means[part]]
            features += [tie.support[words, None] * is_used for tie in ties if isinstance(tie, Peers)]
        return np.hstack(features, dtype=np.float16)


class TagFeatures:
    """The features that come from the `probabilities` [word, tag] of the round before."""

    def __init__(self, lexicon: Lexicon, probabilities: ndarray, without: Collection[str]) -> None:
        self._probabilities = probabilities
        self._without = without
        self._shares, self._order = _tag_order(lexicon, probabilities)
        self._means = [
            (part, _means(tie, probabilities)) for part, ties in lexicon.ties.items() for tie in ties
        ]

    def __call__(self, words: slice = slice(None)) -> ndarray:
        """[word, feature]"""
        means = [means_of(words) * (part not in self._without) for part, means_of in self._means]
        before, after = means[:2]
        # Languages order their tags differently, so each word is asked how well it fits this one's order.
        fits = [
            np.einsum("wa,ab->wb", before, self._order),
            np.einsum("wb,ab->wa", after, self._order),
            np.broadcast_to(np.sqrt(self._shares), before.shape),
        ]
        roots = [np.sqrt(x.clip(0)) for x in (self._probabilities[words], *means)]
        return np.hstack(roots + [x * ("tag_order" not in self._without) for x in fits], dtype=float32)


def _means(tie: Neighbours | Peers, values: ndarray) -> BlockMeans:
    """A vocabulary of one block is quicker done whole."""
    return tie.block_means(values) if len(values) > WORDS_PER_BLOCK else lambda words: tie.mean(values)[words]


def _tag_order(lexicon: Lexicon, probabilities: ndarray) -> tuple[ndarray, ndarray]:
    """Each tag's share of the tokens, and the log ratio [tag, next tag] of each pair's share to chance."""
    counts = lexicon.bigrams.counts
    tokens = probabilities * (counts / counts.sum()).astype(float32)[:, None]
    shares = tokens.sum(0)
    pairs = np.einsum("wa,wb->ab", tokens, lexicon.ties["neighbours"][1].mean(probabilities))
    return shares, np.log((pairs + RARE_PAIR) / (np.outer(shares, shares) + RARE_PAIR))
