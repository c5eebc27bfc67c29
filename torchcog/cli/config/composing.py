"""Running a command line: Hydra composes a config for each job, and the command checks and runs them.

Which settings a job has depends on its model, which the config itself may choose. So the schema in Hydra's
`ConfigStore` has the command's defaults, and an empty place for every other key that is typed or swept.
`Command.jobs` then refuses the keys that the model lacks.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple, cast

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import MISSING, DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from torchcog.cli.config.command import Command, task_module
from torchcog.cli.config.job import Job, Launch, Plan, defaults_of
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


class CommandLine(NamedTuple):
    """The arguments that follow a verb."""

    overrides: list[str]  # key=value
    inputs: Sequence[str] = ()
    output: str | None = None
    only_shows_config: bool = False  # --cfg job
    hydra_flags: Sequence[str] = ()


def run_command(command: Command, line: CommandLine) -> None:
    """Run the jobs of a command line, or print their settings."""
    if command.run is None and (line.inputs or line.output):
        raise UserError(f"{[*line.inputs, '-o'][0]}: write key=value, as in data=PATH out=FOLDER; see --help")
    if command.run and "--multirun" in line.hydra_flags:
        raise UserError(f"{command.name}: does not sweep; train and evaluate do")
    plan = compose_plan(command, line)
    if not plan.jobs:  # Hydra has answered a flag such as --info, or has run the trials of a search
        return
    job = plan.jobs[0]
    if line.only_shows_config:
        if len(plan.jobs) > 1:
            print(f"# the first of {len(plan.jobs)} jobs")
        print(OmegaConf.to_yaml(escaped(job.values(job.stored_model() if job.checkpoint else None))), end="")
    elif command.run is None:
        task_module(job.model_class.task).run(plan)
    elif not line.inputs:
        raise UserError(f"required: words or a text to read; see torchcog {command.name} --help")
    else:
        job.settings(General).use_threads()
        command.run(job, list(line.inputs), line.output)


def compose_plan(command: Command, line: CommandLine) -> Plan:
    """The jobs of a command line, to be run together.

    A sweeper other than torchcog's, such as Optuna, chooses each job by the scores of those before. Its jobs
    are run here, one at a time, and the plan is empty.
    """
    defaults = defaults_of(*command.settings)
    typed_keys = list(map(key_of, line.overrides))
    ConfigStore.instance().store("command_settings", _empty_places(typed_keys) | defaults)
    ConfigStore.instance().store("swept_settings", {})
    plan = Plan(command.name, [])
    configs = []

    def take_job(config: DictConfig, launch: Launch | None = None) -> float | None:
        nonlocal plan
        given = _given_values(config, defaults, typed_keys)
        is_sweep = HydraConfig.get().mode == RunMode.MULTIRUN
        if (
            is_sweep
            and command.run is None
            and not HydraConfig.get().sweeper._target_.endswith(".BatchSweeper")
        ):
            return _run_trial(command, command.jobs([given])[0])
        configs.append(given)
        plan = Plan(command.name, [], is_sweep, launch)
        return None

    overrides = [
        with_text_quoted(override, command, "--multirun" in line.hydra_flags) for override in line.overrides
    ]
    with _errors_in_one_line():
        if command.run and not line.hydra_flags:  # this takes half the time of a whole Hydra app
            with hydra.initialize_config_dir(str(CONF), version_base="1.3"):
                configs.append(_given_values(hydra.compose(command.name, overrides), defaults, typed_keys))
        else:
            _run_hydra(take_job, command.name, [*overrides, *line.hydra_flags])
    return plan._replace(jobs=command.jobs(configs)) if configs else plan


class PrepareSweep(Callback):
    """Hydra calls this before its sweeper composes the jobs."""

    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        sweeper = config.hydra.sweeper
        ConfigStore.instance().store("swept_settings", _empty_places(sweeper.get("params") or {}))
        if "direction" in sweeper:  # Optuna minimises by default, but every main score is better when higher
            sweeper.direction = "maximize"


def _empty_places(keys: Iterable[str]) -> dict[str, str]:
    return {key: MISSING for key in keys if key.isidentifier()}


def _given_values(config: DictConfig, defaults: dict[str, Any], typed_keys: list[str]) -> dict[str, Any]:
    """The values that the user gave: those of the model's file, and over them all the others."""
    values = cast(dict[str, Any], OmegaConf.to_container(config, resolve=True))
    model_file = values.pop("model") if isinstance(values.get("model"), dict) else {}
    return model_file | {
        key: value
        for key, value in values.items()
        if value != MISSING and (key in typed_keys or value != defaults.get(key, MISSING))
    }


def _run_trial(command: Command, job: Job) -> float:
    """Run one job of a search in the folder that Hydra made for it, and return its main score."""
    job = replace(job, given=job.given | {"out": HydraConfig.get().runtime.output_dir})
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
