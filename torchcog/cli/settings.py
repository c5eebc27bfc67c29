"""The settings that several commands share. A class's docstring is its heading in the help."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from torchcog.core.device import DEVICES, check_device
from torchcog.core.settings import Settings, seed_setting, setting


@dataclass(frozen=True)
class General(Settings):
    """General"""

    overwrite: bool = setting(
        False, "Whether to replace an earlier run, or a file that torchcog did not write or that was edited"
    )
    seed: int = seed_setting()
    device: str = setting(
        "auto", "Where to compute; auto takes a GPU for work of over 3 s on the CPU", choices=DEVICES
    )
    threads: int | None = setting(None, "CPU threads; by default one for each core", low=1, high=4096)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_device(self.device)

    def use_threads(self) -> None:
        if self.threads is not None:
            torch.set_num_threads(self.threads)


@dataclass(frozen=True)
class Checkpoint(Settings):
    """Using a trained model"""

    checkpoint: str | Path | None = setting(
        None, "A run's folder or model file, in place of the shipped weights or of learning from the text"
    )


@dataclass(frozen=True)
class Run(Settings):
    """The run"""

    data: str | Path | Sequence[str | Path] = setting(
        "sample", "A registry name or a path, or a list of them"
    )
    out: str | Path = setting("runs/${now:%Y-%m-%d-%H%M%S-%f}", "The run's folder", commas_sweep="never")
    report: str | None = setting(
        None,
        "Also write a table like one in the papers: sizes, lengths, models, settings or sources for word "
        "lists; purity, accuracy, parents, nouns or correlations for tags; names; or trees",
    )


@dataclass(frozen=True)
class Evaluation(Settings):
    """Scoring after training"""

    eval: str | Path | Sequence[str | Path] | None = setting(
        None, "What to score; by default data, if that has labels"
    )
