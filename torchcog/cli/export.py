"""torchcog export"""

from dataclasses import asdict, replace
from pathlib import Path

from torchcog.cli.cognates.settings import check_common, describe, reading_of, stored_model
from torchcog.cli.config import Settings
from torchcog.cli.settings import use_threads
from torchcog.cognates.data.cognate_sets import read_cognates
from torchcog.cognates.io.datasets import read_wordlist
from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.core.text import unpacked_name
from torchcog.report.export import OF_SETS_ALONE, export, format_of
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import read_corpus

OPTIONS = ("tree", "expert", "sources", "overwrite")
GRAPH_OPTIONS = ("threshold", "by", "classification", "device")


def run(name: str, output: str, settings: Settings) -> None:
    check_common(settings)
    use_threads(settings["threads"])
    format, _ = format_of(output, settings["flavour"])
    # The column to export is not the list's own sets, with which the report compares it.
    reading = replace(reading_of(settings), cognates=None, needs_sounds=format not in OF_SETS_ALONE)
    try:
        wordlist = read_wordlist(name, **asdict(reading))
    except UserError as error:
        text = _tagged_text(name, settings["encoding"], error)
        export(text, output, overwrite=settings["overwrite"])
        log.info(f"{text}; wrote {output}")
        return
    sets = read_cognates(wordlist, settings["cognates"])
    options = {key: settings[key] for key in OPTIONS}
    if format == "graph":
        options |= {key: settings[key] for key in GRAPH_OPTIONS} | {"model": stored_model(settings)}
        log.info(f"links by {describe(options['model'], settings)}")
    export(sets, output, settings["flavour"], **options)
    log.info(f"{sets}, from column {sets.title} of {name}; wrote {output}")


def _tagged_text(name: str, encoding: str | None, as_wordlist: UserError) -> Corpus:
    """What is no word list may be a text. If it is neither, the error is that of the likelier."""
    if unpacked_name(Path(name)).suffix.lower() == ".conllu":
        return read_corpus(name, encoding=encoding)
    try:
        text = read_corpus(name, encoding=encoding)
        text.gold()
    except UserError:
        raise as_wordlist from None
    return text
