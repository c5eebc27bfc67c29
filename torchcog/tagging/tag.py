"""`torchcog.tag`, which gives each word of a text its part of speech."""

from torchcog.core.catalogue import model_class, model_names
from torchcog.core.errors import UserError, check_choice
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.io.datasets import TextSource, read_corpus
from torchcog.tagging.models.tagger import Tagger

DEFAULT_MODEL = "transfer"


def tag(
    text: TextSource,
    model: str | Tagger = DEFAULT_MODEL,
    *,
    corpus: TextSource | None = None,
    lang: str | None = None,
    letters: str | None = None,
    encoding: str | None = None,
    device: str = "auto",
) -> TaggedText:
    """Give each word of a text a part-of-speech tag of Universal Dependencies.

    Args:
        text: A `Corpus` or anything that `read_corpus` reads: a path, a registry name, an open file, a table
            of tokens or lists of words.
        model: A tagger or its name. If it is untrained, a copy of it first learns from the text.
        corpus: More untagged text of the same language, for an untrained model to learn from.
        lang: The language's code. A parent language with this code is not learned from.
        letters: Characters that are letters in this language, such as an apostrophe; by default the model's.
        encoding: The encoding of any files that are not Unicode, such as "cp1252".
        device: Where the model learns: "auto", "cpu" or "cuda".

    Returns:
        The sentences of `text` with their tags.
    """
    tagger = _as_tagger(model)
    letters = tagger.letters if letters is None else letters
    text = read_corpus(text, encoding=encoding, letters=letters)
    if not tagger.trained_on:
        more_text = [] if corpus is None else [read_corpus(corpus, encoding=encoding, letters=text.letters)]
        tagger = tagger.changed().fit(Corpus.join([text, *more_text]), lang, device)  # changed() makes a copy
    elif corpus is not None:
        raise UserError("corpus: a trained tagger learns no more; leave out the corpus, or the checkpoint")
    return tagger.tag(text)


def _as_tagger(model: str | Tagger) -> Tagger:
    """The tagger itself, or a new one of this name. Raises a `UserError` for a model that gives no tags."""
    if isinstance(model, Tagger):
        return model
    names = [name for name in model_names(Tagger.task) if issubclass(model_class(name), Tagger)]
    if not isinstance(model, str):
        name = getattr(model, "name", model)
        raise UserError(f"model={name}: gives no tags; choose one of {', '.join(names)}")
    check_choice("model", model, names)
    return model_class(model)()
