"""Names as spans of tokens, and as a label for each token."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

OUTSIDE = "O"
OPENING, CLOSING = "BSU", "ESLU"  # the prefixes of BIO, BIOES and BILOU


class Name(NamedTuple):
    start: int
    stop: int
    kind: str


def names_in(labels: np.ndarray, starts: np.ndarray) -> list[Name]:
    """As CoNLL's scorer reads labels [token]: an I- that continues no name opens one."""
    names, tokens = list[Name](), np.flatnonzero(labels != OUTSIDE)
    for token, opens_sentence in zip(tokens.tolist(), np.isin(tokens, starts).tolist(), strict=True):
        prefix, kind = labels[token][0], labels[token][2:]
        is_open = names and names[-1][1:] == (token, kind) and labels[token - 1][0] not in CLOSING
        if is_open and prefix not in OPENING and not opens_sentence:
            names[-1] = Name(names[-1].start, token + 1, kind)
        else:
            names.append(Name(token, token + 1, kind))
    return names


def labels_for(names: Iterable[Name], n_tokens: int, marks_ends: bool = False) -> np.ndarray:
    """[token] in BIO, or with `marks_ends` in BIOES."""
    labels = np.full(n_tokens, OUTSIDE, object)
    for start, stop, kind in names:
        labels[start], labels[start + 1 : stop] = f"B-{kind}", f"I-{kind}"
        if marks_ends:
            labels[stop - 1] = f"{'S' if stop == start + 1 else 'E'}-{kind}"
    return labels


def all_labels(kinds: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{prefix}-{kind}" for kind in kinds for prefix in "BIES")]


def may_follow(labels: Sequence[str]) -> np.ndarray:
    """[label + 1, next label + 1] in BIOES, with the sentence's boundary last."""
    labels = [*labels, OUTSIDE]
    leaves_open = np.array([label[2:] if label[0] in "BI" else "" for label in labels])
    continues = np.array([label[2:] if label[0] in "IE" else "" for label in labels])
    return leaves_open[:, None] == continues


def name_scores(gold: Iterable[Name], found: Iterable[Name]) -> dict[str, float]:
    """A name is right if its span and its kind are."""
    gold, found = set(gold), set(found)
    n_right = len(gold & found)
    return {
        "precision": n_right / (len(found) or 1),
        "recall": n_right / (len(gold) or 1),
        "f": 2 * n_right / (len(gold) + len(found) or 1),
    }
