"""`name_tagger`: learns from labelled names, with part-of-speech tags as further input."""

import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from torch import Generator, Tensor

from torchcog.core.device import check_device
from torchcog.core.errors import UserError
from torchcog.downstream.batches import predict_batches
from torchcog.downstream.corpus_cache import once_per_corpus
from torchcog.downstream.embeddings.ppmi import ppmi_vectors
from torchcog.downstream.embeddings.vectors import WordVectors, keyed_bigrams, vector_key
from torchcog.downstream.model import Downstream
from torchcog.downstream.names.labels import bioes_labels, labels_for, name_scores, name_spans
from torchcog.downstream.names.named_text import NamedText
from torchcog.downstream.names.network import WORD_WIDTH, NameInputs, NameNetwork, NameShape
from torchcog.downstream.names.reading import NamesSource, read_names
from torchcog.downstream.names.spelling import N_RESERVED, Spellings, alphabet_of
from torchcog.downstream.training import StepSchedule, train_network
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import TextSource, read_corpus

SHAPES = {"small": NameShape(n_hidden=100, dropout=0.4), "paper": NameShape(n_hidden=275, dropout=0.68)}
# A word's vector is refined in training if it is this frequent, and among this many of the commonest.
MIN_KNOWN_COUNT = 2
MAX_KNOWN_WORDS = 20_000
N_CHECKSUMS = 200


class NameTaggerInfo(NamedTuple):
    """What a name tagger has learned apart from tensors. The fields are keys in its model file."""

    shape: NameShape
    kinds: list[str]  # of names, such as PER
    alphabet: str  # the characters that have a vector
    known: list[str]  # the `vector_key` of each word whose vector is refined in training
    sentences: list[int]  # checksums of a sample of the labelled sentences
    letters: str | None = None  # characters that are letters in the language, if any were named


class NameTagger(Downstream):
    """Finds names with a BiLSTM over word vectors, letters and part-of-speech tags (Chiu and Nichols 2016).

    Its keyword arguments are the settings `tags`, `tagger`, `size`, `steps` and `seed`.

    Attributes:
        info: The kinds of names, the alphabet and the vocabulary, once it is fitted or loaded.
    """

    name = "name_tagger"
    schedules: ClassVar = {
        "small": StepSchedule(steps=1000, batches_per_step=2, tokens_per_batch=250, learning_rate=5e-3),
        "paper": StepSchedule(steps=15_000, batches_per_step=2, tokens_per_batch=125, learning_rate=2e-3),
    }

    def _restore_info(self, fields: dict[str, Any]) -> None:
        self.info: NameTaggerInfo = NameTaggerInfo(**fields)._replace(shape=NameShape(*fields["shape"]))

    def _new_network(self) -> NameNetwork:
        n_letters = len(self.info.alphabet) + N_RESERVED
        return NameNetwork(self.info.shape, n_letters, len(self.info.known), bioes_labels(self.info.kinds))

    def check_can_learn(self, text: NamedText) -> None:
        """Raise the `UserError` that `fit` would raise for this text, without its work."""
        if not text.names:
            raise UserError(f"{text.corpus.source}: every label to learn from is O; give a text with names")
        if self.tags == "gold":
            text.corpus.gold()
        self._stored_tagger()  # which refuses a bad one

    def fit(
        self,
        text: NamesSource,
        dev: NamesSource | None = None,
        corpus: TextSource | None = None,
        lang: str | None = None,
        device: str = "auto",
        snapshot: str | Path | None = None,
    ) -> Self:
        """Learn to find names.

        Args:
            text: The labelled sentences to learn from, in any form that `read_names` takes.
            dev: Held-out labelled sentences. Of ten checks during training, the best on these is kept.
            corpus: More text without labels, for the word vectors and the part-of-speech tagger.
            lang: The language's code, so that the part-of-speech tagger uses no tags of that language.
            device: Where to train: "cpu", "cuda" or "auto".
            snapshot: A .safetensors file for the state of training, from which an interrupted `fit` goes on.

        Returns:
            The model itself.
        """
        check_device(device)
        labelled = read_names(text)
        held_out = None if dev is None else read_names(dev)
        self.trained_on = ""
        self.check_can_learn(labelled)
        all_text = labelled.corpus if corpus is None else read_corpus(corpus, letters=labelled.corpus.letters)
        if not set(all_text.words).issuperset(labelled.corpus.words):
            all_text = Corpus.join([labelled.corpus, all_text])
        if self.tags != "none":
            self._fit_tagger(all_text, lang, device)
        self.vectors = _word_vectors(all_text).shallow_copy()
        self.info = NameTaggerInfo(
            shape=SHAPES[self.size],
            kinds=sorted({name.kind for name in labelled.names}),
            alphabet=alphabet_of(labelled.corpus.words),
            known=_frequent_words(labelled.corpus),
            sentences=sorted(_sentence_checksums(labelled.corpus))[:N_CHECKSUMS],
            letters=all_text.letters,
        )
        where = self._start_training(device)
        inputs = self._inputs(labelled.corpus, where)
        labels = labels_for(labelled.names, len(labelled.labels), marks_ends=True)
        gold = torch.tensor(list(map(bioes_labels(self.info.kinds).index, labels)), device=where)

        def loss(batch: Tensor, random: Generator) -> Tensor:
            return self.network.loss(self.network(inputs, batch, random), gold[batch])

        dev_score = self._scorer(held_out, where) if held_out and held_out.names else None
        starts = labelled.corpus.starts
        train_network(self.network, loss, starts, self.schedule, self.seed, dev_score, snapshot)
        self.trained_on = f"{len(labelled.names):,} names in {len(labelled):,} sentences"
        return self.to(self._device_marker.device)

    def find(self, text: TextSource, device: str = "auto") -> NamedText:
        """Label the names in a text.

        Args:
            text: What `read_corpus` takes.
            device: Where to compute: "cpu", "cuda" or "auto". The model itself stays where it is.

        Returns:
            The text with a BIO label for each token.
        """
        self.check_trained()
        corpus = read_corpus(text, letters=self.letters)
        where = self._device_for(device, len(corpus.tokens))
        return self._predict(self._network_on(where), corpus, self._inputs(corpus, where))

    def forward(self, text: TextSource) -> NamedText:
        """The same as `find`."""
        return self.find(text)

    def score(self, text: NamesSource, device: str = "auto") -> dict[str, float]:
        """Compare the names that it finds with the text's labels. A name is right if its span and kind are.

        Args:
            text: Labelled sentences, in any form that `read_names` takes.
            device: As for `find`.

        Returns:
            "precision", "recall" and "f", each from 0 to 1.
        """
        gold = read_names(text)
        return name_scores(gold.names, self.find(gold.corpus, device).names)

    def has_learned_from(self, corpus: Corpus) -> bool:
        """Whether the text has over a tenth of the sentences that it was trained on, judged by a sample."""
        sample = self.info.sentences
        return 10 * len(_sentence_checksums(corpus).intersection(sample)) > len(sample)

    def _inputs(self, corpus: Corpus, device: torch.device) -> NameInputs:
        """Encode a text for the network. This includes tagging it."""
        known_rows = {key: row for row, key in enumerate(self.info.known, 1)}
        return NameInputs(
            Spellings.of(corpus.words, self.info.alphabet, device),
            torch.tensor([known_rows.get(vector_key(word), 0) for word in corpus.words], device=device),
            self.vectors.look_up(corpus.words).to(device),
            torch.tensor(corpus.tokens, device=device),
            torch.tensor(self._tags_of(corpus, keep_tags=self.tags == "gold").tags, device=device),
        )

    def _predict(self, network: NameNetwork, corpus: Corpus, inputs: NameInputs) -> NamedText:
        """The names in a text, by a network that is on the same device as the text's `inputs`."""

        def best_labels(batch: Tensor) -> Tensor:
            return network.decode(network(inputs, batch))

        label_names = np.array(bioes_labels(self.info.kinds), object)
        labels = np.empty(len(corpus.tokens), object)
        for batch, indices in predict_batches(best_labels, corpus.starts, inputs.tokens.device):
            labels[batch] = label_names[indices]
        return NamedText(corpus, labels_for(name_spans(labels, corpus.starts), len(labels)))

    def _scorer(self, gold: NamedText, device: torch.device) -> Callable[[], float]:
        """A function that gives the F-score of the weights of the moment. The text is encoded only once."""
        inputs = self._inputs(gold.corpus, device)
        return lambda: name_scores(gold.names, self._predict(self.network, gold.corpus, inputs).names)["f"]


def _sentence_checksums(corpus: Corpus) -> set[int]:
    return {zlib.crc32(" ".join(words).encode()) for words in corpus}


def _frequent_words(corpus: Corpus) -> list[str]:
    """The `vector_key` of each word whose vector is to be refined in training, the commonest first."""
    counts = Counter[str]()
    for word, count in zip(corpus.words, corpus.word_counts().tolist(), strict=True):
        counts[vector_key(word)] += count
    return [key for key, count in counts.most_common(MAX_KNOWN_WORDS) if count >= MIN_KNOWN_COUNT]


@once_per_corpus
def _word_vectors(text: Corpus) -> WordVectors:
    bigrams = keyed_bigrams(text)
    return WordVectors(bigrams.words, ppmi_vectors(bigrams.table, WORD_WIDTH))
