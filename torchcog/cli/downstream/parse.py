"""torchcog parse"""

import sys

from torchcog.cli.config import Settings
from torchcog.cli.downstream.settings import stored_model
from torchcog.cli.settings import describe_stored, use_threads
from torchcog.cli.tagging.texts import Loader, output_path, with_stored_letters
from torchcog.core.errors import check_flag
from torchcog.core.progress import log
from torchcog.downstream.parsing.model import Parser
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.output import choose_output


def run(text: str, name: str | None, settings: Settings) -> None:
    check_flag("keep_tags", settings["keep_tags"])
    model = stored_model(Parser, settings)
    output = output_path(name, text, settings)
    loader = Loader()
    use_threads(settings["threads"])
    corpus = Corpus.join(loader.parts(text, with_stored_letters(settings, model.letters)))
    choose_output(corpus, output or sys.stdout, "conllu")
    if keeps_tags := settings["keep_tags"] and corpus.has_tags:
        corpus.gold()
    loader.announce()
    log.info(describe_stored(model, settings))
    if keeps_tags:
        log.info("the text's own tags are kept; keep_tags=false tags it anew")
    parsed = model.parse(corpus, settings["keep_tags"], settings["device"])
    parsed.write(output or sys.stdout, overwrite=settings["overwrite"])
    log.info(f"{parsed}; wrote {output or 'the output'}")
