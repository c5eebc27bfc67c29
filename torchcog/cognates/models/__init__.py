"""Cognate models, by the names that `model=` takes."""

from pathlib import Path

from torchcog.cognates.models.adaptive import Adaptive
from torchcog.cognates.models.aline import ALINE
from torchcog.cognates.models.base import MODELS, CognateModel
from torchcog.cognates.models.ldn import LDN
from torchcog.cognates.models.lexstat import LexStat
from torchcog.cognates.models.pair_hmm import BatchPHMM, OnlinePHMM
from torchcog.cognates.models.pmi import BatchPMI, OnlinePMI
from torchcog.cognates.models.pmi_lang import PMILang
from torchcog.cognates.models.sca import SCA
from torchcog.core.errors import check_choice

__all__ = [
    "ALINE",
    "LDN",
    "MODELS",
    "SCA",
    "Adaptive",
    "BatchPHMM",
    "BatchPMI",
    "CognateModel",
    "LexStat",
    "OnlinePHMM",
    "OnlinePMI",
    "PMILang",
    "load_model",
]

DEFAULT_MODEL = Adaptive


def load_model(name: str | None = None, checkpoint: str | Path | None = None) -> CognateModel:
    """The model in `checkpoint`, or else the named one with the weights that ship with torchcog."""
    if name is None:
        return DEFAULT_MODEL.load() if checkpoint is None else CognateModel.load(checkpoint)
    check_choice("model", name, MODELS)
    return MODELS[name].load(checkpoint)
