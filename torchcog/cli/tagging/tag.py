"""torchcog tag"""

import sys
from pathlib import Path

from torchcog.cli.config import Settings
from torchcog.cli.settings import describe_stored, use_threads
from torchcog.cli.tagging.settings import model_of
from torchcog.cli.tagging.texts import Loader, language_in, output_path
from torchcog.core.errors import UserError
from torchcog.core.files import check_not_input, check_writable
from torchcog.core.progress import log
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.formats.output import choose_output
from torchcog.tagging.models import as_tagger, load_tagger
from torchcog.tagging.models.transfer import Transfer


def run(text: str, name: str | None, settings: Settings) -> None:
    output = output_path(name, text)
    tagger, loader = as_tagger(model_of(settings, load_tagger)), Loader()
    use_threads(settings["threads"])
    corpus, more = Corpus.join(loader.parts(text, settings)), loader.more(settings)
    choose_output(corpus, output or sys.stdout, settings["output"], settings["confidence"])
    if output:
        check_not_input(output, [document.path for part in more for document in part.documents])
    questions = _questions_file(settings, tagger, output)
    if output and isinstance(tagger, Transfer) and isinstance(tagger.hints, str):
        check_not_input(output, [tagger.hints])
    tagger.check_can_learn(corpus, language_in(settings))
    loader.announce()
    if tagger.trained_on:
        log.info(describe_stored(tagger, settings))
    else:
        tagger.fit(Corpus.join([corpus, *more]), language_in(settings), settings["device"])

    tagged = tagger.tag(corpus)
    tagged.write(output or sys.stdout, settings["output"], settings["confidence"])
    if questions and isinstance(tagger, Transfer):
        tagger.write_questions(questions, corpus)
        log.info(f"the words most worth asking about are in {questions}; fill in TAG, and give it as hints=")
    log.info(f"{tagged}; wrote {output or 'the output'}")


def _questions_file(settings: Settings, tagger: object, output: Path | None) -> Path | None:
    if settings["ask"] is None:
        return None
    path = Path(settings["ask"]).expanduser()
    if not isinstance(tagger, Transfer):
        raise UserError("ask: only model=transfer takes hints; use that, or leave it out")
    if path.exists() or (output and path.resolve() == output.resolve()):
        raise UserError(f"{path}: is in use, and may hold a speaker's answers; name a new file")
    check_writable(path)
    return path
