"""`name_tagger`: learns from labelled names, with part-of-speech tags as further input."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from torch import Generator, Tensor

from torchcog.core.device import check_device
from torchcog.core.errors import UserError
from torchcog.downstream.embeddings.counted import counted_vectors
from torchcog.downstream.embeddings.vectors import Vectors, key_of, keyed_bigrams
from torchcog.downstream.memory import once_per_corpus
from torchcog.downstream.model import Downstream, predictions
from torchcog.downstream.names.labels import all_labels, labels_for, name_scores, names_in
from torchcog.downstream.names.named_text import NamedText
from torchcog.downstream.names.network import WORD_WIDTH, NameNetwork, Shape, Words
from torchcog.downstream.names.reading import read_names
from torchcog.downstream.names.spelling import N_RESERVED, Spellings, alphabet_of
from torchcog.downstream.training import Schedule, train
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.io.datasets import Text, as_corpus

SHAPES = {"small": Shape(100, 0.4), "paper": Shape(275, 0.68)}
MIN_COUNT, MAX_KNOWN = 2, 20_000  # of the words that learn a vector of their own
N_REMEMBERED = 200
Labelled = NamedText | str | Path


class NameTagger(Downstream):
    name = "name_tagger"
    schedules: ClassVar[Mapping[str, Schedule]] = {
        "small": Schedule(steps=1000, shards=2, tokens=250, learning_rate=5e-3),
        "paper": Schedule(steps=15_000, shards=2, tokens=125, learning_rate=2e-3),
    }

    def new_network(self) -> NameNetwork:
        n_letters, labels = len(self.facts["alphabet"]) + N_RESERVED, all_labels(self.facts["kinds"])
        return NameNetwork(Shape(*self.facts["shape"]), n_letters, len(self.facts["known"]), labels)

    def check_can_learn(self, text: NamedText) -> None:
        if not text.names:
            raise UserError(f"{text.corpus.source}: every label to learn from is O; give a text with names")
        if self.tags == "gold":
            text.corpus.gold()
        self.check_tagger()

    def fit(
        self,
        text: Labelled,
        dev: Labelled | None = None,
        corpus: Text | None = None,
        lang: str | None = None,
        device: str = "auto",
        snapshot: str | Path | None = None,
    ) -> Self:
        """`dev` chooses among the weights. `corpus` is more text for the vectors and the tagger."""
        check_device(device)
        named, held_out, self.trained_on = _as_named(text), None if dev is None else _as_named(dev), ""
        self.check_can_learn(named)
        raw = named.corpus if corpus is None else as_corpus(corpus, named.corpus.letters)
        if not set(raw.words).issuperset(named.corpus.words):
            raw = Corpus.join([named.corpus, raw])
        if self.tags != "none":
            self.fit_tagger(raw, lang, device)
        kinds = sorted({name.kind for name in named.names})
        self.facts = {
            "shape": SHAPES[self.size],
            "kinds": kinds,
            "letters": raw.letters,
            "alphabet": alphabet_of(named.corpus.words),
            "known": _known(named.corpus),
            "sentences": sorted(_fingerprints(named.corpus))[:N_REMEMBERED],
        }
        self.vectors, chosen = _word_vectors(raw), self.start_network(device)

        scores, labels = self._scorer(named.corpus, chosen), labels_for(named.names, len(named.labels), True)
        gold = torch.tensor(list(map(all_labels(kinds).index, labels)), device=chosen)

        def loss(batch: Tensor, random: Generator) -> Tensor:
            return self.network.loss(scores(batch, random), gold[batch])

        check = self._checker(held_out, chosen) if held_out and held_out.names else None
        train(self.network, loss, named.corpus.starts, self.schedule, self.seed, check, snapshot)
        self.trained_on = f"{len(named.names):,} names in {len(named):,} sentences"
        return self

    def find(self, text: Text, device: str = "auto") -> NamedText:
        self.check_trained()
        corpus = as_corpus(text, self.letters)
        return self._finder(corpus, self.move(device, len(corpus.tokens)))()

    def forward(self, text: Text) -> NamedText:
        return self.find(text)

    def score(self, text: Labelled, device: str = "auto") -> dict[str, float]:
        gold = _as_named(text)
        return name_scores(gold.names, self.find(gold.corpus, device).names)

    def has_learned_from(self, corpus: Corpus) -> bool:
        """Whether the text has a good part of the labelled sentences, judged by a sample."""
        return 10 * len(_fingerprints(corpus) & {*self.facts["sentences"]}) > len(self.facts["sentences"])

    def _scorer(self, corpus: Corpus, device: torch.device) -> Callable[[Tensor, Generator | None], Tensor]:
        """From places of tokens to the scores of their labels."""
        rows = {key: row for row, key in enumerate(self.facts["known"], 1)}
        words = Words(
            Spellings.of(corpus.words, self.facts["alphabet"], device),
            torch.tensor([rows.get(key_of(word), 0) for word in corpus.words], device=device),
            self.vectors.of(corpus.words).to(device),
        )
        found = self.tags_of(corpus, keep_tags=self.tags == "gold").tags
        tokens, tags = (torch.tensor(x, device=device) for x in (corpus.tokens, found))
        return lambda batch, random: self.network(words, tokens[batch], tags[batch], random)

    def _finder(self, corpus: Corpus, device: torch.device) -> Callable[[], NamedText]:
        """Prepares the text once, for a network that may still change."""
        scores, labels = self._scorer(corpus, device), np.array(all_labels(self.facts["kinds"]), object)

        def find() -> NamedText:
            found = np.empty(len(corpus.tokens), object)
            for tokens, own in predictions(
                lambda x: self.network.decode(scores(x, None)), corpus.starts, device
            ):
                found[tokens] = labels[own]
            return NamedText(corpus, labels_for(names_in(found, corpus.starts), len(found)))

        return find

    def _checker(self, gold: NamedText, device: torch.device) -> Callable[[], float]:
        find = self._finder(gold.corpus, device)
        return lambda: name_scores(gold.names, find().names)["f"]


def _as_named(text: Labelled) -> NamedText:
    if not isinstance(text, Labelled):
        raise UserError("text: give a file with BIO labels, read_names(...) or NamedText.from_sentences(...)")
    return text if isinstance(text, NamedText) else read_names(text)


def _fingerprints(corpus: Corpus) -> set[int]:
    return {zlib.crc32(" ".join(words).encode()) for words in corpus}


def _known(corpus: Corpus) -> list[str]:
    counts = Counter[str]()
    for word, count in zip(corpus.words, corpus.word_counts().tolist(), strict=True):
        counts[key_of(word)] += count
    return [key for key, count in counts.most_common(MAX_KNOWN) if count >= MIN_COUNT]


@once_per_corpus
def _word_vectors(text: Corpus) -> Vectors:
    bigrams = keyed_bigrams(text)
    return Vectors(bigrams.words, counted_vectors(bigrams.table, WORD_WIDTH))
