"""The jobs that a command line asks for, without running them."""

from importlib import import_module

from torchcog.cli.config.composing import CommandLine, compose_plan


def jobs_of(verb, arguments):
    """Every setting of each job, by its key."""
    command = import_module(f"torchcog.cli.verbs.{verb}").COMMAND
    overrides = [argument for argument in arguments if argument != "-m"]
    plan = compose_plan(
        command, CommandLine(overrides, hydra_flags=["--multirun"] if "-m" in arguments else [])
    )
    return [job.values() for job in plan.jobs]
