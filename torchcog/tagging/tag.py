"""A text in, its parts of speech out."""

from torchcog.core.catalogue import model_class, model_names
from torchcog.core.errors import UserError, check_choice
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.io.datasets import Text, as_corpus
from torchcog.tagging.models.tagger import Tagger

DEFAULT_MODEL = "transfer"


def tagger_names() -> list[str]:
    """The models of running text that give tags."""
    return [name for name in model_names(Tagger.task) if issubclass(model_class(name), Tagger)]


def as_tagger(model: object) -> Tagger:
    if not isinstance(model, Tagger):
        name = getattr(model, "name", model)
        raise UserError(f"model={name}: gives no tags; choose one of {', '.join(tagger_names())}")
    return model


def tag(
    text: Text,
    model: str | Tagger = DEFAULT_MODEL,
    *,
    corpus: Text | None = None,
    lang: str | None = None,
    letters: str | None = None,
    encoding: str | None = None,
    device: str = "auto",
) -> TaggedText:
    """Tag a corpus, a file or lists of words. An untrained model first learns from it, and from `corpus`.

    `letters` are characters that are letters in this language. `encoding` is that of any files.
    """
    if isinstance(model, str):
        check_choice("model", model, tagger_names())
    tagger = model_class(model)() if isinstance(model, str) else as_tagger(model)
    text = as_corpus(text, tagger.letters if letters is None else letters, encoding)
    if not tagger.trained_on:
        texts = [text] if corpus is None else [text, as_corpus(corpus, text.letters, encoding)]
        tagger = tagger.changed().fit(Corpus.join(texts), lang, device)  # a copy of the caller's
    elif corpus is not None:
        raise UserError("corpus: a trained tagger learns no more; leave out the corpus, or the checkpoint")
    return tagger.tag(text)
