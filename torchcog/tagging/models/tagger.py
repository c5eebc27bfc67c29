"""What all taggers share."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.core.settings import as_list, setting
from torchcog.dp import HMM, hmm
from torchcog.tagging.data.bigrams import renumbered
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.io.datasets import Text, as_corpus
from torchcog.tagging.models.clusters import Clusters

MIN_TOKENS = 750  # to learn from without a warning


class Tagger(Clusters):
    parents: str | Path | Sequence[str | Path] = setting(
        "default", "The languages or tagged files to learn from, as in [default,my.conllu]"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.parents or not all(self.parents_given()):
            raise UserError(
                f"parents={self.parents}: give languages or tagged files, as in [default,my.conllu]"
            )
        self.parent_langs: dict[str, str | None]

    def parents_given(self) -> list[str]:
        return as_list(self.parents)

    def fit(self, text: Text, lang: str | None = None, device: str = "auto") -> Self:
        corpus = as_corpus(text)
        super().fit(corpus, lang, device)
        if len(corpus.tokens) < MIN_TOKENS:
            log.warning(
                f"{len(corpus.tokens):,} tokens are too few to learn from, so many tags will be wrong; "
                "give more untagged text of the language with corpus="
            )
        return self

    @abstractmethod
    def tag(self, text: Text) -> TaggedText: ...

    def forward(self, text: Text) -> Tensor:
        """[token]: its tag's place in TAGS."""
        return torch.from_numpy(self.tag(text).tags).long()

    def score(self, text: Text) -> dict[str, float]:
        return self.tag(text).score()


def load_tagger(checkpoint: str | Path) -> Tagger:
    """The tagger in a run's folder or a model file."""
    return Tagger.load(checkpoint)


def decode(model: HMM, corpus: Corpus, symbols: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest tags of the tokens, which the model knows by these symbols, and their probabilities."""
    tags, confidences, start = np.empty(len(symbols), np.int8), np.empty(len(symbols), np.float32), 0
    for block in corpus.blocks(symbols):
        used, sentences = renumbered(block)  # so that memory does not grow with the vocabulary
        block_model = model._replace(emissions=model.emissions[used])
        path = hmm.viterbi(block_model, sentences)
        tokens = slice(start, start + len(path))
        tags[tokens] = path.numpy()
        posteriors = hmm.posteriors(block_model, sentences)
        confidences[tokens] = posteriors.gather(1, path[:, None]).clamp(max=1).flatten().numpy()
        start = tokens.stop
    return tags, confidences
