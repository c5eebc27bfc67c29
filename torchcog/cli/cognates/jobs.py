"""What train.py and evaluate.py share: loading data once, scoring, and storing the results."""

from functools import partial
from itertools import groupby
from typing import NamedTuple

from torchcog.cli.cognates.settings import check_common, cluster_options, reading_of
from torchcog.cli.config import Settings
from torchcog.cli.journal import Scores
from torchcog.cli.results import Result, store_results
from torchcog.cli.run_folder import RunFolder
from torchcog.cli.settings import names_in, use_threads
from torchcog.cognates.clustering.cluster import cluster
from torchcog.cognates.data.morpheme_list import morphemes_of
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.datasets import Data, as_wordlist, read_data
from torchcog.cognates.io.options import Reading
from torchcog.cognates.models.base import CognateModel
from torchcog.core.errors import UserError, check_choice
from torchcog.core.progress import log, progress_bar, some_of
from torchcog.core.threads import threaded_map
from torchcog.report.papers.cognates import REPORTS, Scored


class Job(NamedTuple):
    number: int
    settings: Settings
    model: CognateModel
    wordlists: dict[str, WordList]  # to score
    stand_ins: dict[str, CognateModel]  # for the lists that are scored by a model fitted without their family

    def model_of(self, name: str) -> CognateModel:
        return self.stand_ins.get(name, self.model)


class Loader:
    """Reads each dataset once. It says what it read only when asked, so that an error stands alone."""

    def __init__(self) -> None:
        self._read: dict[tuple[str, Reading], Data] = {}
        self._n_announced = 0

    def read(self, key: str, settings: Settings) -> Data:
        found: Data = {}
        for name in names_in(key, settings):
            request = name, reading_of(settings)
            if request not in self._read:
                self._read[request] = read_data(*request)
            if twice := found.keys() & self._read[request].keys():
                raise UserError(f"{key}: two files are called {twice.pop()}; score them in separate runs")
            found |= self._read[request]
        return found

    def coded(self, key: str, settings: Settings) -> dict[str, WordList]:
        wordlists = {name: as_wordlist(data) for name, data in self.read(key, settings).items()}
        for wordlist in wordlists.values():
            if not settings["partial"]:
                wordlist.gold()
            elif morphemes_of(wordlist)[0].codes is None:
                raise UserError(
                    f"{wordlist.source}: no partial cognates to score against; add a COGIDS column"
                )
        return wordlists

    def announce(self) -> None:
        for data in list(self._read.values())[self._n_announced :]:
            log.info("\n".join(map(repr, data.values())))
        self._n_announced = len(self._read)


def check_job(settings: Settings) -> None:
    check_common(settings)
    if settings["report"] is not None:
        check_choice("report", settings["report"], REPORTS)


def score(jobs: list[Job], folder: RunFolder) -> list[Scores]:
    """A sweep's journal gets each job as it is scored, and has those that were scored before."""

    def scores_of(job: Job) -> Scores:
        if folder.journal.has(job.number):
            return folder.journal.scores(job.number)
        folder.finish(job.number, job.model, scores := _score(job))
        return scores

    results = []
    with progress_bar("scoring", len(jobs), "jobs") as bar:
        for threads, alike in groupby(jobs, lambda job: job.settings["threads"]):
            use_threads(threads)
            for scores in threaded_map(scores_of, alike):
                results.append(scores)
                bar.update()
    return results


def score_and_store(jobs: list[Job], folder: RunFolder) -> None:
    _warn_of_seen_data([job for job in jobs if not job.settings.get("unseen")])
    results = score(jobs, folder)
    report = jobs[0].settings["report"]
    stored = [_result(*item) for item in zip(jobs, results, strict=True)]
    store_results(stored, folder, report and partial(REPORTS[report], _scored(jobs, results)), "cognate sets")


def _score(job: Job) -> Scores:
    options = cluster_options(job.settings | {"partial": bool(job.settings["partial"])})

    def score_of(name: str) -> dict[str, float]:
        sets = cluster(job.wordlists[name], job.model_of(name), **options)
        return (sets.parts.sets if sets.parts else sets).score()._asdict()

    return dict(zip(job.wordlists, threaded_map(score_of, job.wordlists), strict=True))


def _warn_of_seen_data(jobs: list[Job]) -> None:
    seen = (name for job in jobs for name, words in job.wordlists.items() if job.model.has_seen(words))
    if names := list(dict.fromkeys(seen)):
        log.warning(
            f"the weights were fitted on the cognate sets of {some_of(names, 20)} in some edition, "
            "so these scores are too high; train.py experiment=leave_family_out gives fair ones"
        )


def _result(job: Job, scores: Scores) -> Result:
    used = job.model.partitioner(job.settings["partition"], job.settings["threshold"], job.settings["seed"])
    resolved = job.settings | {"partition": used.method, "threshold": used.threshold}
    return Result(resolved, scores, job.model.save)


def _scored(jobs: list[Job], results: list[Scores]) -> list[Scored]:
    return [
        Scored(name, job.wordlists[name], job.model, score["f"])
        for job, scores in zip(jobs, results, strict=True)
        for name, score in scores.items()
    ]
