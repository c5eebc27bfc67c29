"""torchcog names"""

import sys

from torchcog.cli.config import Settings
from torchcog.cli.downstream.settings import stored_model
from torchcog.cli.settings import describe_stored, use_threads
from torchcog.cli.tagging.texts import Loader, output_path, with_stored_letters
from torchcog.core.progress import log
from torchcog.downstream.names.model import NameTagger
from torchcog.downstream.names.named_text import choose_names_output
from torchcog.tagging.data.corpus import Corpus


def run(text: str, name: str | None, settings: Settings) -> None:
    model = stored_model(NameTagger, settings)
    output = output_path(name, text, settings)
    loader = Loader()
    use_threads(settings["threads"])
    corpus = Corpus.join(loader.parts(text, with_stored_letters(settings, model.letters)))
    choose_names_output(corpus, output or sys.stdout, settings["output"])
    loader.announce()
    log.info(describe_stored(model, settings))
    named = model.find(corpus, settings["device"])
    named.write(output or sys.stdout, settings["output"], overwrite=settings["overwrite"])
    log.info(f"{named}; wrote {output or 'the output'}")
