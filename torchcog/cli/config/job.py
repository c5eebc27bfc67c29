"""A job: one model with one value for each setting."""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from torchcog.core.errors import UserError
from torchcog.core.model import Model
from torchcog.core.settings import Settings, as_list, declared_settings

Group = TypeVar("Group", bound=Settings)
# A launcher's function: it calls a worker with each job's number, and keeps its logs in the folder.
Launch = Callable[[Callable[[int], Any], list[int], Path], list[Any]]


@dataclass(frozen=True)
class Job:
    """A model's class and the settings for it and for a command.

    Attributes:
        model_class: The class of its model.
        groups: The command's groups of settings.
        given: The values that the user gave, on the command line or in a config file.
    """

    model_class: type[Model]
    groups: tuple[type[Settings], ...]
    given: dict[str, Any]

    def settings(self, group: type[Group]) -> Group:
        """One group of settings, checked, with defaults for those that were not given."""
        return group(**self._given_for(group))

    def names(self, key: str) -> list[str]:
        """The paths or registry names in a setting such as `data`."""
        value = self.given.get(key, defaults_of(*self.groups).get(key))
        if value is not None and not (value and all(as_list(value))):
            raise UserError(f"{key}: is empty; give a path or a registry name")
        return as_list(value)

    def values(self, model: Model | None = None) -> dict[str, Any]:
        """Every setting by its key, as in config.yaml. The model's are those of `model`, if it is given."""
        command_values: dict[str, Any] = {}
        for group in self.groups:
            settings = self.settings(group)
            command_values |= {key: _as_in_config(getattr(settings, key)) for key in defaults_of(group)}
        model_values = model.settings if model else defaults_of(self.model_class) | self.given
        # The command's values come first, and also win where both have a key, as they do `seed`.
        return {"model": self.model_class.name} | command_values | model_values | command_values

    def paths(self) -> list[str]:
        """All that the job's settings name as files or folders."""
        owners = (*self.groups, self.model_class)
        keys = {key for owner in owners for key, x in declared_settings(owner).items() if x.is_path}
        return [name for key in sorted(keys - {"out"}) for name in as_list(self.given.get(key))]

    @property
    def checkpoint(self) -> str | None:
        return next(iter(self.names("checkpoint")), None)

    def new_model(self) -> Any:
        """An untrained model with the given settings."""
        return self.model_class(**self._given_for(self.model_class))

    def stored_model(self) -> Any:
        """The checkpoint's model or the shipped one, with the given settings in place of those it has."""
        model = self.model_class.load(self.checkpoint)  # type: ignore[arg-type]
        if type(model) is not self.model_class:
            raise UserError(f"{self.checkpoint}: holds the model {model.name}; name that one or none")
        changes = {}
        for key, value in self._given_for(self.model_class).items():
            declaration = declared_settings(self.model_class).get(key)
            is_same = getattr(model, key) == (declaration.checked(key, value) if declaration else value)
            # The seed is the command's here. A file such as that of hints may have changed under its name.
            if not model.needs_training(key) or not (is_same or key == "seed"):
                changes[key] = value
        return model.changed(**changes)

    def describe_stored(self, model: Model) -> str:
        weights = f"weights from {self.checkpoint}" if self.checkpoint else "shipped weights"
        return f"model {model.name}, {weights} ({model.trained_on})"

    def _given_for(self, *owners: type) -> dict[str, Any]:
        keys = keys_of(*owners)
        return {key: value for key, value in self.given.items() if key in keys}


class Plan(NamedTuple):
    """All the jobs of a command line, with the launcher that is to run them in other processes, if any."""

    command: str
    jobs: list[Job]
    is_sweep: bool = False
    launch: Launch | None = None


def defaults_of(*owners: Any) -> dict[str, Any]:
    """The default of each setting of these groups and models."""
    defaults = {}
    for owner in owners:
        for field in fields(owner):
            # Any field of a model is a setting, so that a user's class needs no declarations.
            if field.init and (issubclass(owner, Model) or "setting" in field.metadata):
                defaults[field.name] = None if field.default is MISSING else _as_in_config(field.default)
    return defaults


def keys_of(*owners: type) -> set[str]:
    return set(defaults_of(*owners))


def _as_in_config(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value
