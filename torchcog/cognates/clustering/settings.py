"""The settings of clustering, which hold for every model."""

from dataclasses import dataclass

from torchcog.cognates.clustering.partitioner import PARTITION_METHODS
from torchcog.cognates.data.families import classification_setting
from torchcog.core.errors import UserError
from torchcog.core.settings import Settings, seed_setting, setting

GROUPINGS = ("auto", "family", "world")


@dataclass(frozen=True)
class LinkSettings(Settings):
    """Linking words"""

    threshold: float | None = setting(
        None,
        "The greatest distance of linked words; by default 0.5, or 0.55 for lexstat and 0.45 for sca",
        low=0,
        high=1,
    )
    by: str = setting(
        "auto", "Where words are compared; auto is by family if the list names several", choices=GROUPINGS
    )
    classification: str = classification_setting()


@dataclass(frozen=True)
class ClusterSettings(LinkSettings):
    """Finding cognate sets"""

    partition: str | None = setting(
        None,
        "How links become sets; by default average for adaptive and sca, else infomap",
        choices=PARTITION_METHODS,
    )
    loans: str = setting(
        "together",
        "Whether marked loans are clustered among themselves, left alone, or treated like any word",
        choices=("together", "apart", "ignore"),
    )
    keep: bool = setting(False, "Whether to keep the list's own sets, and place only the other words")
    partial: bool | None = setting(
        None, "Whether to work on the sets of morphemes; by default cluster does so if boundaries are marked"
    )
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.keep and self.partition not in (None, "average"):
            raise UserError(f"partition={self.partition}: only average linkage can keep sets; leave it out")
