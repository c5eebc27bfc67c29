"""torchcog cluster"""

import sys
from pathlib import Path

from torchcog.cli.cognates.settings import check_common, cluster_options, describe, stored_model
from torchcog.cli.config import Settings
from torchcog.cli.settings import use_threads
from torchcog.cognates.clustering import cluster
from torchcog.cognates.datasets import read_wordlist
from torchcog.cognates.formats.output import check_output
from torchcog.core.progress import log, some_of


def run(words: str, output: Path | None, settings: Settings) -> None:
    check_common(settings)
    use_threads(settings["threads"])
    if output:
        check_output(output, words)
    model = stored_model(settings)
    wordlist = read_wordlist(words, settings["transcription"])
    families = wordlist.family_names(settings["classification"]) if settings["by"] == "family" else []
    log.info(wordlist)
    log.info(describe(model, settings))
    if orphans := dict.fromkeys(
        d for d, family in zip(wordlist.doculects, families, strict=False) if not family
    ):
        log.warning(f"{len(orphans)} doculect(s) in no family are left uncoded: {some_of(orphans, 5)}")

    sets = cluster(wordlist, model, **cluster_options(settings))
    sets.write(output or sys.stdout)
    log.info(f"{sets}; column {sets.column_title} of {output or 'the output'}")
