"""Whether train.py or evaluate.py is to find cognates, tags, or names and trees."""

from functools import cache

from omegaconf import OmegaConf

from torchcog.cli.config import CONF, Settings
from torchcog.core.errors import UserError

OWN_CONFIGS = {"cognates": ("wordlists", "pairs"), "tagging": ("corpora",)}
EXAMPLES = {"cognates": "word lists, such as model=lexstat", "tagging": "text, such as model=cipher_avg"}


def split_by_task(jobs: list[Settings]) -> tuple[str, list[Settings]]:
    """The jobs' task, and their settings without those of the other."""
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
    return task, [{key: value for key, value in job.items() if key not in foreign} for job in jobs]


def _task_of(job: Settings) -> str:
    if job["model"] is None and job.get("checkpoint") is not None:
        from torchcog.core.checkpoint import load_checkpoint  # slow to import

        return load_checkpoint(str(job["checkpoint"]))[1].get("task", "cognates")
    return "tagging" if "clusterer" in job else "downstream" if "tagger" in job else "cognates"


@cache
def _defaults(task: str) -> Settings:
    configs = [OmegaConf.load(CONF / f"{name}.yaml") for name in OWN_CONFIGS[task]]
    return {str(key): value for key, value in OmegaConf.merge(*configs).items()}
