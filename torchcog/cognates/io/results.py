"""The old names of what is now in `result_table` and `stored_sets`. Delete this once nothing imports it."""

from torchcog.cognates.data.cognate_sets import CognateSets
from torchcog.cognates.io.result_table import confidence_cells, with_results
from torchcog.cognates.io.stored_sets import PARTS, latest_sets, parts_of
from torchcog.cognates.io.stored_sets import expert_sets as expert_coding

__all__ = [
    "PARTS",
    "confidence_cells",
    "expert_coding",
    "latest_sets",
    "parts_of",
    "result_columns",
    "with_results",
]


def result_columns(sets: CognateSets) -> list[int]:
    return sets.result_columns
