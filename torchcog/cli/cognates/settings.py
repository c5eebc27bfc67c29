"""What the settings that the commands on word lists share mean."""

from typing import Any

from torchcog.cli.config import Settings
from torchcog.cli.settings import check_hardware, own_settings, with_settings
from torchcog.cognates.clustering.settings import ClusterSettings
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.io.options import Reading
from torchcog.cognates.models.base import CognateModel, load_model
from torchcog.cognates.models.lexstat.model import LexStat
from torchcog.cognates.models.pmi_lang.model import PMILang
from torchcog.core.catalogue import model_class, model_names
from torchcog.core.errors import UserError, check_choice


def check_common(settings: Settings) -> None:
    """Refuse bad settings before any work is done."""
    ClusterSettings(**own_settings(ClusterSettings, settings))
    reading_of(settings)
    check_hardware(settings)


def cluster_options(settings: Settings) -> dict[str, Any]:
    keys = "threshold", "partition", "by", "classification", "loans", "keep", "partial", "seed", "device"
    return {key: settings[key] for key in keys if key in settings}


def reading_of(settings: Settings) -> Reading:
    return Reading(**own_settings(Reading, settings))


def selection_of(settings: Settings) -> Selection:
    return Selection(**own_settings(Selection, settings))


def new_model(settings: Settings) -> CognateModel:
    """An untrained model, or the one that a published `matrix` gives."""
    check_choice("model", settings.get("model"), model_names("cognates"))
    kind = model_class(settings["model"])
    return kind(**own_settings(kind, settings))


def stored_model(settings: Settings) -> CognateModel:
    """The checkpoint, the matrix or the shipped weights, with the settings that need no training."""
    if settings.get("unseen"):
        raise UserError("unseen=true: it needs new weights for each family; use train.py")
    if settings.get("matrix") is None:
        model = load_model(settings["model"], settings["checkpoint"])
    elif settings["checkpoint"] is None:
        model = PMILang.from_matrix(
            str(settings["matrix"]), **{key: settings[key] for key in ("gap_open", "gap_extend")}
        )
    else:
        raise UserError("matrix and checkpoint both give the scores; leave one out")
    return with_settings(model, settings)


def describe(model: CognateModel, settings: Settings) -> str:
    if isinstance(model, LexStat):
        return f"model {model.name}, learning sound correspondences from the input"
    if not model.learns:
        return f"model {model.name}"
    if settings.get("matrix"):
        return f"model {model.name}, weights from {settings['matrix']}"
    weights = f"weights from {settings['checkpoint']}" if settings["checkpoint"] else "shipped weights"
    return f"model {model.name}, {weights} ({model.trained_on})"
