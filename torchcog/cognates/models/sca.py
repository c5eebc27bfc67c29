"""SCA (List 2012): semi-global alignment of sound classes in their prosodic contexts."""

from torch import Tensor

from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.sounds.sca import in_context, symbol_scores
from torchcog.cognates.models.base import CognateModel
from torchcog.cognates.models.distances import DistanceFunction, downey_function, paired_distances
from torchcog.core.settings import setting
from torchcog.dp import Words, overlap_scores


class SCA(CognateModel):
    """Sound-class alignment under fixed scores, with Downey's distance. It needs no training.

    Its keyword arguments are the settings of `model=sca`.
    """

    name = "sca"
    reads_phones = True
    default_partitioner = Partitioner("average", 0.45)

    gap: float = setting(-2.0, "The score of a gap, before its prosodic weight", low=-100, high=0)
    context_bonus: float = setting(
        0.3, "The share added to a match in the same prosodic context", low=0, high=10
    )

    def symbol_scores(self) -> Tensor:
        """Return the scores [symbol + 1, symbol + 1] of classes in their contexts. The gap comes last."""
        return symbol_scores(self.gap, self.context_bonus)

    def forward(self, a: Words, b: Words) -> Tensor:
        """Return the distance [pair] of each word `a[i]` from `b[i]`. Both are in phones or ASJP classes."""
        return paired_distances(a, b, self.distance_function)

    def distance_function(self, words: Words) -> DistanceFunction:
        table = self.symbol_scores().to(words.device)
        return downey_function(in_context(words), lambda pairs: overlap_scores(pairs, table))
