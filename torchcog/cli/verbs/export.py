"""Make a matrix, a tree, a report or CLDF of a result.

usage: torchcog export RESULT... -o OUTPUT [key=value ...]

  RESULT  a word list with cognate sets (by default those of AUTOCOGID, or else COGID), or tagged text
  OUTPUT  its name gives the format:
    .nex      NEXUS characters; flavour=mrbayes or beast
    .nwk      a Newick tree
    .phy      PHYLIP distances; flavour=relaxed, or strict for names of ten letters
    .html     a report on cognate sets or on tagged text
    .graphml  the links that a model finds between words
    .tsv      a table for EDICTOR and LingPy; .xlsx or .csv for a spreadsheet
    folder/   CLDF
"""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from torchcog.cli.config.command import Command
from torchcog.cli.config.job import Job
from torchcog.cli.settings import Checkpoint, General
from torchcog.cli.wordlists import SetsOutput, describe_model, trained_model
from torchcog.cognates.analysis.trees.building import TREE_METHODS
from torchcog.cognates.clustering.settings import LinkSettings
from torchcog.cognates.io.datasets import read_cognates
from torchcog.cognates.io.formats import output_format
from torchcog.cognates.io.options import Reading
from torchcog.cognates.models.base import DEFAULT_MODEL, CognateModel
from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.core.settings import Settings, setting
from torchcog.core.text import unpacked_name
from torchcog.report.export import export
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import read_corpus


@dataclass(frozen=True)
class Export(Settings):
    """Trees and reports"""

    tree: str = setting("nj", "How the tree is built: by neighbour joining or UPGMA", choices=TREE_METHODS)
    expert: str | None = setting(
        None, "The column that the report compares the sets with; by default the list's own sets"
    )


def run(job: Job, inputs: list[str], output: str | None) -> None:
    """Write the sets of the joined `inputs`, or a report on them if they are tagged text."""
    if output is None:
        raise UserError("required: -o/--output, the file to write; see torchcog export --help")
    general = job.settings(General)
    reading = job.settings(Reading)
    writing = job.settings(SetsOutput)
    format = output_format(output)
    format.checked_flavour(writing.flavour)
    reading = replace(reading, needs_sounds=format.needs_sounds)
    try:
        sets = read_cognates(inputs, **asdict(reading))
    except UserError as error:
        if job.settings(Reading) != Reading(encoding=reading.encoding):  # so a word list is meant
            raise
        text = Corpus.join([_tagged_text(name, reading.encoding, error) for name in inputs])
        export(text, output, overwrite=general.overwrite)
        log.info(f"{text}; wrote {output}")
        return

    options = asdict(writing) | asdict(job.settings(Export))
    if format.name == "graph":
        model = trained_model(job)
        options |= asdict(job.settings(LinkSettings)) | {"model": model, "device": general.device}
        log.info(f"links by {describe_model(model, job)}")
    export(sets, output, **options, overwrite=general.overwrite)
    log.info(f"{sets}, from column {sets.title} of {' and '.join(inputs)}; wrote {output}")


def _tagged_text(name: str, encoding: str | None, wordlist_error: UserError) -> Corpus:
    """Read as a text what is no word list. If it is neither, raise the error of the likelier of the two."""
    if unpacked_name(Path(name)).suffix.lower() == ".conllu":
        return read_corpus(name, encoding=encoding)
    try:
        text = read_corpus(name, encoding=encoding)
        text.gold()
    except UserError:
        raise wordlist_error from None
    return text


SETTINGS = (Export, SetsOutput, Reading, LinkSettings, Checkpoint, General)
COMMAND = Command("export", SETTINGS, DEFAULT_MODEL, CognateModel, run)
