"""The `torchcog` command: its help, its choice of verb, and errors as one line each."""

import gc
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
LOGGERS = ("torchcog", "hydra_plugins.hydra_optuna_sweeper")  # the second names the best trial
OBJECTS_PER_COLLECTION = 1_000_000  # more than importing PyTorch, Numba and SciPy makes
OUT_OF_MEMORY = re.compile("out of memory|can't allocate memory")  # PyTorch's words for the GPU and the CPU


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
    """Print the version or a help text, or import the verb and run it."""
    verb = arguments[0] if arguments else ""
    if "--version" in arguments:
        print(import_module("importlib.metadata").version("torchcog"))
    elif "--help" in arguments or "-h" in arguments:
        print((HELP / f"{verb if verb in VERBS else 'torchcog'}.txt").read_text("utf-8"), end="")
    elif verb in VERBS:
        from torchcog.cli.config.composing import run_command

        run_command(import_module(f"torchcog.cli.verbs.{verb}").COMMAND, arguments[1:])
    else:
        raise UserError(f"begin with one of {', '.join(VERBS)}; see torchcog --help")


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
