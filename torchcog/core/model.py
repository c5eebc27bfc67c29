"""The base of every model: its settings, its name, and the class that a model file asks for."""

from abc import abstractmethod
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np
from torch import nn

from torchcog.core.catalogue import model_class, model_names
from torchcog.core.errors import UserError
from torchcog.core.settings import Settings, declared_settings

# The tasks, with what messages call their data.
TASKS = {"cognates": "word lists", "tagging": "running text", "downstream": "names or trees"}

_imported_models: dict[str, type["Model"]] = {}  # by name, so that the file of a user's own model opens too


@dataclass_transform(eq_default=False, kw_only_default=True)
@dataclass(eq=False, repr=False)
class Model(nn.Module, Settings):
    """A PyTorch module that is also a dataclass: the annotated fields of a subclass are its settings.

    Attributes:
        name: What `model=` and model files call it; by default the import path of its class.
        task: One of `TASKS`.
        learns: Whether it has weights.
        trained_on: A description of its training data, which is empty until it is fitted or loaded.
    """

    name: ClassVar[str]
    task: ClassVar[str]
    learns: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(eq=False, repr=False, kw_only=True)(cls)
        cls.name = vars(cls).get("name", f"{cls.__module__}.{cls.__qualname__}")
        _imported_models[cls.name] = cls

    def __post_init__(self) -> None:
        nn.Module.__init__(self)
        Settings.__post_init__(self)
        self.trained_on = ""

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, as a value that JSON can hold."""
        return {field.name: np.asarray(getattr(self, field.name)).tolist() for field in fields(self)}

    @classmethod
    def needs_training(cls, key: str) -> bool:
        """Whether the weights depend on this setting."""
        declaration = declared_settings(cls).get(key)
        return cls.learns and (declaration is None or declaration.needs_training)

    def changed(self, **settings: Any) -> Self:
        """A copy with the same weights and other settings, of those that need no new training."""
        for key, value in settings.items():
            if self.needs_training(key):
                raise UserError(f"{key}={value}: is set in training; run train.py and give its checkpoint=")
        model = replace(self, **settings)
        model.take_weights(self)
        model.trained_on = self.trained_on
        return model

    def take_weights(self, other: Self) -> None:
        """Copy what another model of this class has learned."""
        self.load_state_dict(other.state_dict())

    def check_trained(self) -> None:
        if not self.trained_on:
            raise UserError("the model is untrained; call fit() or load()")

    @abstractmethod
    def save(self, path: str | Path) -> None:
        """Write a .safetensors file, or `model.safetensors` in a folder."""

    @classmethod
    @abstractmethod
    def load(cls, path: str | Path) -> Self:
        """Open what `save` wrote."""

    def description(self) -> dict[str, Any]:
        """What a model file says of the model beside its tensors. `from_description` reads it."""
        unstored = {key for key, declared in declared_settings(type(self)).items() if not declared.stored}
        settings = {key: value for key, value in self.settings.items() if key not in unstored}
        return {"model": self.name, "settings": settings, "trained_on": self.trained_on}

    @classmethod
    def from_description(cls, description: dict[str, Any], path: str | Path) -> Self:
        """The model that the file at `path` describes, as yet without its weights."""
        model = cls.class_in(description, path)(**description["settings"])
        model.trained_on = description["trained_on"]
        return model

    @classmethod
    def class_in(cls, description: dict[str, Any], path: str | Path) -> type[Self]:
        """The class of the model in a file, which must be this class or a subclass."""
        name = description.get("model", "")
        # A file cannot have a class of its choice imported, since that would run its code.
        stored: Any = model_class(name) if name in model_names() else _imported_models.get(name)
        if stored is None:
            raise UserError(
                f"{path}: holds {name or 'no model'}, which this torchcog does not know; "
                "upgrade to open it or, if the model is your own, name its class with _target_="
            )
        if stored.task != getattr(cls, "task", stored.task):
            raise UserError(
                f"{path}: holds {name}, a model of {TASKS[stored.task]}; give one of {TASKS[cls.task]}"
            )
        if not issubclass(stored, cls):
            suitable = [other for other in model_names(cls.task) if issubclass(model_class(other), cls)]
            wanted = " or ".join(suitable) or cls.name
            raise UserError(f"{path}: holds the model {name}, not {wanted}; give a run with model={wanted}")
        return stored

    def extra_repr(self) -> str:
        return ", ".join(f"{key}={value}" for key, value in self.settings.items())
