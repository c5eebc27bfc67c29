"""Fitting the members of an ensemble on tagged texts."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy import ndarray
from numpy.random import Generator

from torchcog.core.progress import progress_bar
from torchcog.core.threads import threaded_map
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS
from torchcog.tagging.metrics import contingency
from torchcog.tagging.models.transfer.ensemble import Members
from torchcog.tagging.models.transfer.network import TagNetworks, fit_tag_network
from torchcog.tagging.models.transfer.network_inputs import FEATURE_GROUPS, static_features, tag_features
from torchcog.tagging.models.transfer.text_statistics import ClusteringSettings, TextStatistics
from torchcog.tagging.models.transfer.variants import ORDINARY_VARIANTS, SHORT_VARIANTS, Variant, variants_of

ABLATIONS = (*FEATURE_GROUPS, "rounds", "variants")  # the values of `without=`
DEFAULT_STEPS = 1000
# A network is surer of its own parents than it can be of a new language, so later rounds learn from its
# guesses with noise added to the logits: for whole clusters, and for the whole text.
CLUSTER_NOISE = 1.0
TEXT_NOISE = 0.75
ALL_WORDS = slice(None)


class Recipe(NamedTuple):
    """How the networks for one size of text are fitted."""

    variants: tuple[Variant, ...]  # the training texts that are made from each parent
    words_per_text: int  # that are drawn as examples
    n_hidden: int  # units in each network
    n_rounds: int = 3
    without: tuple[str, ...] = ()  # the groups of features that are masked

    def ablated(self, without: tuple[str, ...]) -> Self:
        """The recipe without some of the `ABLATIONS`."""
        variants = tuple(variant._replace(is_changed="variants" not in without) for variant in self.variants)
        n_rounds = 1 if "rounds" in without else self.n_rounds
        return self._replace(variants=variants, n_rounds=n_rounds, without=without)


ORDINARY_TEXTS = Recipe(ORDINARY_VARIANTS, words_per_text=800, n_hidden=96)
SHORT_TEXTS = Recipe(SHORT_VARIANTS, words_per_text=200, n_hidden=48)


class TrainingText(NamedTuple):
    """One variant of a parent's text, measured."""

    statistics: TextStatistics
    tag_counts: ndarray  # [word, tag] tokens with each gold tag


def count_word_tags(statistics: TextStatistics, corpus: Corpus) -> ndarray:
    """Count the gold tags [word, tag] of the corpus that `statistics` were measured on."""
    words = statistics.bigrams.word_indices[corpus.tokens]
    return contingency(corpus.tags, words, len(statistics)).T.astype(np.float32, order="C")


def training_texts(
    name: str, corpus: Corpus, variants: Sequence[Variant], clustering: ClusteringSettings, seed: int
) -> list[TrainingText]:
    """Make and measure the variants of one parent's corpus. Those with no tagged token are left out.

    The parent's `name` goes into the seed, so its texts are the same whichever other parents there are.
    """
    corpus.gold()  # raises if it has no tags
    random = np.random.default_rng([seed, zlib.crc32(name.encode())])

    def measured(variant: Corpus) -> TrainingText:
        statistics = TextStatistics.of(variant, clustering, seed)
        return TrainingText(statistics, count_word_tags(statistics, variant))

    texts = threaded_map(measured, variants_of(corpus, variants, random))
    return [text for text in texts if text.tag_counts.any()]


def fit_members(
    texts: Mapping[str, list[TrainingText]],
    parents: Sequence[list[str]],
    recipe: Recipe,
    steps: int = DEFAULT_STEPS,
    seed: int = 0,
) -> Members:
    """Fit a member for each list of `parents`, on the `texts` of those, with `steps` steps for each round."""
    measured = [text.statistics for parent_texts in texts.values() for text in parent_texts]
    computed = threaded_map(lambda text: static_features(text, recipe.without)(ALL_WORDS), measured)
    static = dict(zip(measured, computed, strict=True))  # the members share them

    def fit_member(index: int) -> list[TagNetworks]:
        member_texts = [text for name in parents[index] for text in texts[name]]
        inputs = [[static[text.statistics]] for text in member_texts]
        return _fit_rounds(member_texts, inputs, recipe, steps, np.random.default_rng([seed, index]))

    members = []
    with progress_bar("learning from the parents", len(parents), "networks") as bar:
        for member in threaded_map(fit_member, range(len(parents))):
            members.append(member)
            bar.update()
    return Members(map(_stacked, zip(*members, strict=True)), parents)


def _fit_rounds(
    texts: list[TrainingText], inputs: list[list[ndarray]], recipe: Recipe, steps: int, random: Generator
) -> list[TagNetworks]:
    """Fit one member's network for each round.

    `inputs` has a list for each text with its static features. Later rounds put theirs after those.
    """
    rounds: list[TagNetworks] = []
    for index in range(recipe.n_rounds):
        if index > 0:
            for features, (statistics, _) in zip(inputs, texts, strict=True):
                guesses = _with_noise(rounds[-1].predict(features, torch.device("cpu")), statistics, random)
                from_guesses = tag_features(statistics, guesses, recipe.without)(ALL_WORDS)
                features[1:] = [from_guesses.astype(np.float16)]
        examples = (
            _draw_examples(features, text.tag_counts, recipe.words_per_text, random)
            for features, text in zip(inputs, texts, strict=True)
        )
        drawn, targets = (torch.from_numpy(np.vstack(arrays)) for arrays in zip(*examples, strict=True))
        rounds.append(fit_tag_network(drawn, targets, recipe.n_hidden, steps, int(random.integers(2**62))))
    return rounds


def _draw_examples(
    features: list[ndarray], tag_counts: ndarray, n_words: int, random: Generator
) -> tuple[ndarray, ndarray]:
    """The features [example, feature] and tag probabilities [example, tag] of random words of one text.

    Common words are drawn more often, though not in full proportion.
    """
    weights = tag_counts.sum(1, dtype=float) ** 0.7
    words = random.choice(len(tag_counts), n_words, p=weights / weights.sum())
    targets = tag_counts[words] / tag_counts[words].sum(1, keepdims=True)
    return np.hstack([part[words] for part in features], dtype=np.float32), targets


def _with_noise(guesses: ndarray, statistics: TextStatistics, random: Generator) -> ndarray:
    """The probabilities `guesses` [word, tag] with errors such as a new language would bring."""
    noise = CLUSTER_NOISE * random.normal(size=(statistics.clusters.max() + 1, len(TAGS)))
    noise += TEXT_NOISE * random.normal(size=len(TAGS))
    noisy = guesses * np.exp(noise, dtype=np.float32)[statistics.clusters]
    return noisy / noisy.sum(1, keepdims=True)


def _stacked(members: Sequence[TagNetworks]) -> TagNetworks:
    """The networks that several members have for one round, as one module."""
    return TagNetworks(*map(torch.cat, zip(*(member.tensors() for member in members), strict=True)))
