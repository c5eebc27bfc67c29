"""Ways of turning alignment scores into distances from 0 to 1."""

from collections.abc import Callable

from torch import Tensor

from torchcog.dp import Pairs, Words

# Takes indices [pair, 2] into the words that it was made for, and returns the distances [pair].
DistanceFunction = Callable[[Tensor], Tensor]


def paired_distances(a: Words, b: Words, make_function: Callable[[Words], DistanceFunction]) -> Tensor:
    """Return the distance [pair] of each `a[i]` from `b[i]`, by a function that is made for these words."""
    pairs = Pairs.of(a, b)
    return make_function(pairs.words)(pairs.indices)


def sigmoid_distance(scores: Tensor) -> Tensor:
    """Return 1 - sigmoid(score). It is computed in double precision, so that all devices round alike."""
    return scores.double().neg_().sigmoid_().float()


def downey_distance(scores: Tensor, self_scores: Tensor, indices: Tensor) -> Tensor:
    """Return 1 - 2 s(a, b) / (s(a, a) + s(b, b)), after Downey et al. (2008), or 1 where that is 0 / 0.

    Args:
        scores: [pair] The score s(a, b) of each pair.
        self_scores: [word] The score s(a, a) of each word with itself.
        indices: [pair, 2] The words of each pair.
    """
    totals = self_scores.index_select(0, indices[:, 0]).add_(self_scores.index_select(0, indices[:, 1]))
    return totals.sub(scores, alpha=2).div_(totals).nan_to_num_(1).clamp_(0, 1)


def downey_function(words: Words, score: Callable[[Pairs], Tensor]) -> DistanceFunction:
    """Make the function that gives Downey's distance for pairs of these words, under the given `score`."""
    self_scores = score(Pairs.with_themselves(words))
    return lambda pairs: downey_distance(score(Pairs(words, pairs)), self_scores, pairs.to(words.device))
