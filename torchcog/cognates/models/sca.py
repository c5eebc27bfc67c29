"""SCA (List 2012): semi-global alignment of sound classes in their prosodic contexts."""

from collections.abc import Callable

from torch import Tensor

from torchcog.cognates.clustering.partitioner import Partitioner
from torchcog.cognates.data.sounds.sca import in_context, symbol_scores
from torchcog.cognates.models.base import ListingModel
from torchcog.cognates.models.distances import downey_measure
from torchcog.core.settings import setting
from torchcog.dp import Words, overlap_scores


class SCA(ListingModel):
    name = "sca"
    learns, reads_phones = False, True
    default_partitioner = Partitioner("average", 0.45)

    gap: float = setting(-2.0, "The score of a gap, before its prosodic weight", low=-100, high=0)
    context_bonus: float = setting(0.3, "The share added to a match in like prosody", low=0, high=10)

    def symbol_scores(self) -> Tensor:
        """The table for words `in_context`."""
        return symbol_scores(self.gap, self.context_bonus)

    def measure(self, words: Words) -> Callable[[Tensor], Tensor]:
        table = self.symbol_scores().to(words.device)
        return downey_measure(in_context(words), lambda pairs: overlap_scores(pairs, table))
