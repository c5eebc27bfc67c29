"""The jobs that a command line asks for, without running them."""

from importlib import import_module

from torchcog.cli.config.command_line import parse_command_line
from torchcog.cli.config.composing import compose_plan


def jobs_of(verb, arguments):
    """Every setting of each job, by its key."""
    command = import_module(f"torchcog.cli.verbs.{verb}").COMMAND
    plan = compose_plan(command, parse_command_line(arguments, takes_files=command.run is not None))
    return [job.values() for job in plan.jobs]
