"""Command lines to plain dictionaries of settings, through Hydra."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from torchcog.cli.overrides import for_hydra, key_of
from torchcog.core.errors import UserError

Settings = dict[str, Any]
Launch = Callable[[Callable[[int], Any], list[int], Path], list[Any]]  # see hydra_plugins

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has conf/ inside the package, a checkout beside it.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
# Among the settings, the keys that the command line names. Those count even if they have their default.
GIVEN = "given"


class Plan(NamedTuple):
    """What a command line of train.py or evaluate.py asks for."""

    script: str
    jobs: list[Settings]
    is_sweep: bool = False
    launch: Launch | None = None
    task: str = ""


def plan_of(script: str, arguments: list[str]) -> Plan:
    if script == "evaluate" and any(
        re.match("experiment=(grid|cognates_|leave_family_out|adaptive_|tagging_(names|table[45]))", x)
        for x in arguments
    ):
        raise UserError("experiment: this one trains models; run it with train.py")
    plan = Plan(script, [])

    @hydra.main(config_path=str(CONF), config_name=script, version_base="1.3")
    def collect(config: DictConfig, launch: Launch | None = None) -> None:
        nonlocal plan
        job = _plain(config, arguments)
        plan = Plan(script, [*plan.jobs, job], HydraConfig.get().mode == RunMode.MULTIRUN, launch)

    has_lists = "-m" in arguments or "--multirun" in arguments
    # Hydra wants its flags before or after all overrides; users put -m anywhere.
    overrides = [
        for_hydra(argument, has_lists) for argument in arguments if argument not in ("-m", "--multirun")
    ]
    if has_lists or any(argument.startswith("experiment=") for argument in arguments):
        overrides = list(map(_per_job, overrides))
    with _hydra_command_line(["-m"] * has_lists + overrides), _errors_in_one_line():
        collect()
    return plan


def verb_settings(verb: str, overrides: list[str]) -> Settings:
    with _errors_in_one_line(), hydra.initialize_config_dir(str(CONF), version_base="1.3"):
        config = hydra.compose(verb, [for_hydra(override, False) for override in overrides])
        settings = _plain(config, overrides)
    # A default model lends its settings, but must not contradict a checkpoint.
    given = set(settings[GIVEN])
    lent = _model_keys() - given if settings["checkpoint"] is not None else set()
    if "model" in given:
        return settings
    return {key: value for key, value in settings.items() if key not in lent} | {"model": None}


def _plain(config: DictConfig, arguments: list[str]) -> Settings:
    settings = cast(Settings, OmegaConf.to_container(config, resolve=True, throw_on_missing=True))
    return settings | {GIVEN: sorted(settings.keys() & map(key_of, arguments))}


def _per_job(override: str) -> str:
    """Hydra tries a single value on the default model, which may lack the key; a list it leaves alone."""
    key, _, value = override.partition("=")
    is_single = re.fullmatch(r"[\w.+-]+|'[^']*'|\[[^][]*\]", value)
    return f"{key}=choice({value})" if is_single and key in _model_keys() else override


@cache
def _model_keys() -> set[str]:
    paths = [*CONF.glob("model/*.yaml"), CONF / "downstream.yaml"]
    keys = {str(key) for path in paths for key in OmegaConf.load(path)}
    return keys - {"model", "defaults"}


@contextmanager
def _hydra_command_line(arguments: list[str]) -> Iterator[None]:
    """`hydra.main` reads sys.argv, and raises its errors only if the environment says so."""
    argv, sys.argv = sys.argv, [sys.argv[0], *arguments]
    os.environ["HYDRA_FULL_ERROR"] = "1"
    try:
        yield
    finally:
        sys.argv = argv


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except MissingConfigException as error:
        choice = str(error.missing_cfg_file).replace("/", "=")
        cure = f"choose one of {', '.join(error.options)}" if error.options else "no such config; see --help"
        if extra := re.match(r"hydra=launcher=(joblib|submitit)", choice):
            choice, cure = "hydra/launcher", f'needs its plugin; in a clone, run pip install ".[{extra[1]}]"'
        raise UserError(f"{choice}: {cure}") from error
    except OverrideParseException as error:
        raise UserError(
            f"cannot read the setting '{error.override}'; write key=value, or see --help"
        ) from error
    except (HydraException, OmegaConfBaseException, ValueError) as error:
        problem = str(error).splitlines()[0].rstrip(".")
        if key := re.match(r"Could not override '(.*?)'", problem):
            problem = f"{key[1]}: no such setting for this command and model"
        elif key := re.match(r"Ambiguous value for argument '(.*)'", problem):
            problem = f"{key[1]}: several values; sweep them with train.py -m, or write a list as [a,b]"
        raise UserError(f"{problem}; see --help") from error
