"""`transfer`: the tagger that has learned from other languages what parts of speech are like."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from torchcog.core.device import choose_device
from torchcog.core.errors import UserError
from torchcog.core.progress import first_few, log
from torchcog.core.settings import as_list, encoding_setting, setting
from torchcog.core.text import check_encoding
from torchcog.dp import HMM
from torchcog.tagging.data.bigrams import Bigrams
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAG_NUMBERS, TAGS
from torchcog.tagging.data.word_clusters import WordClusters
from torchcog.tagging.io.datasets import TextSource, read_corpus
from torchcog.tagging.models.clusters import register_membership
from torchcog.tagging.models.parents import shipped_counts, usable_parents
from torchcog.tagging.models.rules import possible_tags
from torchcog.tagging.models.tagger import Tagger, viterbi_tags
from torchcog.tagging.models.transfer.ensemble import Ensemble, Members
from torchcog.tagging.models.transfer.hint_matching import NO_HINT, Hints
from torchcog.tagging.models.transfer.hints import read_hints
from torchcog.tagging.models.transfer.neighbour_graphs import word_blocks
from torchcog.tagging.models.transfer.parents import cached_ensemble, fit_ensemble
from torchcog.tagging.models.transfer.questions import worth_asking, write_question_file
from torchcog.tagging.models.transfer.text_statistics import (
    DEFAULT_CLUSTERING,
    ClusteringSettings,
    TextStatistics,
    check_vocabulary,
)
from torchcog.tagging.models.transfer.training import ABLATIONS, DEFAULT_STEPS

MIN_PROBABILITY = 1e-3  # a word's less likely tags are not kept
CPU_WORDS_PER_SECOND = 500_000  # per thread and member, for choosing a device


class Transfer(Tagger):
    """The default tagger. Its settings are given as keywords.

    `fit` has networks guess the tags of each word of a text, from features that suit any language.
    `tag` then chooses among each word's tags by the tokens around it, and needs no networks.

    Attributes:
        tags: A module whose buffers hold `word_tags`.
        unhinted: One that holds what `word_tags` would be without hints, or None if that is the same.
        network: The networks that it fitted on `parents`, if any, so that `weights=` can use them again.
        short: Under "network", those that it fitted for short texts.
        kept_hints: All its hints, also for words outside its text. None if an earlier release stored it.
    """

    name = "transfer"

    clusterer: str = DEFAULT_CLUSTERING.clusterer
    clusters: int = DEFAULT_CLUSTERING.clusters
    hints: str | Path | Mapping[str, str] | None = setting(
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
    without: Sequence[str] = setting((), "Groups of features that new networks do without", choices=ABLATIONS)
    members: int = setting(4, "How many new networks to fit and average", low=1, high=100)
    steps: int = setting(DEFAULT_STEPS, "The steps of training for each round of a new network", low=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.encoding)
        if self.weights is not None and self._fits_networks():
            raise UserError("weights: they are already fitted; leave out parents, unseen and without")
        if isinstance(self.hints, Mapping):
            self.hints = dict(self.hints)  # so that JSON can hold it
        self.kept_hints: Hints | None = None
        self.unhinted: nn.Module | None = None
        self._keep_networks(Ensemble(Members(), Members()))

    @property
    def word_tags(self) -> WordClusters:
        """The probabilities of each word's tags, as clusters, read from the buffers anew on each access."""
        self.check_trained()
        return self._clusters_in(self.tags)

    def check_can_learn(self, corpus: Corpus, lang: str | None) -> None:
        if self.trained_on:
            return
        check_vocabulary(corpus)
        self._read_hints()
        if self._fits_networks():
            usable_parents(as_list(self.parents), corpus, lang, self.unseen)
        else:
            self._usable_stored_ensemble(lang)

    def learn(self, corpus: Corpus, lang: str | None, device: str) -> None:
        """Measure the text, and guess the tags of its words: without hints, and again with any that apply."""
        check_vocabulary(corpus)
        hints = self.kept_hints = self._read_hints()
        ensemble = self._fit_ensemble(corpus, lang) if self._fits_networks() else self._adopt_ensemble(lang)
        members = ensemble.for_text(len(corpus.tokens))
        self.parent_langs = {name: name for names in members.parents for name in names}
        self.report_hints(corpus)

        statistics = TextStatistics.of(corpus, self._clustering(), self.seed, keeps_case=hints.has_spelling)
        bigrams = statistics.bigrams
        clusters = statistics.word_clusters
        cpu_seconds = len(statistics) * len(members.parents) / CPU_WORDS_PER_SECOND / torch.get_num_threads()
        where = choose_device(device, cpu_seconds)
        allowed = possible_tags(bigrams.words, corpus.letters)
        word_hints = hints.for_vocabulary(bigrams, corpus)
        has_hint = word_hints != NO_HINT
        guesses = [members.guess_tags(statistics, allowed, self.without, where)]
        if has_hint.any():
            allowed[has_hint] = hints.allowed[word_hints[has_hint]]
            guesses.append(members.guess_tags(statistics, allowed, self.without, where))
        del statistics  # it holds most of the memory

        self._keep_clusters(clusters)
        word_tags = [_as_word_tags(bigrams, probabilities) for probabilities in guesses]
        self._keep_word_tags(unhinted=word_tags[0], hinted=word_tags[-1])

    def predict(self, corpus: Corpus, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Viterbi over each word's probabilities and the order of tags, raised to the power `context`."""
        word_tags = self.word_tags
        pairs = word_tags.cluster_bigrams + 1
        ratios = pairs * pairs.sum() / np.outer(pairs.sum(1), pairs.sum(0))
        moves = torch.from_numpy(ratios**self.context).float()

        emissions = word_tags.membership_of(corpus.words, corpus.letters).toarray()
        unknown = np.flatnonzero(np.array(word_tags.indices_of(corpus.words, corpus.letters)) < 0)
        if len(unknown):
            allowed = possible_tags([corpus.words[word] for word in unknown], corpus.letters)
            emissions[unknown] = (emissions[unknown] + MIN_PROBABILITY) * allowed
        symbols = corpus.tokens
        if self.kept_hints:
            emissions, symbols = self.kept_hints.applied_to_tokens(corpus, emissions)
        model = HMM(moves[-1, :-1], moves[:-1, :-1], moves[:-1, -1], torch.from_numpy(emissions))
        return viterbi_tags(model, corpus, symbols)

    def changed(self, **settings: Any) -> Self:
        """A copy with the same weights and other settings.

        Args:
            **settings: `context`, `hints` or `encoding`. New `hints` replace all that it had. They hold for
                their own words, and spread to other words only in `fit`.
        """
        model = super().changed(**settings)
        if "hints" in settings and self.trained_on:
            model._replace_hints(model._read_hints())
        return model

    def report_hints(self, corpus: Corpus) -> None:
        """Log how many hints hold for a token of the corpus, and warn of the others."""
        if self.hints is None or self.kept_hints is None:
            return
        is_file = isinstance(self.hints, str)
        missing = self.kept_hints.missing_from(corpus)
        if missing:
            message = f"{len(missing)} word(s) with a hint are not in the text: {first_few(missing)}"
            if is_file and self.encoding:
                message += (
                    f"; {self.hints} was read as {self.encoding} unless it has a byte order mark, "
                    "so if it is UTF-8, save it with one"
                )
            log.warning(message)
        if is_file and not self.kept_hints:
            log.warning(f"{self.hints}: no word has a tag; put each word's tag beside it, under TAG")
        log.info(f"hints for {len(self.kept_hints) - len(missing)} word(s)")

    def questions(self, n_words: int = 200) -> list[str]:
        """The words most worth asking a speaker about.

        Args:
            n_words: The most words to return.

        Returns:
            Words of the text that it learned from, with the most tokens in doubt first.
        """
        word_tags = self.word_tags
        return [word_tags.words[word] for word in worth_asking(word_tags)[:n_words]]

    def write_questions(self, path: str | Path, text: TextSource, n_words: int = 200) -> None:
        """Write the `questions` as a file of hints to fill in, each with a guess and an example.

        Args:
            path: The file to write, as CSV if it ends in `.csv` and else with tabs. One that holds answers is
                never replaced.
            text: The text to take the examples from.
            n_words: The most words to write.
        """
        inputs = [self.hints] if isinstance(self.hints, str) else []
        corpus = read_corpus(text, letters=self.letters)
        write_question_file(self.word_tags, n_words, corpus, Path(path).expanduser(), inputs)

    def metadata(self) -> dict[str, Any]:
        metadata = super().metadata() | {"tags": TAGS, "parents": list(self.parent_langs)}
        if self.kept_hints is not None:
            hints = self.kept_hints.tags
            metadata["hints"] = {word: [TAGS[tag] for tag in tags] for word, tags in hints.items()}
        return metadata | self._fitted_ensemble.metadata()

    def rebuild(self, metadata: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        super().rebuild(metadata, tensors)
        self.tags = nn.Module()
        self.unhinted = nn.Module() if "unhinted.member_places" in tensors else None
        self.parent_langs = {name: name for name in metadata["parents"]}
        self._keep_networks(Ensemble.from_stored(tensors, metadata))
        self.kept_hints = None
        if "hints" in metadata or not metadata["settings"]["hints"]:  # earlier releases did not store them
            hints = metadata.get("hints", {})
            self.kept_hints = Hints({word: [TAG_NUMBERS[tag] for tag in hints[word]] for word in hints})

    def _fits_networks(self) -> bool:
        """Whether the settings ask for new networks, rather than the shipped ones or those of `weights`."""
        return as_list(self.parents) != ["default"] or self.unseen == "family" or bool(self.without)

    def _clustering(self) -> ClusteringSettings:
        return ClusteringSettings(self.clusterer, self.clusters, self.rare)

    def _fit_ensemble(self, corpus: Corpus, lang: str | None) -> Ensemble:
        """Fit new networks on the parents that may be used for this text, and keep them."""
        names = tuple(usable_parents(as_list(self.parents), corpus, lang, self.unseen))
        log.info(f"model {self.name}, learning from the tags of {first_few(names, 30)}")
        fit = cached_ensemble if shipped_counts().keys() >= set(names) else fit_ensemble
        ensemble = fit(names, self.members, self.steps, tuple(self.without), self.seed, self._clustering())
        if not self.without:  # ablated networks serve no other run
            self._keep_networks(deepcopy(ensemble))  # `to` must not change the cached ones
        return ensemble

    @cached_property
    def stored_ensemble(self) -> Ensemble:
        """The shipped networks, or those of `weights`. They are read once, and let go when `fit` has them."""
        return Ensemble.shipped() if self.weights is None else Ensemble.load(self.weights)

    def _usable_stored_ensemble(self, lang: str | None) -> Ensemble:
        """The stored networks that have not seen `lang`. Raises a `UserError` if they do not suit."""
        settings = self._clustering()._asdict().items()
        self.stored_ensemble.check_clustering(dict(settings - DEFAULT_CLUSTERING._asdict().items()))
        ensemble = self.stored_ensemble.without_language(lang) if lang else self.stored_ensemble
        if not ensemble.ordinary:
            raise UserError(
                f"{self.weights}: has learned from the tags of {lang}; leave out lang= to use it anyway"
            )
        return ensemble

    def _adopt_ensemble(self, lang: str | None) -> Ensemble:
        """The usable stored networks. The model takes on the cluster settings that they were fitted with."""
        ensemble = self._usable_stored_ensemble(lang)
        del self.stored_ensemble
        self.clusterer, self.clusters, self.rare = ensemble.clustering or self._clustering()
        weights = "shipped weights" if self.weights is None else f"weights from {self.weights}"
        log.info(f"model {self.name}, {weights}{f' that have not seen {lang}' if lang else ''}")
        return ensemble

    def _keep_networks(self, ensemble: Ensemble) -> None:
        """Make the networks submodules, under the names that model files give them."""
        self._fitted_ensemble = ensemble
        self.network = ensemble.ordinary
        self.short = nn.ModuleDict({"network": ensemble.short})

    def _keep_word_tags(self, unhinted: WordClusters, hinted: WordClusters) -> None:
        """Put the words' tags into buffers: with hints, and without them unless that is the same object."""
        self.tags = register_membership(nn.Module(), hinted)
        self.unhinted = None if hinted is unhinted else register_membership(nn.Module(), unhinted)

    def _read_hints(self) -> Hints:
        return Hints(read_hints(self.hints or {}, self.encoding))

    def _replace_hints(self, hints: Hints) -> None:
        """Apply new hints to the fitted model, in place of those that it has."""
        word_tags = self.word_tags
        unhinted = word_tags if self.unhinted is None else self._clusters_in(self.unhinted)
        if self.kept_hints is None:
            log.warning(
                "hints: this tagger was stored by an earlier release, so the hints of its training still "
                "hold unless a new one replaces them; train it again to be rid of them"
            )
        elif not hints.includes(self.kept_hints):  # a withdrawn hint has also spread to other words
            word_tags = unhinted
        self._keep_word_tags(unhinted, hints.applied_to_words(word_tags))
        self.kept_hints = hints
        self.to(self.words.device)


def _as_word_tags(bigrams: Bigrams, probabilities: np.ndarray) -> WordClusters:
    """Each word's likely tags, with the expected counts of tag bigrams. It overwrites `probabilities`."""
    probabilities[probabilities < MIN_PROBABILITY] = 0
    probabilities /= probabilities.sum(1, keepdims=True)
    with_boundary = np.pad(probabilities, (0, 1)).astype(float)  # [word + 1, tag + 1]
    with_boundary[-1, -1] = 1
    tag_bigrams = np.zeros((len(TAGS) + 1, len(TAGS) + 1))
    for words in word_blocks(len(with_boundary)):
        tag_bigrams += np.einsum("wa,wb->ab", with_boundary[words], bigrams.table[words] @ with_boundary)
    return WordClusters(bigrams.words, bigrams.counts, csr_array(probabilities), tag_bigrams)
