"""Where a run goes. It appears only when complete, and replaces an earlier run only on request."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from torchcog.cli.config.job import Plan
from torchcog.cli.runs.journal import METRICS, Journal, Scores
from torchcog.cli.runs.workers import fill_journal
from torchcog.cli.settings import General, Run
from torchcog.core.checkpoint import FILE_NAME
from torchcog.core.errors import UserError
from torchcog.core.files import check_writable, files_in, folder_written_whole, real_path
from torchcog.core.model import Model
from torchcog.core.progress import log

CONFIG = "config.yaml"
SWEEP_TABLE = "sweep.tsv"
SWEEP_PLOT = "sweep.png"
REPORT_TABLE = "report.tsv"
REPORT_PLOT = "report.png"
TAG_TABLE = "tags.tsv"
CONFUSION_PLOT = "confusion.png"
BROWN_PATHS = "paths"
CLUSTER_TABLE = "clusters.tsv"
TAGGING_FILES = (TAG_TABLE, CONFUSION_PLOT, BROWN_PATHS, CLUSTER_TABLE)


class RunFolder:
    """The folder `out` of a plan, which is checked before any work is done, and its journal."""

    def __init__(self, plan: Plan) -> None:
        out, *others = {job.settings(Run).out for job in plan.jobs}
        if others or not out:
            raise UserError(
                "out: a sweep has one folder, in which its jobs are 0, 1 and so on; give one path"
            )
        self._plan = plan
        self.is_sweep = plan.is_sweep
        self.overwrite = plan.jobs[0].settings(General).overwrite
        self.path = Path(out).expanduser()
        if ".." in self.path.parts:  # which may lead through a missing folder to an earlier run
            self.path = real_path(self.path)
        check_writable(self.path / CONFIG)
        self._earlier_files()
        if plan.jobs[0].model_class.task == "tagging" and not self.is_sweep:
            self._check_not_foreign(self.path / name for name in TAGGING_FILES)
        self.journal = Journal(self.path, plan.jobs)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Keep the journal if the work inside is stopped, and else remove it. A launcher fills it first."""
        if n_finished := sum(map(self.journal.has, range(len(self._plan.jobs)))):
            log.info(f"going on with {self.path}, of which {n_finished} job(s) are finished")
        try:
            if self._plan.launch:
                fill_journal(self.journal, self._plan, self._plan.launch)
            yield
        except BaseException:
            if not self.journal.is_empty():
                log.info(f"the work so far is kept; to go on, run the same command with out={self.path}")
            elif not self._plan.launch:  # whose workers may still be running, and whose logs are there
                self.journal.remove()
            raise
        self.journal.remove()

    def finish(self, number: int, model: Model, scores: Scores) -> None:
        """Keep a finished job of a sweep, in case a later one is stopped."""
        if self.is_sweep:
            self.journal.add(number, model, scores)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A folder to fill. Files in `out` that no run wrote are left as they are."""
        with folder_written_whole(self.path) as draft:
            yield draft
            earlier = self._earlier_files()  # again: another run may have finished meanwhile
            new = {self.path / name for name in files_in(draft)}
            self._check_not_foreign(new)
        for file in set(earlier) - new:
            file.unlink()
            if not any(file.parent.iterdir()):
                file.parent.rmdir()

    def _check_not_foreign(self, files: Iterable[Path]) -> None:
        if foreign := set(filter(Path.exists, files)) - set(self._earlier_files()):
            raise UserError(f"{min(foreign)}: is not from an earlier run, and is kept; choose another out=")

    def _earlier_files(self) -> list[Path]:
        """The files of an earlier run in the folder. Raises an error unless they may be replaced."""
        folders = [self.path]
        if self.is_sweep or (self.path / SWEEP_TABLE).exists():
            folders += (folder for folder in self.path.glob("*") if folder.name.isdecimal())
        candidates = [folder / name for folder in folders for name in (FILE_NAME, CONFIG, METRICS)]
        candidates += (folder / name for folder in filter(_holds_tagger, folders) for name in TAGGING_FILES)
        candidates += (self.path / name for name in (SWEEP_TABLE, SWEEP_PLOT, REPORT_TABLE, REPORT_PLOT))
        files = [file for file in candidates if file.exists()]
        if files and not self.overwrite:
            raise UserError(f"out={self.path}: holds an earlier run; choose another or add overwrite=true")
        return files


def _holds_tagger(folder: Path) -> bool:
    """Whether a run of a tagger wrote the folder. Elsewhere, a file called clusters.tsv is the user's."""
    return (folder / CONFIG).is_file() and b"\nclusterer: " in (folder / CONFIG).read_bytes()
