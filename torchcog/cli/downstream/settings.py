"""From settings to a name tagger or a parser."""

from typing import TypeVar

from torchcog.cli.config import Settings
from torchcog.cli.settings import check_hardware, own_settings, with_settings
from torchcog.core.errors import UserError
from torchcog.downstream.model import Downstream
from torchcog.downstream.names.model import NameTagger
from torchcog.downstream.parsing.model import Parser

Kind = TypeVar("Kind", bound=Downstream)
MODELS: dict[str, type[Downstream]] = {kind.name: kind for kind in (NameTagger, Parser)}


def new_model(settings: Settings) -> Downstream:
    check_hardware(settings)
    kind = MODELS[settings["model"]]
    return kind(**own_settings(kind, _given(settings)))


def stored_model(kind: type[Kind], settings: Settings) -> Kind:
    check_hardware(settings)
    if settings["checkpoint"] is None:
        raise UserError(f"checkpoint: is needed; run train.py model={kind.name}, and give its out= folder")
    return with_settings(kind.load(str(settings["checkpoint"])), _given(settings))


def _given(settings: Settings) -> Settings:
    return {key: value for key, value in settings.items() if value is not None}
