"""The networks for texts of every size, and how they are stored."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from torch import Tensor

from torchcog.core.checkpoint import load_checkpoint, part_of, prefixed
from torchcog.core.errors import UserError
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.models.transfer.lexicon import Clustering
from torchcog.tagging.models.transfer.network import Member, from_tensors, to_tensors

# Below this many tokens, the networks for short texts do better: most words then occur once and have a
# cluster each, so the features mean something else.
SHORT_TEXT = 750


class Ensemble(NamedTuple):
    members: list[Member]
    short_members: list[Member]  # fitted on short texts; the runs of earlier releases have none
    clustering: Clustering | None = None  # that of a run's training, if it is recorded

    def for_text(self, n_tokens: int) -> list[Member]:
        """The members whose guesses are averaged for a text of this size."""
        return self.short_members if n_tokens < SHORT_TEXT and self.short_members else self.members

    def without_language(self, lang: str) -> Self:
        """Only the members that have not learned from it."""

        def unseen(members: list[Member]) -> list[Member]:
            return [member for member in members if iso_code(lang) not in map(iso_code, member.parents)]

        return self._replace(members=unseen(self.members), short_members=unseen(self.short_members))

    def check_clustering(self, given: Mapping[str, object]) -> None:
        """Refuse any of the `given` settings that is not what the networks were fitted with."""
        for key, value in (self.clustering._asdict() if self.clustering else {}).items():
            if given.get(key, value) != value:
                raise UserError(
                    f"{key}={given[key]}: the networks of weights= were fitted with {key}={value}; "
                    "leave it out, or fit new ones with parents="
                )

    def state(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """Tensors, and facts that go into JSON."""
        facts = {
            "members": [member.parents for member in self.members],
            "short_members": [member.parents for member in self.short_members],
            "clustering": self.clustering._asdict() if self.clustering else None,
        }
        return to_tensors(self.members) | prefixed({"short": to_tensors(self.short_members)}), facts

    @classmethod
    def from_state(cls, tensors: dict[str, Tensor], facts: dict[str, Any]) -> Self:
        return cls(
            from_tensors(tensors, facts["members"]),
            from_tensors(part_of(tensors, "short"), facts.get("short_members", [])),
            Clustering(**facts["clustering"]) if facts.get("clustering") else None,
        )

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """From a run that fitted its own networks."""
        tensors, facts = load_checkpoint(path)
        if not facts.get("members"):
            raise UserError(f"{path}: holds no networks; give a run of train.py model=transfer parents=[...]")
        return cls.from_state(tensors, facts)
