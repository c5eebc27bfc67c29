"""The jobs of a sweep in other processes, through one of Hydra's launchers."""

import io
import os
from contextlib import redirect_stdout
from functools import partial

import torch

from torchcog.cli.config import Launch, Plan, Settings
from torchcog.cli.journal import Journal
from torchcog.cli.tasks import run_plan
from torchcog.core.errors import UserError
from torchcog.core.progress import log


def fill_journal(journal: Journal, plan: Plan, launch: Launch) -> None:
    """Each job that is not finished becomes a single run, whose folder is in the journal."""
    jobs = {
        index: job | {"out": str(journal.folder(index)), "overwrite": True, "report": None}
        for index, job in enumerate(plan.jobs)
        if not journal.has(index)
    }
    if not jobs:
        return
    log.info(f"launching {len(jobs)} job(s)")
    try:
        faults = launch(partial(_work, plan.task, plan.script, jobs), list(jobs), journal.path / "launcher")
    except Exception as error:  # each launcher has its own
        reason = str(error).strip().partition("\n")[0]
        raise UserError(
            f"a worker died or could not start ({type(error).__name__}: {reason}); "
            "if it lacked memory or time, give each more, or run fewer at once"
        ) from error
    if fault := next(filter(None, faults), None):
        raise UserError(fault)


def _work(task: str, script: str, jobs: dict[int, Settings], index: int) -> str | None:
    """Returns what went wrong, if the user can mend it."""
    take_gpu(index)
    try:
        with redirect_stdout(io.StringIO()):
            run_plan(Plan(script, [jobs[index]], task=task))
    except (UserError, OSError) as error:
        return f"job {index}: {error}"
    return None


def take_gpu(index: int) -> None:
    """A process that sees several GPUs keeps the one that falls to its first job."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    gpus = list(map(str, range(torch.cuda.device_count()))) if visible is None else visible.split(",")
    if len(gpus) > 1:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpus[index % len(gpus)]
