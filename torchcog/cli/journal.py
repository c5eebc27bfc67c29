"""The finished part of a run that is not yet complete, so that the same command goes on where it stopped."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from torchcog.cli.config import GIVEN, Settings
from torchcog.cli.overrides import PATH_KEYS
from torchcog.core.checkpoint import FILE_NAME
from torchcog.core.files import folder_written_whole
from torchcog.core.model import Model

Scores = dict[str, dict[str, float]]  # by dataset, then by measure
METRICS = "metrics.json"
WITHOUT_EFFECT = ("out", "overwrite", "threads", "report")


class Journal:
    """Holds a folder like that of a single run for each finished job. Workers fill it too."""

    def __init__(self, out: Path, jobs: list[Settings]) -> None:
        self.root = out / ".unfinished" if out.is_dir() else out.with_name(f".{out.name}.unfinished")
        self.path = self.root / _fingerprint(jobs)

    def folder(self, job: int) -> Path:
        return self.path / str(job)

    def snapshot(self, job: int) -> Path:
        """For the state of a training that is under way."""
        return self.path / f"{job}.safetensors"

    def has(self, job: int) -> bool:
        return all((self.folder(job) / name).is_file() for name in (FILE_NAME, METRICS))

    def scores(self, job: int) -> Scores:
        return json.loads((self.folder(job) / METRICS).read_text())["datasets"]

    def add(self, job: int, model: Model, scores: Scores) -> None:
        with folder_written_whole(self.folder(job)) as draft:
            model.save(draft)
            (draft / METRICS).write_text(json.dumps({"datasets": scores}))

    def is_empty(self) -> bool:
        return not any(self.root.rglob("*.safetensors"))

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)


def _fingerprint(jobs: list[Settings]) -> str:
    """Work is taken over only if the settings, the files that they name and torchcog are the same."""
    settings = [
        {key: value for key, value in job.items() if key not in (*WITHOUT_EFFECT, GIVEN)} for job in jobs
    ]
    values = (job[key] for job in settings for key in PATH_KEYS if job.get(key))
    names = sorted(
        {str(name) for value in values for name in (value if isinstance(value, list) else [value])}
    )
    files = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for x in names for file in _files(x)]
    return hashlib.sha256(str((version("torchcog"), settings, files)).encode()).hexdigest()[:16]


def _files(name: str) -> Iterator[Path]:
    """The tables of a CLDF dataset lie beside its metadata."""
    path = Path(name).expanduser()
    others = path.parent.glob("*.csv") if path.suffix == ".json" else path.rglob("*")
    for file in (path, *sorted(others)):
        if file.is_file() and not any(part.endswith(".unfinished") for part in file.parts):
            yield file
