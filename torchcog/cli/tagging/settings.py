"""From settings to a model of running text."""

from collections.abc import Callable

from torchcog.cli.config import GIVEN, Settings
from torchcog.cli.settings import check_hardware, own_settings, with_settings
from torchcog.core.catalogue import model_class, model_names
from torchcog.core.errors import UserError, check_choice
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.models.clusters import Clusters
from torchcog.tagging.models.transfer.ensemble import Ensemble
from torchcog.tagging.models.transfer.model import Transfer
from torchcog.tagging.tag import DEFAULT_MODEL


def model_of(settings: Settings, load: Callable[[str], Clusters] = Clusters.load) -> Clusters:
    """The checkpoint's model, or else an untrained one."""
    check_hardware(settings)
    name, checkpoint = settings["model"], settings.get("checkpoint")
    if name is not None:
        check_choice("model", name, model_names("tagging"))
    if checkpoint is None:
        kind = model_class(name or DEFAULT_MODEL)
        model = kind(**own_settings(kind, settings))
        if isinstance(model, Transfer) and model.weights is not None:
            # The model cannot tell a default that was typed from one that was left out.
            Ensemble.load(model.weights).check_clustering(
                {key: settings[key] for key in settings.keys() & settings[GIVEN]}
            )
        return model
    if settings["corpus"] is not None:
        raise UserError("corpus: a checkpoint learns no more; leave out one of the two")
    stored = load(str(checkpoint))
    if name not in (None, stored.name):
        raise UserError(f"{checkpoint}: holds the model {stored.name}, not {name}; name that one or none")
    if settings.get("hints") is not None and not isinstance(stored, Transfer):
        raise UserError(
            f"hints: only model=transfer takes them, and {checkpoint} holds {stored.name}; leave them out"
        )
    return with_settings(stored, settings)


def report_new_hints(stored: Clusters, settings: Settings, corpus: Corpus) -> None:
    """Say how hints that were given beside a checkpoint fit the text."""
    if isinstance(stored, Transfer) and settings.get("hints") is not None:
        stored.report_hints(corpus)
