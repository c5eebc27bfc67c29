"""Names as spans of tokens, and as a label for each token.

A label is O outside names, and otherwise a prefix and the name's kind, as in B-PER. In BIO, B begins a name
and I continues it. BIOES adds E for a name's end and S for a name of one token; BILOU calls them L and U.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

OUTSIDE = "O"
OPENING_PREFIXES = "BSU"
CLOSING_PREFIXES = "ESLU"


class NameSpan(NamedTuple):
    """One name in a text. Tokens are counted through the whole text, from 0."""

    start: int  # its first token
    stop: int  # the token after its last
    kind: str  # such as PER


def name_spans(labels: np.ndarray, starts: np.ndarray) -> list[NameSpan]:
    """The names that labels [token] mark, in a text whose sentences begin at the tokens `starts`.

    As in CoNLL's scorer, an I that continues no name opens one.
    """
    names: list[NameSpan] = []
    tokens = np.flatnonzero(labels != OUTSIDE)
    for token, opens_sentence in zip(tokens.tolist(), np.isin(tokens, starts).tolist(), strict=True):
        kind = labels[token][2:]
        follows_same_kind = names and names[-1].stop == token and names[-1].kind == kind
        may_continue = follows_same_kind and labels[token - 1][0] not in CLOSING_PREFIXES
        if may_continue and labels[token][0] not in OPENING_PREFIXES and not opens_sentence:
            names[-1] = NameSpan(names[-1].start, token + 1, kind)
        else:
            names.append(NameSpan(token, token + 1, kind))
    return names


def labels_for(names: Iterable[NameSpan], n_tokens: int, marks_ends: bool = False) -> np.ndarray:
    """The labels [token] that mark these names: in BIO, or with `marks_ends` in BIOES."""
    labels = np.full(n_tokens, OUTSIDE, object)
    for start, stop, kind in names:
        labels[start:stop] = f"I-{kind}"
        labels[start] = f"B-{kind}"
        if marks_ends:
            labels[stop - 1] = f"S-{kind}" if stop == start + 1 else f"E-{kind}"
    return labels


def bioes_labels(kinds: Sequence[str]) -> list[str]:
    """Every label for these kinds of names, in the order of the network's outputs."""
    return [OUTSIDE, *(f"{prefix}-{kind}" for kind in kinds for prefix in "BIES")]


def may_follow(labels: Sequence[str]) -> np.ndarray:
    """Which BIOES labels may be neighbours [label + 1, next label + 1]. The last is the sentence boundary."""
    labels = [*labels, OUTSIDE]
    kind_left_open = np.array([label[2:] if label[0] in "BI" else "" for label in labels])
    kind_continued = np.array([label[2:] if label[0] in "IE" else "" for label in labels])
    return kind_left_open[:, None] == kind_continued


def name_scores(gold: Sequence[NameSpan], predicted: Sequence[NameSpan]) -> dict[str, float]:
    """Precision, recall and F-score. A name is right if its span and its kind are."""
    n_right = len(set(gold) & set(predicted))
    return {
        "precision": n_right / (len(predicted) or 1),
        "recall": n_right / (len(gold) or 1),
        "f": 2 * n_right / (len(gold) + len(predicted) or 1),
    }
