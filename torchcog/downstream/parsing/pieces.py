"""Very long sentences are taken in pieces, since the work grows faster than their length."""

from collections.abc import Sequence

import numpy as np

from torchcog.downstream.parsing.network import IGNORED
from torchcog.downstream.parsing.parsed_text import ROOT, ParsedText

MAX_LENGTH, BETWEEN_PIECES = 160, "parataxis"


def pieces_of(starts: np.ndarray) -> np.ndarray:
    """The starts of the sentences, and of the equal pieces into which the long ones are cut."""
    n_pieces = -(-np.diff(starts) // MAX_LENGTH)
    cuts = (np.linspace(starts[x], starts[x + 1], n_pieces[x], False) for x in np.flatnonzero(n_pieces > 1))
    return np.unique(np.concatenate([starts, *cuts]).astype(np.int64))


def targets(trees: ParsedText, pieces: np.ndarray, relations: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Heads within the pieces, and places of relations. An arc that leaves its piece is ignored."""
    heads, lengths = trees.heads - _shifts(pieces, trees.corpus.starts), np.diff(pieces)
    is_inside = (heads > 0) & (heads <= lengths.repeat(lengths))
    places = {relation: place for place, relation in enumerate(relations)}
    labels = np.where(is_inside, [places.get(relation, IGNORED) for relation in trees.relations], IGNORED)
    return np.where(is_inside, heads, np.where(trees.heads == 0, 0, IGNORED)), labels


def joined(
    heads: np.ndarray, relations: np.ndarray, pieces: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The root of each later piece comes to depend on that of its sentence's first."""
    roots, sentences = np.flatnonzero(heads == 0), starts.searchsorted(pieces[:-1], "right") - 1
    first_roots = roots[pieces.searchsorted(starts[sentences])]
    heads = heads + _shifts(pieces, starts)
    heads[roots] = np.where(roots == first_roots, 0, first_roots - starts[sentences] + 1)
    relations[roots] = np.where(roots == first_roots, ROOT, BETWEEN_PIECES)
    return heads, relations


def _shifts(pieces: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """[token] How far into its sentence its piece starts."""
    return (pieces - starts[starts.searchsorted(pieces, "right") - 1])[:-1].repeat(np.diff(pieces))
