"""The arguments that follow a verb, sorted into files, settings and Hydra's options."""

import argparse
import os
import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from torchcog.core.errors import UserError

# Hydra's options that take a value, which must not be mistaken for an input, and those that take none.
HYDRA_OPTIONS = {"--config-dir": "-cd", "--config-name": "-cn", "--config-path": "-cp", "--package": "-p"}
HYDRA_FLAGS = ("--resolve", "--run", "-r", "--hydra-help", "--shell-completion", "-sc")
OVERRIDE = re.compile(r"\+*[\w./@]+=|~\w+$")


class CommandLine(NamedTuple):
    """The sorted arguments. `hydra_flags` go to Hydra as they are."""

    overrides: list[str]  # key=value
    inputs: Sequence[str] = ()
    output: str | None = None
    only_shows_config: bool = False  # --cfg job, which torchcog answers, since it knows the model's defaults
    hydra_flags: Sequence[str] = ()

    @property
    def is_multirun(self) -> bool:
        return "--multirun" in self.hydra_flags


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see --help")


def parse_command_line(arguments: list[str], takes_files: bool) -> CommandLine:
    """Sort arguments that come in any order. `takes_files` says whether the verb has inputs and an output."""
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--output", "-o")
    parser.add_argument("--multirun", "-m", action="store_true")
    parser.add_argument("--cfg", "-c", choices=("job", "hydra", "all"))
    parser.add_argument("--info", "-i", nargs="?", const="all")
    for option, short_option in HYDRA_OPTIONS.items():
        parser.add_argument(option, short_option, dest=option)
    options, hydra_flags = parser.parse_known_intermixed_args(arguments)
    if unknown := [flag for flag in hydra_flags if flag not in HYDRA_FLAGS]:
        parser.error(f"{unknown[0]}: no such option; settings are written key=value")

    values = {option: getattr(options, option) for option in HYDRA_OPTIONS}
    values["--info"] = options.info
    values["--cfg"] = None if options.cfg == "job" else options.cfg
    hydra_flags += [f"{option}={value}" for option, value in values.items() if value]
    if options.multirun:
        if takes_files:
            parser.error("-m: this verb does not sweep; train and evaluate do")
        hydra_flags.append("--multirun")

    overrides = list(filter(OVERRIDE.match, options.words))
    inputs = [word for word in options.words if word not in overrides]
    if takes_files and not inputs and overrides and os.path.lexists(overrides[0]):  # a file such as a=b.tsv
        inputs.append(overrides.pop(0))
    if not takes_files and (inputs or options.output):
        parser.error(f"{inputs[0] if inputs else '-o'}: write key=value, as in data=PATH out=FOLDER")
    return CommandLine(overrides, inputs, options.output, options.cfg == "job", hydra_flags)
