"""What the networks see of a word: its cues, those of the words tied to it, and then their likely tags."""

from collections.abc import Collection

import numpy as np
from numpy import float32, ndarray

from torchcog.tagging.transfer.lexicon import Lexicon
from torchcog.tagging.transfer.ties import Peers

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


def cue_features(lexicon: Lexicon, without: Collection[str]) -> ndarray:
    """[word, feature], in half precision, since training keeps them for a million words."""
    cues = {part: values * (part not in without) for part, values in lexicon.cues.items()}
    passed = np.hstack([cues[part][:, columns] for part, columns in PASSED_ON.items()])
    features = [*cues.values()]
    for part, ties in lexicon.ties.items():
        features += [tie.mean(passed) * (part not in without) for tie in ties[:3]]
        features += [tie.support[:, None] * (part not in without) for tie in ties if isinstance(tie, Peers)]
    return np.hstack(features, dtype=np.float16)


def tag_features(lexicon: Lexicon, chances: ndarray, without: Collection[str]) -> ndarray:
    """[word, feature] from the `chances` [word, tag] of the round before."""
    means = [tie.mean(chances) * (part not in without) for part, ties in lexicon.ties.items() for tie in ties]
    before, after = means[:2]
    # Languages order their tags differently, so each word is asked how well it fits this one's order.
    tokens = chances * (lexicon.bigrams.counts / lexicon.bigrams.counts.sum()).astype(float32)[:, None]
    shares = tokens.sum(0)
    order = np.log(
        (np.einsum("wa,wb->ab", tokens, after) + RARE_PAIR) / (np.outer(shares, shares) + RARE_PAIR)
    )
    fits = [np.einsum("wa,ab->wb", before, order), np.einsum("wb,ab->wa", after, order)]
    overall = [
        x * ("tag_order" not in without) for x in (*fits, np.broadcast_to(np.sqrt(shares), chances.shape))
    ]
    return np.hstack([np.sqrt(x.clip(0)) for x in (chances, *means)] + overall, dtype=float32)
