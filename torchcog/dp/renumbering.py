"""Small alphabets for edit distances, where only the equality of sounds matters."""

import torch

from torchcog.dp.checks import all_below
from torchcog.dp.words import Words

SMALL_ALPHABET = 64
MAX_DISTINCT_SOUNDS = 2**14  # their table of scores takes 1 GB


def renumbered(words: Words) -> tuple[Words, int]:
    """Return the words with their distinct sounds numbered from 0, and the size of an alphabet for them."""
    if all_below(words.sounds, SMALL_ALPHABET):
        return words, SMALL_ALPHABET
    alphabet, sounds = (words.sounds * words.mask()).unique(return_inverse=True)
    if len(alphabet) > MAX_DISTINCT_SOUNDS:
        raise ValueError(
            f"the words have over {MAX_DISTINCT_SOUNDS:,} distinct sounds; give their pairs to levenshtein"
        )
    return Words(sounds, words.lengths), len(alphabet)


def renumbered_by_pair(a: Words, b: Words) -> tuple[Words, Words, int]:
    """Like `renumbered`, but number each pair's sounds apart, so the alphabet is no larger than one pair."""
    if all_below(a.sounds, SMALL_ALPHABET) and all_below(b.sounds, SMALL_ALPHABET):
        return a, b, SMALL_ALPHABET
    ascending, positions = torch.cat([a.sounds, b.sounds], 1).sort(1)
    ranks = (ascending != torch.cat([ascending[:, :1], ascending[:, :-1]], 1)).cumsum(1)
    a_sounds, b_sounds = torch.empty_like(ranks).scatter_(1, positions, ranks).split([a.width, b.width], 1)
    return Words(a_sounds, a.lengths), Words(b_sounds, b.lengths), int(ranks.max()) + 1
