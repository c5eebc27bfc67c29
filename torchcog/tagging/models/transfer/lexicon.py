"""A text's words with their cues, and with their ties to each other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy import ndarray
from scipy.sparse import csr_array

from torchcog.core.errors import UserError
from torchcog.core.threads import threaded_map
from torchcog.tagging.clusterers import cluster_words
from torchcog.tagging.data.bigrams import Bigrams, count_bigrams
from torchcog.tagging.data.corpus import Corpus
from torchcog.tagging.data.shapes import PUNCTUATION, shape_of
from torchcog.tagging.data.word_clusters import WordClusters
from torchcog.tagging.models.transfer.cues import PASSED_ON, cues_of
from torchcog.tagging.models.transfer.ties import Neighbours, Peers

N_CLUSTERS = 216  # in the finest clustering; the others have a third and a ninth as many
MAX_WORDS = 2_200_000  # distinct ones, which fit in 3 GB


class Clustering(NamedTuple):
    """The settings of a lexicon. Networks work best on lexicons like those that they were fitted on."""

    clusterer: str = "exchange"
    clusters: int = N_CLUSTERS
    rare: int = 0


DEFAULT_CLUSTERING = Clustering()


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    bigrams: Bigrams
    word_clusters: WordClusters  # the finest
    clusters: ndarray  # [word] among those
    cues: dict[str, ndarray]  # [word, cue] by the part of the model that they belong to
    ties: dict[str, list[Neighbours | Peers]]  # likewise
    passed_cues: ndarray  # [word, cue] those of PASSED_ON, in full precision

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        clusterer: str = "exchange",
        n_clusters: int = N_CLUSTERS,
        rare: int = 0,
        seed: int = 0,
        as_typed: Callable[[str], bool] = lambda word: False,
    ) -> Self:
        """The words for which `as_typed` is true keep their capitals."""
        bigrams = Bigrams.of(_truecased(corpus, as_typed), rare)
        sizes = (max(2, n_clusters // 9), max(2, n_clusters // 3), n_clusters)
        found = list(threaded_map(lambda size: cluster_words(bigrams, clusterer, size, seed), sizes))
        clusterings = [own.likeliest() for own in found]
        shapes = [shape_of(word, corpus.letters) for word in bigrams.words]
        tables = [bigrams.table.T.tocsr(), bigrams.table]  # the words before each word, and those after it
        sides = list(map(_without_last_row, tables))
        cues = cues_of(bigrams, np.array(shapes), sides, clusterings[1])
        passed_cues = np.column_stack([cues[part][:, x] for part, own in PASSED_ON.items() for x in own])
        cues = {part: values.astype(np.float16) for part, values in cues.items()}
        weights = np.sqrt(bigrams.counts.clip(max=27))  # a common word is surer of its tag, but is one word
        ones = np.ones(len(shapes))
        ties: dict[str, list[Neighbours | Peers]] = {
            "neighbours": [*map(Neighbours.of, sides)],
            "contexts": [Peers.of(sides[0], ones, tables[1]), Peers.of(sides[1], ones, tables[0])],
            "clusters": [Peers.sharing([own], weights) for own in clusterings],
            "affixes": [*_by_affixes(bigrams.words, shapes, weights)],
        }
        return cls(bigrams, found[-1], clusterings[-1], cues, ties, passed_cues)

    def __len__(self) -> int:
        return len(self.clusters)


def _without_last_row(table: csr_array) -> csr_array:
    """A view, where slicing would copy."""
    end = table.indptr[-2]
    return csr_array(
        (table.data[:end], table.indices[:end], table.indptr[:-1]), (table.shape[0] - 1, table.shape[1])
    )


def check_vocabulary(corpus: Corpus) -> None:
    if len(corpus.words) > MAX_WORDS:
        raise UserError(
            f"{corpus.source}: has {len(corpus.words):,} distinct words, and transfer learns from at most "
            f"{MAX_WORDS:,}; run train.py on a part of it, and tag with that checkpoint="
        )


def _by_affixes(words: list[str], shapes: list[str], weights: ndarray) -> list[Peers]:
    """The words that share a short ending, a long ending, a beginning, and a stem."""
    words = [word if word.islower() else word.lower() for word in words]  # without copying most

    def sharing(*cuts: slice) -> Peers:
        keys = ([shape + word[cut] for shape, word in zip(shapes, words, strict=True)] for cut in cuts)
        return Peers.sharing(keys, np.ones(len(words)))

    def stems() -> Iterator[list[str]]:
        yield words
        yield [word[: max(4, len(word) - 2)] for word in words]
        yield [word[:5] for word in words]

    by_stem = Peers.sharing(stems(), weights)  # first, since it needs the most room on the way
    endings = [sharing(slice(-n, None), slice(-n - 1, None)) for n in (1, 3)]
    return [*endings, sharing(slice(2), slice(3)), by_stem]


def _truecased(corpus: Corpus, as_typed: Callable[[str], bool]) -> Corpus:
    """A word that has its capital mostly after punctuation, or rarely at all, becomes the one without."""
    table = count_bigrams(corpus.blocks(corpus.tokens), len(corpus.words))
    opens = np.array([shape_of(word, corpus.letters) == PUNCTUATION for word in corpus.words] + [True])
    counts, inside = table.sum(0)[:-1], (~opens @ table)[:-1]
    place = {word: index for index, word in enumerate(corpus.words)}

    def plain(index: int, word: str) -> str:
        other = place.get(word.lower(), index)
        is_incidental = inside[index] < counts[index] / 2 or counts[other] > 20 * inside[index]
        return word.lower() if other != index and is_incidental and not as_typed(word) else word

    return replace(corpus, words=[plain(*item) for item in enumerate(corpus.words)])
