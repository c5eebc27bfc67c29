"""SCA (List 2012): semi-global alignment of sound classes in their prosodic contexts."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from torchcog.cognates.models.base import ListingModel
from torchcog.cognates.models.distances import downey_measure
from torchcog.cognates.partition import Partitioner
from torchcog.cognates.sounds.sca import in_context, symbol_scores
from torchcog.core.errors import check_number
from torchcog.dp import Words, overlap_scores


@dataclass(eq=False, repr=False, kw_only=True)
class SCA(ListingModel):
    name = "sca"
    learns, reads_phones = False, True
    default_partitioner = Partitioner("average", 0.45)

    gap: float = -2.0
    context_bonus: float = 0.3

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("gap", self.gap, -100, 0)
        check_number("context_bonus", self.context_bonus, 0, 10)

    def symbol_scores(self) -> Tensor:
        """The table for words `in_context`."""
        return symbol_scores(self.gap, self.context_bonus)

    def measure(self, words: Words) -> Callable[[Tensor], Tensor]:
        table = self.symbol_scores().to(words.device)
        return downey_measure(in_context(words), lambda pairs: overlap_scores(pairs, table))
