"""What the commands on running text share: reading the texts that a job names, its tagger, and its output."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from torchcog.cli.config.job import Job
from torchcog.cli.settings import General
from torchcog.core.errors import UserError
from torchcog.core.files import real_path
from torchcog.core.outputs import check_output
from torchcog.core.progress import log
from torchcog.core.settings import Settings, setting
from torchcog.data.registry import registry_files
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.languages import iso_code
from torchcog.tagging.io.datasets import language_of, public_languages, read_parts
from torchcog.tagging.io.output import OUTPUTS
from torchcog.tagging.io.settings import TextReading
from torchcog.tagging.models.transfer.model import Transfer

BY_LANGUAGE = ("ud", "masakhaner1", "masakhaner2", "multiner")  # public data in which lang= picks the files
MAX_LISTED_FILES = 11


@dataclass(frozen=True)
class TextLearning(Settings):
    """Learning from text"""

    lang: str | None = setting(
        None,
        "The text's language; it picks the files of public data such as ud, and is never a parent",
        commas_sweep="always",
    )
    corpus: str | Path | Sequence[str | Path] | None = setting(None, "More text to learn from")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lang is not None and not self.lang[:1].isalpha():
            raise UserError(f"lang={self.lang}: give one language code, such as fr or swh")


@dataclass(frozen=True)
class TextOutput(Settings):
    """Writing text"""

    output: str = setting("auto", "The output's format; auto goes by its name and the input", choices=OUTPUTS)


class Texts(NamedTuple):
    """The files that a setting names."""

    files: list[Corpus]
    scored: dict[str, Corpus]  # those to score against, by their stems
    lang: str | None


def text_model(job: Job) -> Any:
    """The model in the job's checkpoint, or else an untrained one."""
    if job.checkpoint is not None:
        if job.names("corpus"):
            raise UserError("corpus: a checkpoint learns no more; leave out one of the two")
        return job.stored_model()
    model = job.new_model()
    if isinstance(model, Transfer) and model.weights is not None:
        model.stored_ensemble.check_clustering(job.given)  # the model cannot tell a typed default
    return model


def trained_text_model(job: Job) -> Any:
    """The model in the job's checkpoint, for the commands that have no other."""
    if job.checkpoint is None:
        name = job.model_class.name
        raise UserError(f"checkpoint: is needed; run train.py model={name}, and give its out= folder")
    return text_model(job)


def announce_stored(model: Any, job: Job, corpus: Corpus) -> None:
    """Log where a model's weights are from, and how any hints that were given beside them fit the text."""
    log.info(job.describe_stored(model))
    if isinstance(model, Transfer) and job.given.get("hints") is not None:
        model.report_hints(corpus)


def with_letters_of(model: Any, job: Job) -> Job:
    """A stored model reads text with the letters that it was trained with, unless the job gives others."""
    if model.letters is None:
        return job
    return replace(job, given=job.given | {"letters": job.given.get("letters", model.letters) or ""})


def warn_if_parent(lang: str | None, parent_langs: Iterable[str | None]) -> None:
    if lang and iso_code(lang) in map(iso_code, filter(None, parent_langs)):
        log.warning(f"{lang} is among this model's parents, so its score is not that of an unseen language")


def output_path(name: str | None, inputs: list[str], job: Job) -> Path | None:
    """The checked path that a verb writes its text to, or None for standard output."""
    if not name:
        return None
    output = Path(name).expanduser()
    check_output(
        output, [*inputs, *job.names("corpus"), *job.names("hints")], job.settings(General).overwrite
    )
    for text in inputs:
        if real_path(Path(text).expanduser()) in real_path(output).parents:
            raise UserError(
                f"{output}: is in the folder {text}, and would be read as input next time; put it elsewhere"
            )
    return output


class TextLoader:
    """Reads each dataset once. It says what it read only when asked, so that an error stands alone."""

    def __init__(self) -> None:
        self._files: dict[tuple[str, TextReading], list[Corpus]] = {}
        self._n_announced = 0

    def files(self, names: list[str], job: Job) -> list[Corpus]:
        """A corpus for each file behind these paths or registry names."""
        files = []
        for name in (_in_language(name, job) for name in names):
            reading = job.settings(TextReading)
            if registry_files(name):  # public data needs no help with its format
                reading = replace(reading, format="auto")
            if (name, reading) not in self._files:
                self._files[name, reading] = read_parts(
                    name, reading.format, reading.encoding, reading.letters
                )
            files += self._files[name, reading]
        return files

    def texts(self, key: str, job: Job, has_labels: Callable[[Corpus], bool] = lambda x: x.has_tags) -> Texts:
        """Read `data` or `eval`. Of a language in `ud` one file is scored; else each that has labels."""
        files = []
        scored: dict[str, Corpus] = {}
        for name in job.names(key):
            members = registry_files(_in_language(name, job))
            eval_stems = {source.name.rpartition("/")[2] for source in members if source.role == "eval"}
            for file in self.files([name], job):
                files.append(file)
                stem = file.documents[0].name
                if stem in eval_stems if eval_stems else has_labels(file):
                    if stem in scored:
                        raise UserError(f"{key}: two files are called {stem}; score them in separate runs")
                    scored[stem] = file
        langs = (language_of(file.documents[0]) for file in scored.values())
        return Texts(files, scored, job.settings(TextLearning).lang or next(filter(None, langs), None))

    def announce(self) -> None:
        """Log the datasets that were read since the last call."""
        for files in list(self._files.values())[self._n_announced :]:
            log.info("\n".join(map(repr, files)) if len(files) <= MAX_LISTED_FILES else Corpus.join(files))
        self._n_announced = len(self._files)


def _in_language(name: str, job: Job) -> str:
    """For public data in many languages, the name of its part in the job's language; else `name` itself."""
    if name not in BY_LANGUAGE or not registry_files(name):
        return name
    lang = job.settings(TextLearning).lang
    codes = public_languages(name)
    if lang is None and len(codes) == 1:
        return name
    if lang is None or iso_code(lang) not in codes:
        raise UserError(f"lang={lang or ''}: the {name} data needs one of {', '.join(codes.values())}")
    return f"{name}/{codes[iso_code(lang)]}"
