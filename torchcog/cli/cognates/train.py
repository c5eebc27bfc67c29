"""train.py and torchcog train"""

from collections import defaultdict
from collections.abc import Iterator

from torchcog.cli.cognates.jobs import Job, Loader, check_job, score, score_and_store
from torchcog.cli.cognates.settings import new_model, reading_of, selection_of
from torchcog.cli.config import Plan
from torchcog.cli.run_folder import RunFolder
from torchcog.cli.settings import names_in, use_threads
from torchcog.cognates.data.wordlist import WordList
from torchcog.cognates.models.adaptive.model import Adaptive, CodedLists
from torchcog.core.errors import check_flag
from torchcog.core.progress import log

# Jobs share their examples if they agree in these, and in the examples' kind, reading and selection.
BATCH_KEYS = ("data", "threads", "device")


def train(plan: Plan) -> None:
    for settings in plan.jobs:
        check_job(settings)
        selection_of(settings)
        check_flag("unseen", settings.get("unseen", False))
    models = [new_model(settings) for settings in plan.jobs]
    folder, loader = RunFolder(plan), Loader()

    jobs = []
    for number, (settings, model) in enumerate(zip(plan.jobs, models, strict=True)):
        data = loader.read("data", settings)
        coded = {name: x for name, x in data.items() if isinstance(x, WordList) and x.cognates is not None}
        jobs.append(
            Job(
                number,
                settings,
                model,
                coded if settings["eval"] is None else loader.coded("eval", settings),
                {},
            )
        )

    with folder.working():
        batches = defaultdict(list)
        for job in jobs:
            if folder.journal.has(job.number):
                jobs[job.number] = job._replace(model=type(job.model).load(folder.journal.folder(job.number)))
            elif job.model.learns and not job.model.trained_on:
                choices = job.model.examples, reading_of(job.settings), selection_of(job.settings)
                batches[*choices, *(str(job.settings[key]) for key in BATCH_KEYS)].append(job)
        for batch in batches.values():
            for trained in _train(batch, loader):
                if plan.is_sweep:  # so that they are finished if a later training is stopped
                    score(trained, folder)
        loader.announce()
        score_and_store(jobs, folder)


def _train(jobs: list[Job], loader: Loader) -> Iterator[list[Job]]:
    """Draw the jobs' examples once, and fit the models of each kind to them together. Yields those jobs."""
    settings = jobs[0].settings
    use_threads(settings["threads"])
    parts, source = loader.read("data", settings).values(), " and ".join(names_in("data", settings))
    examples = jobs[0].model.examples(parts, source, selection_of(settings), settings["device"])
    loader.announce()
    if isinstance(examples, CodedLists):
        yield from _train_on_codes(jobs, examples)
        return
    for kind in dict.fromkeys(type(job.model) for job in jobs):
        alike = [job for job in jobs if type(job.model) is kind]
        models = [job.model for job in alike]
        how_many = f" with {len(models)} settings" if len(models) > 1 else ""
        log.info(f"training {kind.name}{how_many} on {examples.size}")
        kind.fit_together(models, examples, settings["device"])
        yield alike


def _train_on_codes(jobs: list[Job], coded: CodedLists) -> Iterator[list[Job]]:
    """With `unseen`, each list is scored by a model of its own, fitted on no list of its family."""
    for settings in dict.fromkeys(str(job.model.settings) for job in jobs):
        alike = [job for job in jobs if str(job.model.settings) == settings]
        unseen = [words for job in alike if job.settings["unseen"] for words in job.wordlists.values()]
        log.info(f"training adaptive on {coded.size}" + ", and without each family" * bool(unseen))
        whole = Adaptive(**alike[0].model.settings)
        stand_ins = whole.fit_with_stand_ins(coded, unseen)
        for job in alike:
            job.model.take_weights(whole)
            job.model.trained_on = whole.trained_on
            if job.settings["unseen"]:
                job.stand_ins.update({name: stand_ins[words] for name, words in job.wordlists.items()})
        yield alike
