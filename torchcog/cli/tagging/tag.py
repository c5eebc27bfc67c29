"""torchcog tag"""

import sys
from pathlib import Path

from torchcog.cli.config import Settings
from torchcog.cli.settings import describe_stored, use_threads
from torchcog.cli.tagging.settings import model_of, report_new_hints
from torchcog.cli.tagging.texts import Loader, language_in, output_path, with_stored_letters
from torchcog.core.errors import UserError
from torchcog.core.files import check_writable, real_path
from torchcog.core.outputs import check_output
from torchcog.core.progress import log
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.output import choose_output
from torchcog.tagging.models.tagger import load_tagger
from torchcog.tagging.models.transfer.model import Transfer
from torchcog.tagging.models.transfer.questions import file_in_use
from torchcog.tagging.tag import as_tagger


def run(text: str, name: str | None, settings: Settings) -> None:
    output = output_path(name, text, settings)
    tagger, loader = as_tagger(model_of(settings, load_tagger)), Loader()
    settings = with_stored_letters(settings, tagger.letters)
    use_threads(settings["threads"])
    corpus, more = Corpus.join(loader.parts(text, settings)), loader.more(settings)
    choose_output(corpus, output or sys.stdout, settings["output"], settings["confidence"])
    if output:  # its content was checked above, but the files of a folder are known only now
        check_output(output, [file for part in more for file in part.files], overwrite=True)
    questions = _questions_file(settings, tagger, output)
    tagger.check_can_learn(corpus, language_in(settings))
    loader.announce()
    if tagger.trained_on:
        log.info(describe_stored(tagger, settings))
        report_new_hints(tagger, settings, corpus)
    else:
        tagger.fit(Corpus.join([corpus, *more]), language_in(settings), settings["device"])

    tagged = tagger.tag(corpus)
    tagged.write(
        output or sys.stdout, settings["output"], settings["confidence"], overwrite=settings["overwrite"]
    )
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
    if real_path(path).exists() or (output and real_path(path) == real_path(output)):
        raise file_in_use(path)
    check_writable(path)
    return path
