"""Very long sentences are parsed in pieces, since the work grows faster than their length.

`starts` [sentence + 1] has the index of each sentence's first token, and then the number of tokens. `pieces`
[piece + 1] is the same for the pieces; a short sentence is one piece. Heads count from 1, and 0 is the root.
"""

from collections.abc import Sequence

import numpy as np

from torchcog.downstream.parsing.network import IGNORED
from torchcog.downstream.parsing.parsed_text import ROOT_RELATION, ParsedText

MAX_LENGTH = 160
RELATION_BETWEEN_PIECES = "parataxis"


def piece_starts(starts: np.ndarray) -> np.ndarray:
    """The `pieces` that result from cutting each long sentence into equal parts."""
    n_pieces = (np.diff(starts) + MAX_LENGTH - 1) // MAX_LENGTH
    too_long = np.flatnonzero(n_pieces > 1)
    cuts = (np.linspace(starts[i], starts[i + 1], n_pieces[i], endpoint=False) for i in too_long)
    return np.unique(np.concatenate([starts, *cuts]).astype(np.int64))


def arcs_in_pieces(
    trees: ParsedText, pieces: np.ndarray, relations: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """What to learn for each token: its head [token] within its piece, and its index [token] in `relations`.

    Both are `IGNORED` for an arc that leaves its piece, and so is the relation of the root.
    """
    heads = trees.heads - _piece_offsets(pieces, trees.corpus.starts)
    lengths = np.diff(pieces)
    is_inside = (heads > 0) & (heads <= lengths.repeat(lengths))
    heads[~is_inside] = IGNORED
    heads[trees.heads == 0] = 0
    index_of = {relation: index for index, relation in enumerate(relations)}
    labels = [index_of.get(relation, IGNORED) for relation in trees.relations]
    return heads, np.where(is_inside, labels, IGNORED)


def join_pieces(
    heads: np.ndarray, relations: np.ndarray, pieces: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Turn the heads and relations [token] of a tree for each piece into those of a tree for each sentence.

    The root of each later piece comes to depend on that of its sentence's first. `relations` is changed.
    """
    roots = np.flatnonzero(heads == 0)  # [piece]
    sentence_starts = starts[starts.searchsorted(pieces[:-1], "right") - 1]  # [piece]
    first_roots = roots[pieces.searchsorted(sentence_starts)]
    heads = heads + _piece_offsets(pieces, starts)
    heads[roots] = np.where(roots == first_roots, 0, first_roots - sentence_starts + 1)
    relations[roots] = np.where(roots == first_roots, ROOT_RELATION, RELATION_BETWEEN_PIECES)
    return heads, relations


def _piece_offsets(pieces: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For each token [token], how far into its sentence its piece starts."""
    return (pieces - starts[starts.searchsorted(pieces, "right") - 1])[:-1].repeat(np.diff(pieces))
