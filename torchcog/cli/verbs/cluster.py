"""Find and align the cognate sets of a word list.

usage: torchcog cluster WORDS... [-o OUTPUT] [key=value ...]

  WORDS   a table, a spreadsheet, a CLDF dataset, ASJP lists, or a registry name such as sample;
          several lists are joined on their concepts
  OUTPUT  a .tsv, .csv or .xlsx file, or a folder/ for CLDF; by default standard output
"""

import sys
from dataclasses import asdict

from torchcog.cli.config.command import Command
from torchcog.cli.config.job import Job
from torchcog.cli.settings import Checkpoint, General
from torchcog.cli.wordlists import SetsOutput, describe_model, trained_model
from torchcog.cognates.clustering.cluster import cluster
from torchcog.cognates.clustering.settings import ClusterSettings
from torchcog.cognates.io.datasets import read_wordlist
from torchcog.cognates.io.options import Reading
from torchcog.cognates.io.output import check_target, is_cldf_folder
from torchcog.cognates.models.base import DEFAULT_MODEL, CognateModel
from torchcog.core.progress import log


def run(job: Job, inputs: list[str], output: str | None) -> None:
    """Cluster the joined `inputs`. All that can be refused is checked before the work starts."""
    general = job.settings(General)
    clustering = job.settings(ClusterSettings)
    writing = job.settings(SetsOutput)
    flavour = writing.flavour or "typed"
    target = output or sys.stdout

    model = trained_model(job)
    wordlist = read_wordlist(inputs, **asdict(job.settings(Reading)))
    check_target(target, wordlist, flavour, general.overwrite)
    if clustering.by == "family":
        wordlist.family_names(clustering.classification)  # so that its error comes before any message
    log.info(wordlist)
    log.info(describe_model(model, job))

    sets = cluster(wordlist, model, **asdict(clustering), device=general.device)
    sets.write(target, flavour, sources=writing.sources, overwrite=general.overwrite)
    if sets.parts:
        log.info(f"partial cognates: {sets.parts.sets}".replace("words", "morphemes"))
    place = "the CognateTable" if output and is_cldf_folder(output, wordlist) else f"column {sets.title}"
    log.info(f"{sets}; {place} of {output or 'the output'}")


SETTINGS = (ClusterSettings, Reading, SetsOutput, Checkpoint, General)
COMMAND = Command("cluster", SETTINGS, DEFAULT_MODEL, CognateModel, run)
