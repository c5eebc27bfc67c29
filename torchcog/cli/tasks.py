"""Whether train.py or evaluate.py is to find cognates, tags, or names and trees."""

from functools import cache
from importlib import import_module

from omegaconf import OmegaConf

from torchcog.cli.config import CONF, Plan, Settings
from torchcog.core.errors import UserError

MODULES = {"cognates": "cognates.{script}", "tagging": "tagging.jobs", "downstream": "downstream.jobs"}
OWN_CONFIGS = {"cognates": ("wordlists", "pairs"), "tagging": ("corpora",)}
EXAMPLES = {"cognates": "word lists, such as model=lexstat", "tagging": "text, such as model=cipher_avg"}


def run_plan(plan: Plan) -> None:
    module = import_module(f"torchcog.cli.{MODULES[plan.task].format(script=plan.script)}")
    getattr(module, plan.script)(plan)


def with_task(plan: Plan) -> Plan:
    """The jobs' settings lose those of the other tasks."""
    jobs = plan.jobs
    tasks = set(map(_task_of, jobs))
    if len(tasks) > 1:
        raise UserError("model: these are for different tasks; sweep them separately")
    [task] = tasks
    other = "tagging" if task == "cognates" else "cognates"
    foreign = _defaults(other)
    for job in jobs:
        for key in job.keys() & foreign.keys():
            if job[key] != foreign[key]:
                raise UserError(f"{key}: is only for a model of {EXAMPLES[other]}; name one, or leave it out")
    return plan._replace(task=task, jobs=[{k: x for k, x in job.items() if k not in foreign} for job in jobs])


def _task_of(job: Settings) -> str:
    if job["model"] is None and job.get("checkpoint") is not None:
        from torchcog.core.checkpoint import load_checkpoint  # slow to import

        return load_checkpoint(str(job["checkpoint"]))[1].get("task", "cognates")
    return "tagging" if "clusterer" in job else "downstream" if "tagger" in job else "cognates"


@cache
def _defaults(task: str) -> Settings:
    configs = [OmegaConf.load(CONF / f"{name}.yaml") for name in OWN_CONFIGS[task]]
    return {str(key): value for key, value in OmegaConf.merge(*configs).items()}
