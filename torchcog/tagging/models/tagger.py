"""What all taggers share."""

from abc import abstractmethod
from dataclasses import dataclass
from os import PathLike
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchcog.core.errors import UserError
from torchcog.core.progress import log
from torchcog.dp import HMM, hmm
from torchcog.tagging.bigrams import renumbered
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import Text, as_corpus
from torchcog.tagging.models.clusters import Clusters
from torchcog.tagging.tagged import TaggedText

MIN_TOKENS = 750  # to learn from without a warning


@dataclass(eq=False, repr=False, kw_only=True)
class Tagger(Clusters):
    parents: Any = "default"  # a name, or a list of them

    def __post_init__(self) -> None:
        super().__post_init__()
        names = self.parents_given()
        if not names or not all(isinstance(name, str | PathLike) and name for name in names):
            raise UserError(
                f"parents={self.parents}: give languages or tagged files, as in [default,my.conllu]"
            )
        self.parents = self.parents if isinstance(self.parents, str) else list(map(str, names))
        self.parent_langs: dict[str, str | None]

    def parents_given(self) -> list[Any]:
        return list(self.parents) if isinstance(self.parents, list | tuple) else [self.parents]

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
