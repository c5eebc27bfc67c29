"""What the settings mean that cognates and tagging share."""

from dataclasses import fields
from typing import TypeVar

import torch

from torchcog.cli.config import GIVEN, Settings
from torchcog.core.device import check_device
from torchcog.core.errors import UserError, check_integer
from torchcog.core.model import Model

Kind = TypeVar("Kind", bound=Model)


def check_hardware(settings: Settings) -> None:
    check_device(settings["device"])
    if settings["threads"] is not None:
        check_integer("threads", settings["threads"], 1, 4096)


def use_threads(threads: int | None) -> None:
    if threads is not None:
        torch.set_num_threads(threads)


def names_in(key: str, settings: Settings) -> list[str]:
    """A config file may give a list of datasets where a command line gives one."""
    if not settings[key]:
        raise UserError(f"{key}: is empty; give a path or a registry name")
    return list(map(str, settings[key] if isinstance(settings[key], list) else [settings[key]]))


def own_settings(kind: type, settings: Settings) -> Settings:
    return {field.name: settings[field.name] for field in fields(kind) if field.name in settings}


def with_settings(model: Kind, settings: Settings) -> Kind:
    """A stored model, with the settings that the user gave in place of those that it was trained with."""
    defaults = type(model)().settings
    stored = model.settings
    changes = {}
    for key, value in own_settings(type(model), settings).items():
        is_given = key in settings[GIVEN] or value != defaults[key]  # on the command line, or in a config
        # A scoring setting is passed on even if it is the same, since a file that it names may have changed.
        if is_given and (not model.needs_training(key) or value != stored[key]):
            changes[key] = value
    if model.learns:
        changes.pop("seed", None)  # it is the command's here, not the training's
    return model.changed(**changes)


def describe_stored(model: Model, settings: Settings) -> str:
    return f"model {model.name}, weights from {settings['checkpoint']} ({model.trained_on})"
