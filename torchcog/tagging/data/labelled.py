"""What texts with tags, names and trees have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from torchcog.core.display import data_frame, sentences_html
from torchcog.tagging.data.corpus import Corpus

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class LabelledText(ABC):
    """A sequence of sentences, each a list of tuples with a word and its labels.

    Attributes:
        corpus: The text without the labels.
    """

    corpus: Corpus

    @abstractmethod
    def columns(self, tokens: slice) -> dict[str, np.ndarray]:
        """For each kind of label, such as "tag", an array `[token]` of the labels in this slice of tokens."""

    def __len__(self) -> int:
        return len(self.corpus)

    def __getitem__(self, sentence: int) -> list[Any]:
        tokens = self.corpus.tokens_of(sentence)
        labels = (column.tolist() for column in self.columns(tokens).values())
        return list(zip(self.corpus.words_at(tokens), *labels, strict=True))

    def __iter__(self) -> Iterator[list[Any]]:
        return map(self.__getitem__, range(len(self)))

    def to_frame(self) -> "pandas.DataFrame":
        """A data frame with a row for each token: `sentence` and `id`, both from 1, `word` and its labels."""
        corpus = self.corpus
        sentence_of_token = np.arange(len(self)).repeat(np.diff(corpus.starts))
        ids = np.arange(len(corpus.tokens)) - corpus.starts[sentence_of_token] + 1
        words = np.array(corpus.words, object)[corpus.tokens]
        columns = {"sentence": sentence_of_token + 1, "id": ids, "word": words} | self.columns(slice(None))
        return data_frame(list(columns.items()))

    def _repr_html_(self) -> str:
        return sentences_html(self, self)
