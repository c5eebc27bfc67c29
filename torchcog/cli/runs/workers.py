"""The jobs of a sweep in other processes, through one of Hydra's launchers."""

import io
import os
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial

import torch

from torchcog.cli.config.command import task_module
from torchcog.cli.config.job import Job, Launch, Plan
from torchcog.cli.runs.journal import Journal
from torchcog.core.errors import UserError
from torchcog.core.progress import log


def fill_journal(journal: Journal, plan: Plan, launch: Launch) -> None:
    """Launch each unfinished job as a single run, whose folder is in the journal."""
    jobs = {}
    for number, job in enumerate(plan.jobs):
        if not journal.has(number):
            changes = {"out": str(journal.folder(number)), "overwrite": True, "report": None}
            jobs[number] = replace(job, given=job.given | changes)
    if not jobs:
        return
    log.info(f"launching {len(jobs)} job(s)")
    try:
        faults = launch(partial(_work, plan.command, jobs), list(jobs), journal.path / "launcher")
    except Exception as error:  # each launcher raises a class of its own
        reason = str(error).strip().partition("\n")[0]
        raise UserError(
            f"a worker died or could not start ({type(error).__name__}: {reason}); "
            "if it lacked memory or time, give each more, or run fewer at once"
        ) from error
    if fault := next(filter(None, faults), None):
        raise UserError(fault)


def _work(command: str, jobs: dict[int, Job], number: int) -> str | None:
    """Run one job in a worker. Returns what went wrong, if the user can mend it."""
    take_gpu(number)
    try:
        with redirect_stdout(io.StringIO()):
            task_module(jobs[number].model_class.task).run(Plan(command, [jobs[number]]))
    except (UserError, OSError) as error:
        return f"job {number}: {error}"
    return None


def take_gpu(number: int) -> None:
    """A process that sees several GPUs keeps the one that falls to its first job."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    gpus = list(map(str, range(torch.cuda.device_count()))) if visible is None else visible.split(",")
    if len(gpus) > 1:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpus[number % len(gpus)]
