"""The `torchcog` command. Each verb imports what it needs, so that help and typos are answered at once."""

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
from importlib.metadata import version
from typing import NoReturn

from torchcog.cli.verbs import SCRIPTS, VERBS
from torchcog.core.errors import UserError

OBJECTS_PER_COLLECTION = 200_000
OUT_OF_MEMORY = re.compile("out of memory|can't allocate memory")  # PyTorch's words for the GPU and the CPU


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see {self.prog} --help")


def program(*script: str) -> NoReturn:
    """`main` as a process. Searching PyTorch's objects for garbage would take a fifth of a short run."""
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    status = main([*script, *sys.argv[1:]])
    if "triton" not in sys.modules:  # which reports as leaks whatever is not collected at the end
        gc.freeze()
    sys.exit(status)


def main(arguments: list[str]) -> int:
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
    if arguments and arguments[0] in SCRIPTS:
        _run_script(arguments[0], arguments[1:])
    else:
        options, later_settings = _parser().parse_known_args(arguments)
        _run_verb(options.verb, options.input, options.output, options.settings + later_settings)


def _run_script(script: str, arguments: list[str]) -> None:
    from torchcog.cli.config import plan_of
    from torchcog.cli.tasks import run_plan, with_task

    if (plan := plan_of(script, arguments)).jobs:  # Hydra answers --help and --cfg itself
        run_plan(with_task(plan))


def _run_verb(verb: str, input: str, output: str | None, overrides: list[str]) -> None:
    from torchcog.cli.config import verb_settings

    settings = verb_settings(verb, overrides)
    if output is None and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    import_module(f"torchcog.cli.{VERBS[verb].module}").run(input, output, settings)


def _parser() -> Parser:
    about = "Cognate sets and part-of-speech tags for languages without annotated data."
    parser = Parser(prog="torchcog", description=about)
    parser.add_argument("--version", action="version", version=version("torchcog"))
    verbs = parser.add_subparsers(required=True, metavar="VERB", dest="verb")
    for name, verb in VERBS.items():
        layout = argparse.RawDescriptionHelpFormatter
        own = verbs.add_parser(name, help=verb.summary, epilog=verb.settings, formatter_class=layout)
        own.add_argument(
            "input", metavar=verb.input_name, help=f"{verb.input}, or a registry name such as sample"
        )
        default = "" if verb.needs_output else " (default: standard output)"
        own.add_argument("-o", "--output", required=verb.needs_output, help=verb.output + default)
        own.add_argument("settings", nargs="*", default=[], metavar="key=value")
    for name, summary in SCRIPTS.items():
        verbs.add_parser(name, help=summary)
    return parser


@contextmanager
def _messages_on_stderr() -> Iterator[None]:
    log, handler = logging.getLogger("torchcog"), logging.StreamHandler()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """So that a scheduler's SIGTERM removes drafts, as Ctrl-C does."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
