"""fastText vectors (Bojanowski et al. 2017), which gensim trains on the text."""

from collections.abc import Iterator
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from torchcog.core.errors import UserError
from torchcog.tagging.data.bigrams import Bigrams

WINDOW = 2  # near words tell a word's grammar, far ones its topic
EPOCHS = 5
BUCKETS = 200_000  # for character n-grams; gensim's default takes 800 MB
MAX_SENTENCE = 10_000  # gensim drops what is beyond


def check_fasttext(setting: str) -> None:
    """Raise a `UserError` if gensim is not installed. `setting` is what needs it, as the user typed it."""
    if not find_spec("gensim"):
        raise UserError(f'{setting}: needs gensim; in a clone, run pip install ".[fasttext]"')


def fasttext_vectors(bigrams: Bigrams, width: int, seed: int = 0, letters: bool = True) -> Tensor:
    """Train skip-gram vectors [word, width] for `bigrams.words` on their text.

    Unless `letters` is true, there are no character n-grams, so a word's spelling plays no part.
    """
    from gensim.models import FastText

    sizes = {"vector_size": width, "window": WINDOW, "epochs": EPOCHS, "bucket": BUCKETS if letters else 0}
    # One worker, since several would race and give another result each time.
    model = FastText(_Sentences(bigrams), sg=1, min_count=1, workers=1, seed=seed % 2**32, **sizes)
    return torch.from_numpy(model.wv[bigrams.words])


class _Sentences:
    """The sentences of a text as lists of words. It is no generator, since gensim reads it once an epoch."""

    def __init__(self, bigrams: Bigrams) -> None:
        self.corpus = bigrams.corpus
        self.words = np.array(bigrams.words, object)[bigrams.word_indices]

    def __iter__(self) -> Iterator[list[str]]:
        for start, stop in pairwise(self.corpus.starts.tolist()):
            for first in range(start, stop, MAX_SENTENCE):
                yield self.words[self.corpus.tokens[first : min(first + MAX_SENTENCE, stop)]].tolist()
