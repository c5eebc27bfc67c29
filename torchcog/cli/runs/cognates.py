"""train.py and evaluate.py for models of cognates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

from torchcog.cli.config.job import Job, Plan
from torchcog.cli.runs.folder import RunFolder
from torchcog.cli.runs.journal import Scores
from torchcog.cli.runs.results import Result, chosen_report, store_results
from torchcog.cli.runs.wordlist_loader import WordListLoader
from torchcog.cli.settings import General
from torchcog.cli.wordlists import describe_model, trained_model
from torchcog.cognates.clustering.cluster import cluster
from torchcog.cognates.clustering.settings import ClusterSettings
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.io.options import Reading
from torchcog.cognates.models.adaptive.model import Adaptive, CodedLists
from torchcog.cognates.models.base import CognateModel
from torchcog.core.progress import first_few, log, progress_bar
from torchcog.core.settings import Settings, setting
from torchcog.core.threads import threaded_map
from torchcog.report.papers.cognates import REPORTS, DatasetScore


@dataclass(frozen=True)
class ScoredClustering(ClusterSettings):
    """Finding cognate sets"""

    keep: bool = field(default=False, init=False)  # kept sets would be scored against themselves


@dataclass(frozen=True)
class HeldOutFamilies(Settings):
    """Fair scores for a model that learns from experts' sets"""

    unseen: bool = setting(False, "Whether each list is scored with weights fitted without its family")


SETTINGS = {
    "train": (ScoredClustering, Reading, Selection, HeldOutFamilies),
    "evaluate": (ScoredClustering, Reading),
}


@dataclass
class Trial:
    """A job with its place in the sweep, its model, and the lists to score by their names."""

    number: int
    job: Job
    model: CognateModel
    wordlists: dict[str, WordList]
    # For a list, the model that was fitted without its family.
    held_out_models: Mapping[WordList, CognateModel] = field(default_factory=dict)


def run(plan: Plan) -> float | None:
    """Train or load each job's model, score it, and write the run's folder. Returns the first job's F."""
    trains = plan.command == "train"
    report = chosen_report(plan, REPORTS)
    models = [job.new_model() if trains else trained_model(job) for job in plan.jobs]
    folder = RunFolder(plan)
    loader = WordListLoader()
    trials = [
        Trial(number, job, model, loader.scored_lists(job, needs_codes=not trains))
        for number, (job, model) in enumerate(zip(plan.jobs, models, strict=True))
    ]
    with folder.working():
        if trains:
            _train(trials, loader, folder)
        loader.announce()
        for description in dict.fromkeys(describe_model(x.model, x.job) for x in trials if not trains):
            log.info(description)
        _warn_of_seen_data(trials)
        scores = _score_all(trials, folder)
        scored_lists = [
            DatasetScore(name, trial.wordlists[name], trial.model, measures["f"])
            for trial, by_list in zip(trials, scores, strict=True)
            for name, measures in by_list.items()
        ]
        results = list(map(_result, trials, scores))
        return store_results(results, folder, report and partial(report, scored_lists), "cognate sets")


def _train(trials: list[Trial], loader: WordListLoader, folder: RunFolder) -> None:
    """Fit the models that the journal lacks, in one batch for all that learn from the same examples."""
    batches = defaultdict(list)
    for trial in trials:
        job = trial.job
        if folder.journal.has(trial.number):
            trial.model = type(trial.model).load(folder.journal.folder(trial.number))
        elif trial.model.learns and not trial.model.trained_on:
            general = job.settings(General)
            data = *job.names("data"), job.settings(Reading), job.settings(Selection)
            batches[trial.model.training_data, data, general.threads, general.device].append(trial)
    for batch in batches.values():
        for trained in _train_batch(batch, loader):
            if folder.is_sweep:  # so that they are finished if a later training is stopped
                _score_all(trained, folder)


def _train_batch(trials: list[Trial], loader: WordListLoader) -> Iterator[list[Trial]]:
    """Draw the examples once, and yield the trials as they are fitted.

    The models of one class are fitted together. Those of `adaptive` take long, so they go one by one.
    """
    job = trials[0].job
    general = job.settings(General)
    general.use_threads()
    source = " and ".join(job.names("data"))
    data = loader.read("data", job).values()
    examples = trials[0].model.training_data(data, source, job.settings(Selection), general.device)
    loader.announce()
    kinds = defaultdict(list)
    for trial in trials:
        kinds[repr(trial.model) if isinstance(trial.model, Adaptive) else trial.model.name].append(trial)
    for alike in kinds.values():
        model = alike[0].model
        if isinstance(model, Adaptive):
            _fit_with_held_out(model, alike, examples)
        else:
            how_many = f" with {len(alike)} settings" if len(alike) > 1 else ""
            log.info(f"training {model.name}{how_many} on {examples.size}")
            type(model).fit_together([trial.model for trial in alike], examples, general.device)
        yield alike


def _fit_with_held_out(model: Adaptive, trials: list[Trial], coded: CodedLists) -> None:
    """Fit one model for all these trials, and for those with `unseen` one more without each list's family."""
    holding_out = [trial for trial in trials if trial.job.settings(HeldOutFamilies).unseen]
    scored = [wordlist for trial in holding_out for wordlist in trial.wordlists.values()]
    log.info(f"training {model.name} on {coded.size}{', and without each family' if scored else ''}")
    held_out_models = model.fit_with_held_out(coded, scored)
    for trial in trials:
        trial.model = model
    for trial in holding_out:
        trial.held_out_models = held_out_models


def _score_all(trials: list[Trial], folder: RunFolder) -> list[Scores]:
    """Each trial's scores. A sweep's journal gets them as they come, and has those from before."""

    def scores_of(trial: Trial) -> Scores:
        if folder.journal.has(trial.number):
            return folder.journal.scores(trial.number)
        scores = _score(trial)
        folder.finish(trial.number, trial.model, scores)
        return scores

    all_scores = []
    with progress_bar("scoring", len(trials), "jobs") as bar:
        for threads, alike in groupby(trials, lambda trial: trial.job.settings(General).threads):
            General(threads=threads).use_threads()
            for scores in threaded_map(scores_of, alike):
                all_scores.append(scores)
                bar.update()
    return all_scores


def _score(trial: Trial) -> Scores:
    """B-cubed scores for each of the trial's lists; with `partial`, those of the morphemes."""
    clustering = trial.job.settings(ScoredClustering)
    options: dict[str, Any] = asdict(clustering) | {"partial": bool(clustering.partial)}
    device = trial.job.settings(General).device

    def b_cubed_of(wordlist: WordList) -> dict[str, float]:
        sets = cluster(wordlist, trial.held_out_models.get(wordlist, trial.model), **options, device=device)
        return (sets.parts.sets if sets.parts else sets).score()._asdict()

    return dict(zip(trial.wordlists, threaded_map(b_cubed_of, trial.wordlists.values()), strict=True))


def _warn_of_seen_data(trials: list[Trial]) -> None:
    """Warn if a model is scored on cognate sets that it was fitted on."""
    seen = dict.fromkeys(
        name
        for trial in trials
        for name, wordlist in trial.wordlists.items()
        if not trial.job.settings(HeldOutFamilies).unseen and trial.model.was_fitted_on(wordlist)
    )
    if seen:
        log.warning(
            f"the weights were fitted on the cognate sets of {first_few(seen, 20)} in some edition, "
            "so these scores are too high; train.py experiment=leave_family_out gives fair ones"
        )


def _result(trial: Trial, scores: Scores) -> Result:
    """The result, whose settings name the partition and the threshold that were really used."""
    clustering = trial.job.settings(ScoredClustering)
    partitioner = trial.model.make_partitioner(clustering.partition, clustering.threshold, clustering.seed)
    resolved = {"partition": partitioner.method, "threshold": partitioner.threshold}
    return Result(trial.job.values(trial.model) | resolved, scores, trial.model.save)
