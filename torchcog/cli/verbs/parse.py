"""Find the dependency trees of a text, with a trained parser.

usage: torchcog parse TEXT... checkpoint=RUN [-o OUTPUT] [key=value ...]

  TEXT    a file or folder of text, or a registry name such as sample
  RUN     the folder of `torchcog train model=parser data=TEXT`
  OUTPUT  a .conllu file; by default standard output
"""

import sys
from dataclasses import dataclass

from torchcog.cli.config.command import Command
from torchcog.cli.config.job import Job
from torchcog.cli.settings import Checkpoint, General
from torchcog.cli.texts import TextLoader, output_path, trained_text_model, with_letters_of
from torchcog.core.progress import log
from torchcog.core.settings import Settings, setting
from torchcog.downstream.parsing.model import Parser
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.output import choose_output
from torchcog.tagging.io.settings import TextReading


@dataclass(frozen=True)
class Parsing(Settings):
    """Parsing"""

    keep_tags: bool = setting(True, "Whether to use any tags that the text has")


def run(job: Job, inputs: list[str], output_name: str | None) -> None:
    """Parse the `inputs` as one text, and write CoNLL-U."""
    general = job.settings(General)
    keep_tags = job.settings(Parsing).keep_tags
    model: Parser = trained_text_model(job)
    output = output_path(output_name, inputs, job)
    loader = TextLoader()
    corpus = Corpus.join(loader.files(inputs, with_letters_of(model, job)))
    choose_output(corpus, output or sys.stdout, "conllu")
    if keep_tags and corpus.has_tags:
        corpus.gold()  # which refuses tags that are not UD's
    loader.announce()
    log.info(job.describe_stored(model))
    if keep_tags and corpus.has_tags:
        log.info("the text's own tags are kept; keep_tags=false tags it anew")

    parsed = model.parse(corpus, keep_tags, general.device)
    parsed.write(output or sys.stdout, overwrite=general.overwrite)
    log.info(f"{parsed}; wrote {output or 'the output'}")


COMMAND = Command("parse", (Parsing, Checkpoint, TextReading, General), Parser.name, Parser, run)
