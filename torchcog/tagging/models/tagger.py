"""What all taggers share."""

from abc import abstractmethod
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import torch
from torch import Tensor

from torchcog.core.errors import UserError
from torchcog.dp import HMM, hmm
from torchcog.tagging.corpus import Corpus
from torchcog.tagging.datasets import Text
from torchcog.tagging.models.clusters import Clusters
from torchcog.tagging.tagged import TaggedText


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
        tokens, path = slice(start, start + len(block.symbols)), hmm.viterbi(model, block)
        tags[tokens], start = path.numpy(), tokens.stop
        confidences[tokens] = (
            hmm.posteriors(model, block).gather(1, path[:, None]).clamp(max=1).flatten().numpy()
        )
    return tags, confidences
