"""From settings to a model of running text."""

from collections.abc import Callable

from torchcog.cli.config import Settings
from torchcog.cli.settings import check_hardware, own_settings, with_settings
from torchcog.core.errors import UserError, check_choice
from torchcog.tagging.models import DEFAULT_MODEL, MODELS, Clusters


def model_of(settings: Settings, load: Callable[[str], Clusters] = Clusters.load) -> Clusters:
    """The checkpoint's model, or else an untrained one."""
    check_hardware(settings)
    name, checkpoint = settings["model"], settings.get("checkpoint")
    if name is not None:
        check_choice("model", name, MODELS)
    if checkpoint is None:
        kind = DEFAULT_MODEL if name is None else MODELS[name]
        return kind(**own_settings(kind, settings))
    if settings["corpus"] is not None:
        raise UserError("corpus: a checkpoint learns no more; leave out one of the two")
    stored = load(str(checkpoint))
    if name not in (None, stored.name):
        raise UserError(f"{checkpoint}: holds the model {stored.name}, not {name}; name that one or none")
    return with_settings(stored, settings)
