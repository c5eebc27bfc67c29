"""The baseline model, normalised Levenshtein distance."""

from collections.abc import Iterator

from torch import Tensor

from torchcog.cognates.data.nodes import CPU_PAIRS_PER_SECOND, Nodes
from torchcog.cognates.models.base import CognateModel
from torchcog.dp import SimilarPairs, Words, levenshtein


class LDN(CognateModel):
    """The number of edits between two words, over the length of the longer one. It has no settings."""

    name = "ldn"
    cpu_pairs_per_second = CPU_PAIRS_PER_SECOND

    def forward(self, a: Words, b: Words) -> Tensor:
        """Return the distance [pair] of each word `a[i]` from `b[i]`. Both are in ASJP classes."""
        return levenshtein(a, b) / a.lengths.maximum(b.lengths).clamp(min=1)

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        """Yield the close pairs by the kernel for all pairs, which scores each as minus its distance."""
        return (pairs._replace(scores=pairs.scores.neg_()) for pairs in nodes.within_ldn(max_distance))
