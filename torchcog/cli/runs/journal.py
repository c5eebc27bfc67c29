"""The finished part of a run that is not yet complete, so that the same command goes on where it stopped."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from torchcog.cli.config.job import Job
from torchcog.core.checkpoint import FILE_NAME
from torchcog.core.files import folder_written_whole
from torchcog.core.model import Model

Scores = dict[str, dict[str, float]]  # by dataset, then by measure
METRICS = "metrics.json"
WITHOUT_EFFECT = ("out", "overwrite", "threads", "report")  # on what a finished job holds


class Journal:
    """Holds a folder like that of a single run for each finished job. Workers fill it too."""

    def __init__(self, out: Path, jobs: list[Job]) -> None:
        self.root = out / ".unfinished" if out.is_dir() else out.with_name(f".{out.name}.unfinished")
        self.path = self.root / _fingerprint(jobs)

    def folder(self, number: int) -> Path:
        return self.path / str(number)

    def snapshot(self, number: int) -> Path:
        """The file for the state of a training that is under way."""
        return self.path / f"{number}.safetensors"

    def has(self, number: int) -> bool:
        return all((self.folder(number) / name).is_file() for name in (FILE_NAME, METRICS))

    def scores(self, number: int) -> Scores:
        return json.loads((self.folder(number) / METRICS).read_text())["datasets"]

    def add(self, number: int, model: Model, scores: Scores) -> None:
        with folder_written_whole(self.folder(number)) as draft:
            model.save(draft)
            (draft / METRICS).write_text(json.dumps({"datasets": scores}))

    def is_empty(self) -> bool:
        return not any(self.root.rglob("*.safetensors"))

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)


def _fingerprint(jobs: list[Job]) -> str:
    """A hash of what must be unchanged for work to be reused: settings, their files and our version."""
    settings = [job.values() | dict.fromkeys(WITHOUT_EFFECT) for job in jobs]
    names = sorted({name for job in jobs for name in job.paths()})
    files = [
        (str(file), file.stat().st_size, file.stat().st_mtime_ns) for name in names for file in _files(name)
    ]
    return hashlib.sha256(str((version("torchcog"), settings, files)).encode()).hexdigest()[:16]


def _files(name: str) -> Iterator[Path]:
    """The files behind a path: itself, those of a folder, or the tables beside a CLDF dataset's metadata."""
    path = Path(name).expanduser()
    others = path.parent.glob("*.csv") if path.suffix == ".json" else path.rglob("*")
    for file in (path, *sorted(others)):
        if file.is_file() and not any(part.endswith(".unfinished") for part in file.parts):
            yield file
