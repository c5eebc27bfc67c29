"""What texts with tags, names and trees share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from torchcog.core.display import data_frame, sentences_html
from torchcog.tagging.data.corpus import Corpus


@dataclass(frozen=True, eq=False, repr=False)
class LabelledText(ABC):
    """A sequence of sentences, each a list of tuples with a word and its labels."""

    corpus: Corpus

    @abstractmethod
    def columns(self, tokens: slice) -> dict[str, np.ndarray]:
        """The labels of these tokens, by what they are."""

    def __len__(self) -> int:
        return len(self.corpus)

    def __getitem__(self, sentence: int) -> list[Any]:
        tokens = self.corpus.tokens_of(sentence)
        words = map(self.corpus.words.__getitem__, self.corpus.tokens[tokens].tolist())
        return list(zip(words, *(x.tolist() for x in self.columns(tokens).values()), strict=True))

    def __iter__(self) -> Iterator[list[Any]]:
        return map(self.__getitem__, range(len(self)))

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each token. Sentences and their words count from 1."""
        starts, tokens = self.corpus.starts, self.corpus.tokens
        sentences = np.arange(len(self)).repeat(np.diff(starts))
        places = {"sentence": sentences + 1, "id": np.arange(len(tokens)) - starts[sentences] + 1}
        words = {"word": np.array(self.corpus.words, object)[tokens]}
        return data_frame([*(places | words | self.columns(slice(None))).items()])

    def _repr_html_(self) -> str:
        return sentences_html(self, self)
