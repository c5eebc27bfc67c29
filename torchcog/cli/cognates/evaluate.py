"""evaluate.py and torchcog evaluate"""

from torchcog.cli.cognates.jobs import Job, Loader, check_job, score_and_store
from torchcog.cli.cognates.settings import describe, stored_model
from torchcog.cli.config import Plan
from torchcog.cli.run_folder import RunFolder
from torchcog.core.progress import log


def evaluate(plan: Plan) -> None:
    for settings in plan.jobs:
        check_job(settings)
    folder, loader = RunFolder(plan), Loader()
    jobs = []
    for number, settings in enumerate(plan.jobs):
        model = stored_model(settings)
        trained_with = {key: value for key, value in model.settings.items() if key != "seed"}
        jobs.append(
            Job(
                number,
                settings | {"model": model.name} | trained_with,
                model,
                loader.coded("data", settings),
                {},
            )
        )
    loader.announce()
    for description in dict.fromkeys(describe(job.model, job.settings) for job in jobs):
        log.info(description)
    with folder.working():
        score_and_store(jobs, folder)
