"""Running a command line: Hydra composes a config for each job, and the command checks and runs them.

Which settings a job has depends on its model, which the config itself may choose. So the schema in Hydra's
`ConfigStore` has the command's defaults, and an empty place for every other key that is typed or swept.
`Command.jobs` then refuses the keys that the model lacks.
"""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import MISSING, DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from hydra_plugins.torchcog_sweeper import BatchSweeper, BatchSweeperConf
from torchcog.cli.config.command import Command, task_module
from torchcog.cli.config.command_line import CommandLine, parse_command_line
from torchcog.cli.config.job import Plan, defaults_of
from torchcog.cli.config.quoting import escaped, key_of, with_text_quoted
from torchcog.cli.settings import General
from torchcog.core.catalogue import CONF
from torchcog.core.errors import UserError

# Whatever the config, Hydra must leave the disk and the standard output to the command.
QUIET_HYDRA = (
    "hydra/job_logging=none",
    "hydra/hydra_logging=none",
    "hydra.output_subdir=null",
    "hydra.run.dir=.",
)


def run_command(command: Command, arguments: list[str]) -> None:
    """Run the jobs that a verb's arguments ask for, or print their settings."""
    line = parse_command_line(arguments, takes_files=command.run is not None)
    plan = compose_plan(command, line)
    if not plan.jobs:  # Hydra has answered a flag such as --info, or has run the trials of a search
        return
    job = plan.jobs[0]
    if line.only_shows_config:
        if len(plan.jobs) > 1:
            print(f"# the first of {len(plan.jobs)} jobs")
        values = job.values(job.stored_model() if job.checkpoint else None)
        print(OmegaConf.to_yaml(escaped(values)), end="")
    elif command.run is None:
        task_module(job.model_class.task).run(plan)
    elif not line.inputs:
        raise UserError(f"required: words or a text to read; see torchcog {command.name} --help")
    else:
        if line.output is None and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        job.settings(General).use_threads()
        command.run(job, list(line.inputs), line.output)


def compose_plan(command: Command, line: CommandLine) -> Plan:
    """The jobs of a command line, to be run together.

    A sweeper other than torchcog's, such as Optuna, chooses each job by the scores of those before. Its jobs
    are run here, one at a time, and the plan is empty.
    """
    defaults = defaults_of(*command.settings)
    typed_keys = list(map(key_of, line.overrides))
    callback = {"_target_": f"{__name__}.PrepareSweep", "only_shows_config": line.only_shows_config}
    ConfigStore.instance().store("command_settings", _empty_places(typed_keys) | defaults)
    ConfigStore.instance().store("swept_settings", {"hydra": {"callbacks": {"prepare_sweep": callback}}})
    plan = Plan(command.name, [])
    configs = []

    def take_job(config: DictConfig, batch_sweeper: BatchSweeper | None = None) -> float | None:
        nonlocal plan
        configs.append(_given_values(config, defaults, typed_keys))
        if batch_sweeper is not None:
            launch = batch_sweeper.launch if batch_sweeper.has_launcher else None
            plan = Plan(command.name, [], is_sweep=True, launch=launch)
        elif command.run is None and HydraConfig.get().mode == RunMode.MULTIRUN:
            return _run_trial(command, configs.pop())
        return None

    overrides = [with_text_quoted(override, command, line.is_multirun) for override in line.overrides]
    with _errors_in_one_line():
        if command.run and not line.hydra_flags:  # this takes half the time of a whole Hydra app
            with hydra.initialize_config_dir(str(CONF), version_base="1.3"):
                take_job(hydra.compose(command.name, overrides))
        else:
            _run_hydra(take_job, command.name, [*overrides, *line.hydra_flags])
    return plan._replace(jobs=command.jobs(configs)) if configs else plan


@dataclass
class PrepareSweep(Callback):
    """Hydra calls this before its sweeper composes the jobs."""

    only_shows_config: bool

    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        sweeper = config.hydra.sweeper
        ConfigStore.instance().store("swept_settings", _empty_places(sweeper.get("params") or {}))
        if "direction" in sweeper:  # Optuna minimises by default, but every main score is better when higher
            sweeper.direction = "maximize"
        if self.only_shows_config and sweeper._target_ != BatchSweeperConf._target_:
            config.hydra.sweeper = BatchSweeperConf()  # any other would run its trials


def _empty_places(keys: Iterable[str]) -> dict[str, str]:
    return {key: MISSING for key in keys if key.isidentifier()}


def _given_values(config: DictConfig, defaults: dict[str, Any], typed_keys: list[str]) -> dict[str, Any]:
    """The values that the user gave. `model` is the content of the model's file, if one was chosen."""
    values = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True))
    return {
        key: value
        for key, value in values.items()
        if value != MISSING and (key in typed_keys or value != defaults.get(key, MISSING))
    }


def _run_trial(command: Command, given: dict[str, Any]) -> float:
    """Run one job of a search in the folder that Hydra made for it, and return its main score."""
    [job] = command.jobs([given | {"out": HydraConfig.get().runtime.output_dir}])
    score = task_module(job.model_class.task).run(Plan(command.name, [job]))
    if score is None:
        raise UserError("the sweeper needs a score; give data or eval that has labels")
    return score


def _run_hydra(task: Callable[..., Any], config_name: str, arguments: list[str]) -> None:
    """`hydra.main` reads sys.argv, and raises its errors only if the environment says so."""
    os.environ["HYDRA_FULL_ERROR"] = "1"
    program_arguments = sys.argv
    sys.argv = [sys.argv[0], *QUIET_HYDRA, *arguments]
    try:
        hydra.main(str(CONF), config_name, version_base="1.3")(task)()
    finally:
        sys.argv = program_arguments


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    """Turn Hydra's errors, which speak of its own workings at length, into a `UserError`."""
    try:
        yield
    except UserError:
        raise
    except MissingConfigException as error:
        choice = str(error.missing_cfg_file).replace("/", "=")
        cure = f"choose one of {', '.join(error.options)}" if error.options else "no such config; see --help"
        if plugin := re.match(r"hydra=(launcher|sweeper)=(joblib|submitit|optuna)", choice):
            choice = f"hydra/{plugin[1]}"
            cure = f'needs its plugin; in a clone, run pip install ".[{plugin[2]}]"'
        raise UserError(f"{choice}: {cure}") from error
    except OverrideParseException as error:
        raise UserError(
            f"cannot read the setting '{error.override}'; write key=value, or see --help"
        ) from error
    except (HydraException, OmegaConfBaseException, ValueError) as error:
        problem = str(error).splitlines()[0].rstrip(".")
        if key := re.match(r"Ambiguous value for argument '(.*)'", problem):
            problem = f"{key[1]}: several values; sweep them with train.py -m, or write a list as [a,b]"
        raise UserError(f"{problem}; see --help") from error
