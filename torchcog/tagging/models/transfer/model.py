"""`transfer`: tags by what parts of speech look like in the parents, whatever the language."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from scipy.sparse import csr_array

from torchcog.core.checkpoint import part_of, prefixed
from torchcog.core.device import choose_device
from torchcog.core.errors import UserError
from torchcog.core.progress import log, some_of
from torchcog.core.settings import encoding_setting, setting
from torchcog.core.text import check_encoding
from torchcog.dp import HMM
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tagged_text import TaggedText
from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS
from torchcog.tagging.data.word_clusters import WordClusters
from torchcog.tagging.io.datasets import Text, as_corpus
from torchcog.tagging.models.clusters import State
from torchcog.tagging.models.rules import possible_tags
from torchcog.tagging.models.tagger import Tagger, decode
from torchcog.tagging.models.transfer import parents
from torchcog.tagging.models.transfer.ensemble import Ensemble
from torchcog.tagging.models.transfer.features import PARTS
from torchcog.tagging.models.transfer.hint_matching import NO_HINT, Hints
from torchcog.tagging.models.transfer.hints import read_hints
from torchcog.tagging.models.transfer.lexicon import (
    DEFAULT_CLUSTERING,
    N_CLUSTERS,
    Clustering,
    Lexicon,
    check_vocabulary,
)
from torchcog.tagging.models.transfer.network import guess_tags
from torchcog.tagging.models.transfer.questions import worth_asking, write_questions
from torchcog.tagging.models.transfer.ties import word_blocks

MIN_CHANCE = 1e-3  # a word's less likely tags are not kept
CPU_WORDS_PER_SECOND = 500_000  # per thread and member, for choosing a device


class Transfer(Tagger):
    """Keeps the probability of each tag for each word of its text in `word_tags`, and all of its hints."""

    name = "transfer"

    clusterer: str = "exchange"
    clusters: int = N_CLUSTERS
    hints: str | Path | Mapping[str, Any] | None = setting(
        None,
        "A file with a word and its tag on each line; it replaces the hints of a checkpoint",
        needs_training=False,
    )
    encoding: str | None = encoding_setting()
    context: float = setting(
        0.5, "How much the order of tags counts for a token", low=0, high=1, needs_training=False
    )
    weights: str | Path | None = setting(
        None, "A run that was given parents, in place of the shipped networks; it sets the clustering"
    )
    unseen: str = setting(
        "language",
        "What is left out of the parents for lang; family fits new networks",
        choices=("language", "family"),
    )
    without: Sequence[str] = setting((), "Groups of features that new networks do without", choices=PARTS)
    members: int = setting(4, "How many new networks to fit and average", low=1, high=100)
    steps: int = setting(parents.STEPS, "The steps of training for each round of a new network", low=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.encoding)
        if self.weights is not None and self._refits():
            raise UserError("weights: they are already fitted; leave out parents, unseen and without")
        self.own_ensemble = Ensemble([], [])  # empty unless it has fitted networks
        self.kept_hints: Hints | None = None  # None if an earlier release stored it without them
        self.word_tags: WordClusters
        self.unhinted_tags: WordClusters  # what `word_tags` would be without any hints

    def _refits(self) -> bool:
        return self.parents_given() != ["default"] or self.unseen == "family" or bool(self.without)

    def _read_hints(self) -> Hints:
        return Hints(read_hints(self.hints or {}, self.encoding))

    def check_can_learn(self, corpus: Corpus, lang: str | None) -> None:
        if self.trained_on:
            return
        check_vocabulary(corpus)
        self._read_hints()
        if self._refits():
            parents.unseen_parents(self.parents_given(), corpus, lang, self.unseen)
        else:
            self._stored_ensemble(lang)

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        check_vocabulary(corpus)
        hints = self.kept_hints = self._read_hints()
        members = self._ensemble(corpus, lang).for_text(len(corpus.tokens))
        self.report_hints(corpus)
        lexicon = Lexicon.of(corpus, *self._clustering(), self.seed, as_typed=hints.is_given)
        self.word_clusters = lexicon.word_clusters
        bigrams = lexicon.bigrams
        cpu_seconds = len(lexicon) * len(members) / CPU_WORDS_PER_SECOND / torch.get_num_threads()
        where = choose_device(device, cpu_seconds)
        allowed = possible_tags(bigrams.words, corpus.letters)
        word_hints = hints.of_vocabulary(bigrams, corpus)
        unhinted = hinted = guess_tags(lexicon, members, allowed, self.without, where)
        if (has_hint := word_hints != NO_HINT).any():
            allowed[has_hint] = hints.allowed[word_hints[has_hint]]
            hinted = guess_tags(lexicon, members, allowed, self.without, where)
        del lexicon  # it holds most of the memory
        self.unhinted_tags = _word_tags(bigrams, unhinted)
        self.word_tags = self.unhinted_tags if hinted is unhinted else _word_tags(bigrams, hinted)
        self.parent_langs = {name: name for member in members for name in member.parents}

    def _clustering(self) -> Clustering:
        return Clustering(self.clusterer, self.clusters, self.rare)

    def _ensemble(self, corpus: Corpus, lang: str | None) -> Ensemble:
        if not self._refits():
            ensemble = self._stored_ensemble(lang)
            self.clusterer, self.clusters, self.rare = ensemble.clustering or self._clustering()
            weights = "shipped weights" if self.weights is None else f"weights from {self.weights}"
            log.info(f"model {self.name}, {weights}{f' that have not seen {lang}' if lang else ''}")
            return ensemble
        names = tuple(parents.unseen_parents(self.parents_given(), corpus, lang, self.unseen))
        log.info(f"model {self.name}, learning from the tags of {some_of(names, 30)}")
        training = parents.Training(
            names, self.members, self.steps, tuple(self.without), self.seed, self._clustering()
        )
        ensemble = parents.fit_ensemble(training)
        if not self.without:  # networks that lack a part serve no other run
            self.own_ensemble = ensemble
        return ensemble

    def _stored_ensemble(self, lang: str | None) -> Ensemble:
        ensemble = parents.shipped_ensemble() if self.weights is None else Ensemble.load(self.weights)
        defaults = DEFAULT_CLUSTERING._asdict()
        ensemble.check_clustering(
            {key: x for key, x in self._clustering()._asdict().items() if x != defaults[key]}
        )
        if lang and not (ensemble := ensemble.without_language(lang)).members:
            raise UserError(
                f"{self.weights}: has learned from the tags of {lang}; leave out lang= to use it anyway"
            )
        return ensemble

    def changed(self, **settings: Any) -> Self:
        """A copy with other settings. `hints` are read anew, and replace all that it had."""
        model = super().changed(**settings)
        if "hints" in settings and self.trained_on:
            model._replace_hints(model._read_hints())
        return model

    def _replace_hints(self, hints: Hints) -> None:
        if self.kept_hints is None:
            log.warning(
                "hints: this tagger was stored by an earlier release, so the hints of its training still "
                "hold unless a new one replaces them; train it again to be rid of them"
            )
        elif not hints.includes(self.kept_hints):  # a withdrawn hint has also spread to other words
            self.word_tags = self.unhinted_tags
        self.word_tags = hints.applied_to(self.word_tags)
        self.kept_hints = hints

    def report_hints(self, corpus: Corpus) -> None:
        """Log how many hints hold for a token of the text, and warn of the others."""
        if self.hints is None or self.kept_hints is None:
            return
        is_file = isinstance(self.hints, str)
        if missing := self.kept_hints.missing_from(corpus):
            reading = (
                f"; {self.hints} was read as {self.encoding} unless it has a byte order mark, "
                "so if it is UTF-8, save it with one"
            )
            log.warning(
                f"{len(missing)} word(s) with a hint are not in the text: {some_of(missing)}"
                + (reading if is_file and self.encoding else "")
            )
        if is_file and not self.kept_hints:
            log.warning(f"{self.hints}: no word has a tag; put each word's tag beside it, under TAG")
        log.info(f"hints for {len(self.kept_hints) - len(missing)} word(s)")

    def tag(self, text: Text) -> TaggedText:
        """Each word's own chances, weighed by how tags follow each other, to the power of `context`."""
        corpus = as_corpus(text, self.letters)
        clusters, between = self.assign(corpus), self.word_tags.between + 1
        ratios = torch.from_numpy(
            (between * between.sum() / np.outer(between.sum(1), between.sum(0))) ** self.context
        ).float()
        emissions = self.word_tags.membership_of(corpus.words, corpus.letters).toarray()
        unknown = np.flatnonzero(np.array(self.word_tags.places_of(corpus.words, corpus.letters)) < 0)
        if len(unknown):
            emissions[unknown] = (emissions[unknown] + MIN_CHANCE) * possible_tags(
                [corpus.words[x] for x in unknown], corpus.letters
            )
        symbols = corpus.tokens
        if self.kept_hints:
            emissions, symbols = self.kept_hints.applied_to_tokens(corpus, emissions)
        model = HMM(ratios[-1, :-1], ratios[:-1, :-1], ratios[:-1, -1], torch.from_numpy(emissions))
        return TaggedText(corpus, *decode(model, corpus, symbols), clusters)

    def questions(self, n_words: int = 200) -> list[str]:
        """The words most worth asking a speaker about."""
        self.check_trained()
        return [self.word_tags.words[word] for word in worth_asking(self.word_tags)[:n_words]]

    def write_questions(self, path: str | Path, text: Text, n_words: int = 200) -> None:
        """As a file of hints to fill in, with examples from `text`. A file with answers is never replaced."""
        words = self.word_tags.places_of(self.questions(n_words))
        inputs = [self.hints] if isinstance(self.hints, str) else []
        write_questions(self.word_tags, words, as_corpus(text, self.letters), Path(path).expanduser(), inputs)

    def state(self) -> State:
        tensors, facts = super().state()
        tables = {"tags": self.word_tags}
        if self.unhinted_tags is not self.word_tags:
            tables["unhinted"] = self.unhinted_tags
        tensors |= prefixed({name: table.membership_tensors() for name, table in tables.items()})
        facts |= {"tags": TAGS, "parents": list(self.parent_langs)}
        if self.kept_hints is not None:
            facts["hints"] = {
                word: [TAGS[tag] for tag in tags] for word, tags in self.kept_hints.tags.items()
            }
        networks, about_networks = self.own_ensemble.state()
        return tensors | networks, facts | about_networks

    def restore(self, tensors: dict[str, torch.Tensor], facts: dict[str, Any]) -> None:
        super().restore(tensors, facts)
        self.word_tags = self.word_clusters.with_membership(part_of(tensors, "tags"))
        unhinted = part_of(tensors, "unhinted")
        self.unhinted_tags = self.word_clusters.with_membership(unhinted) if unhinted else self.word_tags
        self.parent_langs = {name: name for name in facts["parents"]}
        self.own_ensemble = Ensemble.from_state(tensors, facts)
        if "hints" in facts:
            self.kept_hints = Hints(
                {word: [TAG_NUMBERS[x] for x in tags] for word, tags in facts["hints"].items()}
            )
        elif "settings" in facts and not facts["settings"]["hints"]:
            self.kept_hints = Hints({})


def _word_tags(bigrams: Bigrams, probabilities: np.ndarray) -> WordClusters:
    """From `probabilities` [word, tag], which it changes: the likely tags, and how they follow each other."""
    probabilities[probabilities < MIN_CHANCE] = 0
    probabilities /= probabilities.sum(1, keepdims=True)
    with_boundary = np.pad(probabilities, (0, 1)).astype(float)
    with_boundary[-1, -1] = 1
    between = np.zeros((len(TAGS) + 1, len(TAGS) + 1))
    for words in word_blocks(len(with_boundary)):
        between += np.einsum("wa,wb->ab", with_boundary[words], bigrams.table[words] @ with_boundary)
    return WordClusters(bigrams.words, bigrams.counts, csr_array(probabilities), between)
