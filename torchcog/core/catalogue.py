"""The models that come with torchcog. Each has a file conf/model/NAME.yaml, whose `_target_` is its class."""

from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import yaml

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has conf/ inside the package, a checkout beside it.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"


def model_names(task: str = "") -> list[str]:
    """The names that `model=` takes: all, or those of one task, which is also the package that holds them."""
    return [name for name, target in _targets().items() if target.startswith(f"torchcog.{task}")]


def model_class(name: str) -> Any:
    """Import the class of one of `model_names()`."""
    return resolve_name(_targets()[name])


@cache
def _targets() -> dict[str, str]:
    files = sorted(CONF.glob("model/*.yaml"))
    return {file.stem: yaml.safe_load(file.read_bytes())["_target_"] for file in files}
