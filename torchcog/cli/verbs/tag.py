"""Find the parts of speech in a text.

usage: torchcog tag TEXT... [-o OUTPUT] [key=value ...]

  TEXT    a file or folder of text, or a registry name such as sample
  OUTPUT  a .conllu, .txt or .tsv file; by default standard output
"""

import sys
from dataclasses import dataclass
from pathlib import Path

from torchcog.cli.config.command import Command
from torchcog.cli.config.job import Job
from torchcog.cli.settings import Checkpoint, General
from torchcog.cli.texts import (
    TextLearning,
    TextLoader,
    TextOutput,
    announce_stored,
    output_path,
    text_model,
    with_letters_of,
)
from torchcog.core.errors import UserError
from torchcog.core.files import check_writable, real_path
from torchcog.core.outputs import check_output
from torchcog.core.progress import log
from torchcog.core.settings import Settings, setting
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.output import choose_output
from torchcog.tagging.io.settings import TextReading
from torchcog.tagging.models.tagger import Tagger
from torchcog.tagging.models.transfer.model import Transfer
from torchcog.tagging.models.transfer.questions import file_in_use
from torchcog.tagging.tag import DEFAULT_MODEL


@dataclass(frozen=True)
class Tagging(Settings):
    """Tagging"""

    confidence: bool = setting(False, "Whether to write each tag's probability")
    ask: str | Path | None = setting(None, "A new file for the words most worth asking a speaker about")


def run(job: Job, inputs: list[str], output_name: str | None) -> None:
    """Tag the `inputs` as one text, from which an untrained tagger first learns."""
    general = job.settings(General)
    tagging = job.settings(Tagging)
    lang = job.settings(TextLearning).lang
    output_format = job.settings(TextOutput).output

    output = output_path(output_name, inputs, job)
    tagger = text_model(job)
    job = with_letters_of(tagger, job)
    loader = TextLoader()
    corpus = Corpus.join(loader.files(inputs, job))
    more_text = loader.files(job.names("corpus"), job)
    choose_output(corpus, output or sys.stdout, output_format, tagging.confidence)
    if output:  # its content was checked above, but the files of a folder are known only now
        check_output(output, [file for text in more_text for file in text.files], overwrite=True)
    if tagging.ask is not None:
        _check_can_ask(Path(tagging.ask).expanduser(), tagger, output)
    tagger.check_can_learn(corpus, lang)
    loader.announce()

    if tagger.trained_on:
        announce_stored(tagger, job, corpus)
    else:
        tagger.fit(Corpus.join([corpus, *more_text]), lang, general.device)
    tagged = tagger.tag(corpus)
    tagged.write(output or sys.stdout, output_format, tagging.confidence, overwrite=general.overwrite)
    if tagging.ask is not None:
        tagger.write_questions(tagging.ask, corpus)
        log.info(
            f"the words most worth asking about are in {tagging.ask}; fill in TAG, and give it as hints="
        )
    log.info(f"{tagged}; wrote {output or 'the output'}")


def _check_can_ask(path: Path, tagger: Tagger, output: Path | None) -> None:
    """Refuse a file of questions before any work is done, if it could not be written afterwards."""
    if not isinstance(tagger, Transfer):
        raise UserError("ask: only model=transfer takes hints; use that, or leave it out")
    if real_path(path).exists() or (output and real_path(path) == real_path(output)):
        raise file_in_use(path)
    check_writable(path)


SETTINGS = (Tagging, TextLearning, TextReading, TextOutput, Checkpoint, General)
COMMAND = Command("tag", SETTINGS, DEFAULT_MODEL, Tagger, run)
