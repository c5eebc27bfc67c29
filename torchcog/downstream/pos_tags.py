"""Part-of-speech tags as input to the name tagger and the parser."""

from typing import NamedTuple, Self

import numpy as np
from torch import Tensor
from torch.nn.functional import one_hot

from torchcog.downstream.corpus_cache import once_per_corpus
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import PUNCTUATION, shape_of
from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS, UNTAGGED
from torchcog.tagging.models.cipher.model import CipherAvg
from torchcog.tagging.models.tagger import Tagger
from torchcog.tagging.models.transfer.model import Transfer


class TokenTags(NamedTuple):
    """The part of speech of each token of a text."""

    tags: np.ndarray  # [token] an index in TAGS, or UNTAGGED
    confidences: np.ndarray  # [token] the probability that the tag is right

    @classmethod
    def certain(cls, tags: np.ndarray) -> Self:
        return cls(tags, np.ones(len(tags), np.float32))


def punctuation_tags(corpus: Corpus) -> TokenTags:
    """The tags for `tags=none`: PUNCT for what is punctuation by its characters, and no tag for the rest."""
    shapes = (shape_of(word, corpus.letters) for word in corpus.words)
    word_tags = [TAG_NUMBERS["PUNCT"] if shape == PUNCTUATION else UNTAGGED for shape in shapes]
    return TokenTags.certain(np.array(word_tags, np.int8)[corpus.tokens])


def one_hot_tags(tags: Tensor) -> Tensor:
    """The features [..., tag] of indices in TAGS. They are all 0 for an untagged token."""
    return one_hot(tags.long() - UNTAGGED, len(TAGS) + 1)[..., 1:].float()


@once_per_corpus
def fitted_tagger(text: Corpus, lang: str | None, restarts: int | None, device: str) -> Tagger:
    """A tagger that has learned from the text's words: `cipher_avg` if it has restarts, else `transfer`."""
    tagger = CipherAvg(restarts=restarts) if restarts else Transfer()
    return tagger.fit(text, lang, device)
