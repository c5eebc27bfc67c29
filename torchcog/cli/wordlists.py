"""What the commands on word lists share: their model, and the settings of their output."""

from dataclasses import dataclass
from pathlib import Path

from torchcog.cli.config.job import Job
from torchcog.cognates.models.base import CognateModel
from torchcog.core.errors import UserError
from torchcog.core.settings import Settings, setting


@dataclass(frozen=True)
class SetsOutput(Settings):
    """Writing cognate sets"""

    flavour: str | None = setting(None, "The variant of the output's format, such as edictor for a table")
    sources: str | Path | None = setting(None, "A BibTeX file, for CLDF that is made from a table")


def trained_model(job: Job) -> CognateModel:
    """The job's model, with the weights of its published matrix, of its checkpoint, or the shipped ones."""
    if job.given.get("matrix") is None:
        return job.stored_model()
    if job.checkpoint is not None:
        raise UserError("matrix and checkpoint both give the scores; leave one out")
    return job.new_model()


def describe_model(model: CognateModel, job: Job) -> str:
    if job.given.get("matrix"):
        return f"model {model.name}, weights from {job.given['matrix']}"
    return job.describe_stored(model) if model.learns else f"model {model.name}"
