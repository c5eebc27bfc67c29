"""Edit distances, as global alignments in which each edit scores -1.

Only the equality of sounds matters here, so large numbers are replaced by small ones, which index a table.
"""

import torch
from torch import Tensor

from torchcog.dp.checks import all_below
from torchcog.dp.groups import GroupScores, all_pair_scores
from torchcog.dp.pairwise import alignment_scores
from torchcog.dp.scoring import Scoring
from torchcog.dp.words import Words, check_sides, check_words

SMALL_ALPHABET = 64
MAX_DISTINCT_SOUNDS = 2**14  # their table of scores takes 1 GB


def levenshtein(a: Words, b: Words) -> Tensor:
    """Count the insertions, deletions and substitutions that turn each word into its partner.

    Args:
        a: The first word of each pair. Here the sounds may be any integers.
        b: The second word of each pair: as many words as in `a`, on the same device.

    Returns:
        The edit distances, as int32 [pair].
    """
    check_sides(a, b)
    n_sounds = SMALL_ALPHABET
    if not (all_below(a.sounds, n_sounds) and all_below(b.sounds, n_sounds)):
        # Each pair's sounds are numbered apart, so that the alphabet is no larger than one pair.
        ascending, positions = torch.cat([a.sounds, b.sounds], 1).sort(1)
        ranks = (ascending.diff(prepend=ascending[:, :1]) != 0).cumsum(1)
        sounds = torch.empty_like(ranks).scatter_(1, positions, ranks)
        a, b = Words(sounds[:, : a.width], a.lengths), Words(sounds[:, a.width :], b.lengths)
        n_sounds = int(ranks.max()) + 1
    return -alignment_scores(a, b, Scoring.unit_cost(n_sounds)).int()


def all_pair_levenshtein(words: Words, groups: Tensor | None = None) -> GroupScores:
    """Find the edit distance of every pair of words within a group.

    Args:
        words: The words. Here the sounds may be any integers, with up to 16,384 distinct ones.
        groups: Each word's group, as any integers [word]. None puts all words in one group.

    Returns:
        The distance of each pair, and of each word to itself, as floats.
    """
    check_words(words)
    n_sounds = SMALL_ALPHABET
    if not all_below(words.sounds, n_sounds):
        alphabet, sounds = (words.sounds * words.mask()).unique(return_inverse=True)
        words = Words(sounds, words.lengths)
        n_sounds = len(alphabet)
    if n_sounds > MAX_DISTINCT_SOUNDS:
        raise ValueError(
            f"the words have over {MAX_DISTINCT_SOUNDS:,} distinct sounds; give their pairs to levenshtein"
        )
    scores, layout = all_pair_scores(words, Scoring.unit_cost(n_sounds), groups)
    return GroupScores(scores.abs_(), layout)
