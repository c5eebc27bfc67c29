"""What a command takes, and how the values of a composed config become its jobs."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from torchcog.cli.config.job import Job, keys_of
from torchcog.cli.settings import Evaluation
from torchcog.core.catalogue import model_class, model_names
from torchcog.core.checkpoint import read_description
from torchcog.core.errors import UserError
from torchcog.core.model import TASKS, Model
from torchcog.core.settings import Setting, Settings, declared_settings

Groups = tuple[type[Settings], ...]
# A model of each task, for messages.
EXAMPLES = {"cognates": "adaptive", "tagging": "transfer", "downstream": "name_tagger"}


@dataclass(frozen=True)
class Command:
    """A verb of the command line.

    Attributes:
        name: The verb, which also names its config in conf/.
        settings: The groups of settings that it takes, beside those of its model.
        default_model: The model unless one is named or a checkpoint holds one.
        model_base: The class that its model must be derived from.
        run: A function of the job, the names of the inputs and that of the output. It is None for train and
            evaluate, which hand all their jobs to the module in cli/runs for their model's task.
    """

    name: str
    settings: Groups
    default_model: str
    model_base: type[Any] = Model
    run: Callable[[Job, list[str], str | None], None] | None = None

    @property
    def tasks(self) -> list[str]:
        return [self.model_base.task] if self.run else list(TASKS)

    def settings_for(self, task: str) -> Groups:
        """The groups of settings that it takes with a model of this task."""
        return self.settings if self.run else self.settings + task_module(task).SETTINGS[self.name]

    def models(self, task: str) -> Iterator[type[Model]]:
        """The models of this task that come with torchcog, and that it can use."""
        return (model for model in map(model_class, model_names(task)) if issubclass(model, self.model_base))

    def declaration_of(self, key: str) -> Setting | None:
        """The setting with this key for any model. Only as many tasks are imported as it takes to find it."""
        for task in self.tasks:
            for owner in (*self.settings_for(task), *self.models(task)):
                if key in declared_settings(owner):
                    return declared_settings(owner)[key]
        return None

    def jobs(self, configs: list[dict[str, Any]]) -> list[Job]:
        """A checked job for each config, which holds only the values that the user gave.

        In a sweep over models each takes the settings that it has, and jobs that are then alike count once.
        """
        models = list(map(self._model_in, configs))
        if len({model.task for model in models}) > 1:
            raise UserError("model: these are for different tasks; sweep them separately")
        groups = self.settings_for(models[0].task)
        known = {"model", "_target_"} | keys_of(*groups, *set(models))
        jobs = {}
        for model, config in zip(models, configs, strict=True):
            config = _with_model_file(config, model)
            if unknown := [key for key in config if key not in known]:
                raise UserError(self._explain_unknown(unknown, model))
            keys = keys_of(*groups, model)
            job = Job(model, groups, {key: value for key, value in config.items() if key in keys})
            for group in groups:
                job.settings(group)
            jobs[model, str(job.given)] = job
        return list(jobs.values())

    def _model_in(self, config: dict[str, Any]) -> type[Model]:
        """The class that the config names, or else that of its checkpoint, or else the default."""
        name = config.get("_target_") or config.get("model")
        if isinstance(name, dict):
            name = name.get("_target_", "null")
        checkpoint = config.get("checkpoint")
        if not name and checkpoint is not None:
            return self.model_base.class_in(read_description(str(checkpoint)), str(checkpoint))
        name = name or self.default_model
        model = model_class(name) if name in model_names() else _imported(name)
        if not (isinstance(model, type) and issubclass(model, Model) and hasattr(model, "task")):
            raise UserError(f"_target_={name}: is no model; derive it from torchcog.CognateModel or Tagger")
        if not issubclass(model, self.model_base):
            choices = ", ".join(other.name for other in self.models(self.model_base.task))
            raise UserError(f"model={model.name}: choose one of {choices}")
        return model

    def _explain_unknown(self, keys: list[str], model: type[Model]) -> str:
        """The message for keys that neither this command nor its model has."""
        if self.name == "evaluate":
            training_keys = keys_of(Evaluation, *task_module(model.task).SETTINGS["train"])
            if key := next((key for key in keys if key in training_keys), None):
                return f"{key}: is a setting of training; run it with train.py"
        key = keys[0]
        for task in self.tasks:
            names = [other.name for other in self.models(task) if key in keys_of(other)]
            if names:
                return (
                    f"{key}: no such setting for model={model.name}; only model={' or '.join(names)} has it"
                )
            if key in keys_of(*self.settings_for(task)):
                return f"{key}: is only for a model of {TASKS[task]}, such as model={EXAMPLES[task]}"
        cure = "see --help" if model.name in model_names() else "a class's settings are its annotated fields"
        return f"{key}: no such setting for {self.name} with model={model.name}; {cure}"


def task_module(task: str) -> ModuleType:
    """The module with a task's `SETTINGS` for train and evaluate, and its function `run`."""
    return import_module(f"torchcog.cli.runs.{task}")


def _with_model_file(config: dict[str, Any], model: type[Model]) -> dict[str, Any]:
    """The config with the values in its model's file, except those that it or its checkpoint has."""
    model_file = config["model"] if isinstance(config.get("model"), dict) else {}
    stored = keys_of(model) if config.get("checkpoint") else set()
    return {key: value for key, value in model_file.items() if key not in stored} | config


def _imported(target: str) -> object:
    """What an import path names. A user's module may also lie in the working directory."""
    if not target.startswith("torchcog.") and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(f"_target_={target}: cannot be imported ({error}); give MODULE.CLASS") from error
