"""The `torchcog` command: its arguments, its help, and errors as one line each."""

import argparse
import gc
import io
import logging
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from torchcog.core.errors import UserError

# `make docs` writes these texts from the declarations of settings, so that help need not wait for PyTorch.
HELP = Path(__file__).with_name("help")
VERBS = sorted(path.stem for path in Path(__file__).with_name("verbs").glob("[a-z]*.py"))
HYDRA_OPTIONS = {"--config-dir": "-cd", "--config-name": "-cn", "--config-path": "-cp", "--package": "-p"}
OVERRIDE = re.compile(r"\+*[\w./@]+=|~\w+$")
LOGGERS = ("torchcog", "hydra_plugins.hydra_optuna_sweeper")  # the second names the best trial
OBJECTS_PER_COLLECTION = 200_000
OUT_OF_MEMORY = re.compile("out of memory|can't allocate memory")  # PyTorch's words for the GPU and the CPU


class ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see {self.prog} --help")


def program(*verb: str) -> NoReturn:
    """Run `main` as a process. Searching PyTorch's objects for garbage would take a fifth of a short run."""
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    status = main([*verb, *sys.argv[1:]])
    if "triton" not in sys.modules:  # which reports as leaks whatever is not collected at the end
        gc.freeze()
    sys.exit(status)


def main(arguments: list[str]) -> int:
    """Run a command line, given without the program's name, and return its exit status."""
    try:
        with _messages_on_stderr(), _termination_as_interrupt():
            _run(arguments)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (UserError, OSError) as error:
        print("error:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except (MemoryError, RuntimeError) as error:
        if not isinstance(error, MemoryError) and not OUT_OF_MEMORY.search(str(error)):
            raise
        print("error: out of memory; free some, or try fewer threads= or device=cpu", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 0


def _run(arguments: list[str]) -> None:
    verb = arguments[0] if arguments else ""
    if "--version" in arguments:
        print(import_module("importlib.metadata").version("torchcog"))
    elif "--help" in arguments or "-h" in arguments:
        print((HELP / f"{verb if verb in VERBS else 'torchcog'}.txt").read_text("utf-8"), end="")
    elif verb in VERBS:
        _run_verb(verb, arguments[1:])
    else:
        raise UserError(f"begin with one of {', '.join(VERBS)}; see torchcog --help")


def _run_verb(verb: str, arguments: list[str]) -> None:
    from torchcog.cli.config.composing import CommandLine, run_command

    parser = ArgumentParser(prog=f"torchcog {verb}", add_help=False, allow_abbrev=False)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--output", "-o")
    parser.add_argument("--multirun", "-m", action="store_true")
    parser.add_argument("--cfg", "-c", choices=("job", "hydra", "all"))
    parser.add_argument("--info", "-i", nargs="?", const="all")
    for option, short_option in HYDRA_OPTIONS.items():
        parser.add_argument(option, short_option, dest=option)
    options, hydra_flags = parser.parse_known_intermixed_args(arguments)

    values = {option: getattr(options, option) for option in HYDRA_OPTIONS}
    values["--info"] = options.info
    values["--cfg"] = None if options.cfg == "job" else options.cfg
    hydra_flags += [f"{option}={value}" for option, value in values.items() if value]
    if options.multirun:
        hydra_flags.append("--multirun")
    overrides = [word for word in options.words if OVERRIDE.match(word) and not os.path.lexists(word)]
    inputs = [word for word in options.words if word not in overrides]
    line = CommandLine(overrides, inputs, options.output, options.cfg == "job", hydra_flags)
    if isinstance(sys.stdout, io.TextIOWrapper) and not options.output and inputs:
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    run_command(import_module(f"torchcog.cli.verbs.{verb}").COMMAND, line)


@contextmanager
def _messages_on_stderr() -> Iterator[None]:
    levels = {log: log.level for log in map(logging.getLogger, LOGGERS)}
    handler = logging.StreamHandler()
    for log in levels:
        log.addHandler(handler)
        log.setLevel(logging.INFO)
    try:
        yield
    finally:
        for log, level in levels.items():
            log.removeHandler(handler)
            log.setLevel(level)


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Treat a scheduler's SIGTERM like Ctrl-C, so that half-written files are removed."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
