"""The base of all taggers, the user's own included."""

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
from torchcog.tagging.data.bigrams import used_symbols
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.io.datasets import TextSource, read_corpus
from torchcog.tagging.models.clusters import Clusters

MIN_TOKENS = 750  # to learn from without a warning


class Tagger(Clusters):
    """A model that gives each token a part of speech. Subclass it to write a tagger of your own.

    A subclass must define `predict`, and usually extends `learn`:

        class Commonest(torchcog.Tagger):
            clusters: int = 50

            def learn(self, corpus, lang, device):
                super().learn(corpus, lang, device)  # finds the word clusters
                counts = np.zeros((self.clusters, len(torchcog.TAGS)))
                np.add.at(counts, (self.assign(corpus), corpus.gold()), 1)
                self.counts = torch.nn.Buffer(torch.from_numpy(counts))

            def predict(self, corpus, clusters):
                counts = self.counts.cpu().numpy()[clusters]
                return counts.argmax(1), counts.max(1) / counts.sum(1)

    `torchcog.tag(text, Commonest())` and `torchcog tag TEXT +_target_=mine.Commonest` then work.

    - Annotated class attributes are its settings. Each needs a default, and a value that JSON can hold.
    - `learn` must call the inherited one, since every tagged text comes with its tokens' clusters.
    - Buffers are saved and loaded with no further code, whatever their sizes. So are parameters and
      submodules that are made in `__post_init__`, after a call of the inherited one.
    - For anything else that it learns, extend `metadata`, which returns values that JSON can hold, and
      `rebuild`, which takes them back and makes any parameters and submodules whose sizes depend on the text.
    - `load_tagger` opens its files once the class has been imported.

    Attributes:
        parent_langs: The name of each parent that it has learned from, with its language code if known.
    """

    parents: str | Path | Sequence[str | Path] = setting(
        "default", "The languages or tagged files to learn from, as in [default,my.conllu]"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.parents or not all(as_list(self.parents)):
            raise UserError(
                f"parents={self.parents}: give languages or tagged files, as in [default,my.conllu]"
            )
        self.parent_langs: dict[str, str | None] = {}

    def fit(self, text: TextSource, lang: str | None = None, device: str = "auto") -> Self:
        """Learn from the words of a text as `Clusters.fit` does, and warn if it is too short to tag well."""
        corpus = read_corpus(text)
        super().fit(corpus, lang, device)
        if len(corpus.tokens) < MIN_TOKENS:
            log.warning(
                f"{len(corpus.tokens):,} tokens are too few to learn from, so many tags will be wrong; "
                "give more untagged text of the language with corpus="
            )
        return self

    @abstractmethod
    def predict(self, corpus: Corpus, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The part of `tag` that a subclass defines.

        Args:
            corpus: The text to tag, which may have words that the tagger has not seen.
            clusters: [token] The cluster of each of its tokens.

        Returns:
            Two arrays [token]: each token's tag, as an index into `TAGS`, and a confidence from 0 to 1.
        """
        raise NotImplementedError(f"{self.name} must define predict(corpus, clusters)")

    def tag(self, text: TextSource) -> TaggedText:
        """Tag a text with what the tagger has learned.

        Args:
            text: A `Corpus`, a path, or sentences as lists of words.

        Returns:
            The text with a tag, a confidence and a cluster for each token.
        """
        self.check_trained()
        corpus = read_corpus(text, letters=self.letters)
        clusters = self.assign(corpus)
        return TaggedText(corpus, *self.predict(corpus, clusters), clusters)

    def forward(self, text: TextSource) -> Tensor:
        """The tag [token] of each token of a text, as an index into `TAGS`, on the device of the model."""
        return torch.from_numpy(self.tag(text).tags).to(self.words.device).long()

    def score(self, text: TextSource) -> dict[str, float]:
        """Tag a text, and compare with the tags that came with it.

        Returns:
            The `accuracy` of the tags from 0 to 1, and the scores of the clusters as in `Clusters.score`.
        """
        return self.tag(text).score()


def load_tagger(checkpoint: str | Path) -> Tagger:
    """Open a stored tagger.

    Args:
        checkpoint: A model file, or the folder of a run.

    Returns:
        The fitted tagger, of whichever class the file names.
    """
    return Tagger.load(checkpoint)


def viterbi_tags(model: HMM, corpus: Corpus, symbols: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest tags [token] of a corpus under an HMM, and the posterior probability [token] of each.

    `symbols` [token] holds each token's row of `model.emissions`.
    """
    tags = np.empty(len(symbols), np.int8)
    confidences = np.empty(len(symbols), np.float32)
    start = 0
    for block in corpus.blocks(symbols):
        used, sentences = used_symbols(block)  # so that memory does not grow with the vocabulary
        block_model = model._replace(emissions=model.emissions[used])
        path = hmm.viterbi(block_model, sentences)
        tokens = slice(start, start + len(path))
        tags[tokens] = path.numpy()
        posteriors = hmm.posteriors(block_model, sentences)
        confidences[tokens] = posteriors.gather(1, path[:, None]).clamp(max=1).flatten().numpy()
        start = tokens.stop
    return tags, confidences
