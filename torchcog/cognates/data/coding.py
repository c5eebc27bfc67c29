"""The old names of what is now in `cognate_sets`. Delete this file once nothing imports it."""

from torchcog.cognates.data.cognate_sets import CognateSets as Coding
from torchcog.cognates.data.cognate_sets import Parts, number_sets

__all__ = ["Coding", "Parts", "number_sets"]
