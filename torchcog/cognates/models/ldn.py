"""The baseline: Levenshtein distance over the length of the longer word."""

from collections.abc import Iterator

from torch import Tensor

from torchcog.cognates.data.nodes import Nodes
from torchcog.cognates.models.base import CognateModel
from torchcog.dp import SimilarPairs, Words, levenshtein


class LDN(CognateModel):
    name = "ldn"
    learns = False

    def forward(self, a: Words, b: Words) -> Tensor:
        return levenshtein(a, b) / a.lengths.maximum(b.lengths).clamp(min=1)

    def close_pairs(self, nodes: Nodes, max_distance: float) -> Iterator[SimilarPairs]:
        for block in nodes.within_ldn(max_distance):
            yield block._replace(scores=block.scores.neg_())
