"""Find the names in a text, with a trained name tagger.

usage: torchcog names TEXT... checkpoint=RUN [-o OUTPUT] [key=value ...]

  TEXT    a file or folder of text, or a registry name such as sample
  RUN     the folder of `torchcog train model=name_tagger data=LABELLED`
  OUTPUT  a .tsv or .conllu file; by default standard output
"""

import sys

from torchcog.cli.config.command import Command
from torchcog.cli.config.job import Job
from torchcog.cli.settings import Checkpoint, General
from torchcog.cli.texts import TextLoader, TextOutput, output_path, trained_text_model, with_letters_of
from torchcog.core.progress import log
from torchcog.downstream.names.model import NameTagger
from torchcog.downstream.names.named_text import choose_names_output
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.settings import TextReading


def run(job: Job, inputs: list[str], output_name: str | None) -> None:
    """Label the names in the `inputs`, taken as one text."""
    general = job.settings(General)
    output_format = job.settings(TextOutput).output
    model: NameTagger = trained_text_model(job)
    output = output_path(output_name, inputs, job)
    loader = TextLoader()
    corpus = Corpus.join(loader.files(inputs, with_letters_of(model, job)))
    choose_names_output(corpus, output or sys.stdout, output_format)
    loader.announce()
    log.info(job.describe_stored(model))

    named = model.find(corpus, general.device)
    named.write(output or sys.stdout, output_format, overwrite=general.overwrite)
    log.info(f"{named}; wrote {output or 'the output'}")


COMMAND = Command("names", (Checkpoint, TextReading, TextOutput, General), NameTagger.name, NameTagger, run)
