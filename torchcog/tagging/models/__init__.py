"""Models of running text, by the names that `model=` takes."""

from pathlib import Path

from torchcog.core.errors import UserError, check_choice
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import Text, as_corpus
from torchcog.tagging.models.cipher import Cipher, CipherAvg
from torchcog.tagging.models.clusters import MODELS, Clusters
from torchcog.tagging.models.tagger import Tagger
from torchcog.tagging.models.transfer import Transfer
from torchcog.tagging.tagged import TaggedText

__all__ = ["MODELS", "Cipher", "CipherAvg", "Clusters", "Tagger", "Transfer", "load_tagger", "tag"]

TAGGERS = {name: kind for name, kind in MODELS.items() if issubclass(kind, Tagger)}
DEFAULT_MODEL = Transfer


def as_tagger(model: object) -> Tagger:
    if not isinstance(model, Tagger):
        name = getattr(model, "name", model)
        raise UserError(f"model={name}: gives no tags; choose one of {', '.join(TAGGERS)}")
    return model


def load_tagger(checkpoint: str | Path) -> Tagger:
    return as_tagger(Clusters.load(checkpoint))


def tag(
    text: Text,
    model: str | Tagger = DEFAULT_MODEL.name,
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
        check_choice("model", model, TAGGERS)
    tagger = TAGGERS[model]() if isinstance(model, str) else as_tagger(model)
    text = as_corpus(text, tagger.letters if letters is None else letters, encoding)
    if not tagger.trained_on:
        texts = [text] if corpus is None else [text, as_corpus(corpus, text.letters, encoding)]
        tagger = tagger.changed().fit(Corpus.join(texts), lang, device)  # a copy of the caller's
    elif corpus is not None:
        raise UserError("corpus: a trained tagger learns no more; leave out the corpus, or the checkpoint")
    return tagger.tag(text)
