"""Fitting the networks on tagged text of the parents."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy import ndarray

from torchcog.core.progress import progress_bar
from torchcog.core.threads import threaded_map
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.tags import TAGS, UNTAGGED
from torchcog.tagging.models.transfer.features import CueFeatures, TagFeatures
from torchcog.tagging.models.transfer.lexicon import Clustering, Lexicon
from torchcog.tagging.models.transfer.network import Member, Network, predict
from torchcog.tagging.models.transfer.variants import SHORT_VARIANTS, VARIANTS, Variant, variants_of

N_ROUNDS = 3
# A network is surer of its own parents than it can be of a new language, so later rounds learn from its
# guesses with errors added: to whole clusters, and to the whole text.
CLUSTER_NOISE, TEXT_NOISE = 1.0, 0.75


class Scheme(NamedTuple):
    """How the networks for one size of text are fitted."""

    variants: tuple[Variant, ...]
    words_per_text: int  # drawn as examples
    n_hidden: int


ORDINARY_TEXTS = Scheme(VARIANTS, words_per_text=800, n_hidden=96)
SHORT_TEXTS = Scheme(SHORT_VARIANTS, words_per_text=200, n_hidden=48)


class Lesson(NamedTuple):
    lexicon: Lexicon
    tags: ndarray  # [word, tag] tokens


def tag_counts(lexicon: Lexicon, corpus: Corpus) -> ndarray:
    cells = (lexicon.bigrams.entries[corpus.tokens].astype(int) * len(TAGS) + corpus.tags)[
        corpus.tags != UNTAGGED
    ]
    return np.bincount(cells, minlength=len(lexicon) * len(TAGS)).reshape(-1, len(TAGS)).astype(np.float32)


def lessons_of(
    name: str, corpus: Corpus, seed: int, with_variants: bool, scheme: Scheme, clustering: Clustering
) -> list[Lesson]:
    """They are the same whichever other parents there are."""
    corpus.gold()
    random = np.random.default_rng([seed, zlib.crc32(name.encode())])
    texts = variants_of(corpus, random, with_variants, scheme.variants)

    def lesson(text: Corpus) -> Lesson:
        lexicon = Lexicon.of(text, *clustering, seed)
        return Lesson(lexicon, tag_counts(lexicon, text))

    return [own for own in threaded_map(lesson, texts) if own.tags.any()]


def fit_members(
    lessons: Mapping[str, list[Lesson]],
    parents: Sequence[list[str]],
    steps: int,
    without: Collection[str],
    seed: int,
    scheme: Scheme = ORDINARY_TEXTS,
) -> list[Member]:
    """A member for each list of parents."""
    used = [lesson for name in dict.fromkeys(x for own in parents for x in own) for lesson in lessons[name]]
    found = threaded_map(lambda lesson: CueFeatures(lesson.lexicon, without)(), used)
    cues = dict(zip((lesson.lexicon for lesson in used), found, strict=True))

    def fit(index: int) -> Member:
        own, random = (
            [x for name in parents[index] for x in lessons[name]],
            np.random.default_rng([seed, index]),
        )
        rounds, chances = list[Network](), list[ndarray]()

        def features(nth: int) -> list[ndarray]:
            lexicon = own[nth].lexicon
            return [cues[lexicon], *([TagFeatures(lexicon, chances[nth], without)()] if chances else [])]

        for is_last in [False] * (N_ROUNDS - 1) * ("rounds" not in without) + [True]:
            inputs = [
                [piece.astype(np.float16, copy=False) for piece in features(nth)] for nth in range(len(own))
            ]
            examples = (
                _examples(pieces, lesson.tags, scheme.words_per_text, random)
                for pieces, lesson in zip(inputs, own, strict=True)
            )
            seen, targets = (torch.from_numpy(np.vstack(x)) for x in zip(*examples, strict=True))
            rounds.append(Network.fit(seen, targets, scheme.n_hidden, steps, int(random.integers(2**62))))
            if not is_last:
                guesses = (predict(rounds[-1:], pieces, torch.device("cpu")) for pieces in inputs)
                chances = [
                    _with_errors(x, lesson.lexicon, random) for x, lesson in zip(guesses, own, strict=True)
                ]
        return Member(rounds, parents[index])

    members = []
    with progress_bar("learning from the parents", len(parents), "networks") as bar:
        for member in threaded_map(fit, range(len(parents))):
            members.append(member)
            bar.update()
    return members


def _examples(
    features: list[ndarray], tags: ndarray, n_words: int, random: np.random.Generator
) -> tuple[ndarray, ndarray]:
    """Common words are drawn more often, though not in full proportion."""
    weights = tags.sum(1, dtype=float) ** 0.7
    words = random.choice(len(tags), n_words, p=weights / weights.sum())
    return np.hstack([x[words] for x in features], dtype=np.float32), tags[words] / tags[words].sum(
        1, keepdims=True
    )


def _with_errors(chances: ndarray, lexicon: Lexicon, random: np.random.Generator) -> ndarray:
    noise = CLUSTER_NOISE * random.normal(size=(lexicon.clusters.max() + 1, len(TAGS)))
    noisy = (
        chances
        * np.exp(noise + TEXT_NOISE * random.normal(size=len(TAGS)), dtype=np.float32)[lexicon.clusters]
    )
    return noisy / noisy.sum(1, keepdims=True)
