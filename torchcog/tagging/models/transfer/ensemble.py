"""The networks for texts of every size, and how they are read from the package or from a run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from torch import Tensor

from torchcog.core.checkpoint import load_checkpoint, part_of
from torchcog.core.errors import UserError
from torchcog.data.registry import DATA_FOLDER
from torchcog.tagging.models.transfer.members import Members
from torchcog.tagging.models.transfer.text_statistics import ClusteringSettings

SHIPPED_ORDINARY = DATA_FOLDER / "weights" / "transfer.safetensors"
SHIPPED_SHORT = DATA_FOLDER / "weights" / "transfer_short.safetensors"
# Below this many tokens, the networks for short texts do better: most words then occur once and have a
# cluster each, so the features mean something else.
SHORT_TEXT = 750


class Ensemble(NamedTuple):
    """All the networks that come from one training."""

    ordinary: Members
    short: Members  # fitted on short texts; the runs of earlier releases have none
    clustering: ClusteringSettings | None = None  # that of a run's training, if it is recorded

    @classmethod
    def shipped(cls) -> Self:
        """The networks that come with the package."""
        files = map(load_checkpoint, (SHIPPED_ORDINARY, SHIPPED_SHORT))
        ordinary, short = (Members.from_tensors(tensors, header["members"]) for tensors, header in files)
        return cls(ordinary, short)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The networks in the folder or model file of a run that fitted new ones."""
        tensors, header = load_checkpoint(path)
        if not header.get("members"):
            raise UserError(f"{path}: holds no networks; give a run of train.py model=transfer parents=[...]")
        return cls.from_stored(tensors, header)

    @classmethod
    def from_stored(cls, tensors: dict[str, Tensor], header: dict[str, Any]) -> Self:
        """The networks, if any, in the tensors and the header of a stored `Transfer`."""
        return cls(
            Members.from_tensors(tensors, header["members"]),
            Members.from_tensors(part_of(tensors, "short"), header.get("short_members", [])),
            ClusteringSettings(**header["clustering"]) if header.get("clustering") else None,
        )

    def metadata(self) -> dict[str, Any]:
        """The entries of a header that `from_stored` reads."""
        return {
            "members": self.ordinary.parents,
            "short_members": self.short.parents,
            "clustering": self.clustering._asdict() if self.clustering else None,
        }

    def for_text(self, n_tokens: int) -> Members:
        """The members whose guesses are averaged for a text of this size."""
        return self.short if n_tokens < SHORT_TEXT and self.short else self.ordinary

    def without_language(self, lang: str) -> Self:
        """Only the members that have not learned from this language."""
        ordinary = self.ordinary.without_language(lang)
        return self._replace(ordinary=ordinary, short=self.short.without_language(lang))

    def check_clustering(self, given: Mapping[str, object]) -> None:
        """Raise a `UserError` if any of the `given` settings is not what the networks were fitted with."""
        for key, value in (self.clustering._asdict() if self.clustering else {}).items():
            if given.get(key, value) != value:
                raise UserError(
                    f"{key}={given[key]}: the networks of weights= were fitted with {key}={value}; "
                    "leave it out, or fit new ones with parents="
                )
