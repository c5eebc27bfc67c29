"""torchcog cluster"""

import sys
from dataclasses import asdict

from torchcog.cli.cognates.settings import check_common, cluster_options, describe, reading_of, stored_model
from torchcog.cli.config import Settings
from torchcog.cli.settings import use_threads
from torchcog.cognates.clustering.cluster import cluster
from torchcog.cognates.data.cognate_sets import check_target, is_cldf_folder
from torchcog.cognates.io.datasets import read_wordlist
from torchcog.core.progress import log


def run(words: str, output: str | None, settings: Settings) -> None:
    check_common(settings)
    use_threads(settings["threads"])
    model, target, flavour = stored_model(settings), output or sys.stdout, settings["flavour"] or "typed"
    wordlist = read_wordlist(words, **asdict(reading_of(settings)))
    check_target(target, wordlist, flavour, settings["overwrite"])
    if settings["by"] == "family":
        wordlist.family_names(settings["classification"])  # so that an error stands alone
    log.info(wordlist)
    log.info(describe(model, settings))

    sets = cluster(wordlist, model, **cluster_options(settings))
    sets.write(target, flavour, sources=settings["sources"], overwrite=settings["overwrite"])
    place = "the CognateTable" if output and is_cldf_folder(output, wordlist) else f"column {sets.title}"
    if sets.parts:
        log.info(f"partial cognates: {sets.parts.sets}".replace("words", "morphemes"))
    log.info(f"{sets}; {place} of {output or 'the output'}")
