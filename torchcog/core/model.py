"""What the models of cognates and of tags share."""

from abc import abstractmethod
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from torch import nn

from torchcog.core.errors import UserError


@dataclass(eq=False, repr=False)
class Model(nn.Module):
    """A subclass's dataclass fields are its settings."""

    name: ClassVar[str]
    learns: ClassVar[bool] = True  # whether it has weights
    scoring_settings: ClassVar[tuple[str, ...]] = ()  # those that its weights do not depend on

    def __post_init__(self) -> None:
        nn.Module.__init__(self)
        self.trained_on = ""

    @property
    def settings(self) -> dict[str, Any]:
        return {field.name: np.asarray(getattr(self, field.name)).tolist() for field in fields(self)}

    def changed(self, **settings: Any) -> Self:
        """A copy with other settings, of those that need no new training."""
        for key, value in settings.items():
            if self.learns and key not in self.scoring_settings:
                raise UserError(f"{key}={value}: is set in training; run train.py and give its checkpoint=")
        model = replace(self, **settings)
        model.take_weights(self)
        model.trained_on = self.trained_on
        return model

    @abstractmethod
    def save(self, path: str | Path) -> None:
        """Write a .safetensors file, or `model.safetensors` in a folder."""

    def check_trained(self) -> None:
        if not self.trained_on:
            raise UserError("the model is untrained; call fit() or load()")

    def take_weights(self, other: Self) -> None:
        self.load_state_dict(other.state_dict())

    def extra_repr(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.settings.items())
