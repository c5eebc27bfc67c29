"""What the settings that the commands on word lists share mean."""

from typing import Any

from torchcog.cli.config import Settings
from torchcog.cli.settings import check_hardware, own_settings, with_settings
from torchcog.cognates.clustering import LOAN_TREATMENTS, check_keeping
from torchcog.cognates.families import check_grouping
from torchcog.cognates.formats.options import Reading
from torchcog.cognates.models import MODELS, CognateModel, LexStat, PMILang, load_model
from torchcog.cognates.selection import Selection
from torchcog.core.errors import UserError, check_choice


def check_common(settings: Settings) -> None:
    """Refuse bad settings before any work is done."""
    CognateModel.partitioner(settings["partition"], settings["threshold"], settings["seed"])
    check_grouping(settings["by"], settings["classification"])
    check_choice("loans", settings["loans"], LOAN_TREATMENTS)
    check_keeping(settings.get("keep", False), settings["partial"], settings["partition"])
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
    check_choice("model", settings.get("model"), MODELS)
    kind = MODELS[settings["model"]]
    if settings.get("matrix") is not None:
        return PMILang.from_matrix(str(settings["matrix"]), **own_settings(kind, settings))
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
