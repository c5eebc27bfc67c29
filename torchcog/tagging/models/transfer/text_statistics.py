"""All that `transfer` measures in a text: the features of its words, and the graphs that link them."""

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
from torchcog.tagging.models.transfer.neighbour_graphs import AdjacencyGraph, GroupGraph
from torchcog.tagging.models.transfer.word_features import word_features

MAX_WORDS = 2_200_000  # distinct ones, which fit in 3 GB
# The word features that are also averaged over a word's neighbours in the graphs, by group and column.
PROPAGATED = {
    "frequency": [0, 1, 3],
    "shape": [1, 2, 3],
    "case": [0],
    "company": [1, 3, 4, 7, 9, 10],
    "paradigms": [0, 2],
}


class ClusteringSettings(NamedTuple):
    """Three settings of `Transfer`. Networks work best with the values that they were fitted with."""

    clusterer: str = "exchange"
    clusters: int = 216  # in the finest clustering; the other two have a third and a ninth as many
    rare: int = 0


DEFAULT_CLUSTERING = ClusteringSettings()


@dataclass(frozen=True, eq=False, repr=False)
class TextStatistics:
    """The measurements of one text. Its length is the size of the vocabulary."""

    bigrams: Bigrams  # of the text after truecasing; every axis of words follows its vocabulary
    word_clusters: WordClusters  # the finest clustering
    clusters: ndarray  # [word] its likeliest cluster in that
    features: dict[str, ndarray]  # [word, feature] in half precision, by the names that `without=` takes
    graphs: dict[str, list[AdjacencyGraph | GroupGraph]]  # by those names too
    propagated: ndarray  # [word, feature] those of PROPAGATED, in single precision

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        clustering: ClusteringSettings = DEFAULT_CLUSTERING,
        seed: int = 0,
        keeps_case: Callable[[str], bool] = lambda word: False,
    ) -> Self:
        """Measure a corpus. The words for which `keeps_case` is true are not truecased."""
        clusterer, n_clusters, rare = clustering
        bigrams = Bigrams.of(_truecased(corpus, keeps_case), rare)
        sizes = (max(2, n_clusters // 9), max(2, n_clusters // 3), n_clusters)
        levels = list(threaded_map(lambda size: cluster_words(bigrams, clusterer, size, seed), sizes))
        coarse, middle, fine = (level.likeliest() for level in levels)
        shapes = [shape_of(word, corpus.letters) for word in bigrams.words]
        transposed = bigrams.table.T.tocsr()
        before, after = _without_last_row(transposed), _without_last_row(bigrams.table)

        features = word_features(bigrams, np.array(shapes), [before, after], middle)
        propagated = np.hstack([features[group].take(columns, 1) for group, columns in PROPAGATED.items()])
        features = {group: values.astype(np.float16) for group, values in features.items()}

        weights = np.sqrt(bigrams.counts.clip(max=27))  # a common word's tag is surer, but it is one word
        ones = np.ones(len(shapes))
        graphs: dict[str, list[AdjacencyGraph | GroupGraph]] = {
            "neighbours": [AdjacencyGraph.from_counts(before), AdjacencyGraph.from_counts(after)],
            "contexts": [
                GroupGraph.from_counts(before, ones, bigrams.table),  # the words that follow the same word
                GroupGraph.from_counts(after, ones, transposed),  # and those that precede the same word
            ],
            "clusters": [GroupGraph.from_keys([clusters], weights) for clusters in (coarse, middle, fine)],
            "affixes": [*_affix_graphs(bigrams.words, shapes, weights)],
        }
        return cls(bigrams, levels[-1], fine, features, graphs, propagated)

    def __len__(self) -> int:
        return len(self.clusters)


def check_vocabulary(corpus: Corpus) -> None:
    """Raise a `UserError` if the statistics of this corpus would not fit in memory."""
    if len(corpus.words) > MAX_WORDS:
        raise UserError(
            f"{corpus.source}: has {len(corpus.words):,} distinct words, and transfer learns from at most "
            f"{MAX_WORDS:,}; run train.py on a part of it, and tag with that checkpoint="
        )


def _without_last_row(table: csr_array) -> csr_array:
    """`table[:-1]` as a view, where slicing would copy."""
    end = table.indptr[-2]
    shape = (table.shape[0] - 1, table.shape[1])
    return csr_array((table.data[:end], table.indices[:end], table.indptr[:-1]), shape)


def _affix_graphs(words: list[str], shapes: list[str], weights: ndarray) -> list[GroupGraph]:
    """Four graphs, of the words that share a short suffix, a long suffix, a prefix, and a stem."""
    words = [word if word.islower() else word.lower() for word in words]  # without copying most

    def sharing(*affixes: slice) -> GroupGraph:
        keys = ([shape + word[affix] for shape, word in zip(shapes, words, strict=True)] for affix in affixes)
        return GroupGraph.from_keys(keys, np.ones(len(words)))

    def stems() -> Iterator[list[str]]:
        yield words
        yield [word[: max(4, len(word) - 2)] for word in words]
        yield [word[:5] for word in words]

    by_stem = GroupGraph.from_keys(stems(), weights)  # first, since it needs the most memory on the way
    by_suffix = [sharing(slice(-length, None), slice(-length - 1, None)) for length in (1, 3)]
    return [*by_suffix, sharing(slice(2), slice(3)), by_stem]


def _truecased(corpus: Corpus, keeps_case: Callable[[str], bool]) -> Corpus:
    """The corpus with incidental capitals removed from the words that also occur in lower case.

    Capitals are incidental if they mostly open a sentence or follow punctuation, or are much the rarer form.
    """
    table = count_bigrams(corpus.blocks(corpus.tokens), len(corpus.words))
    is_break = np.array([shape_of(word, corpus.letters) == PUNCTUATION for word in corpus.words] + [True])
    counts = table.sum(0)[:-1]
    n_inside = (~is_break @ table)[:-1]
    indices = {word: index for index, word in enumerate(corpus.words)}

    def true_case(index: int, word: str) -> str:
        lower = indices.get(word.lower(), index)
        is_incidental = n_inside[index] < counts[index] / 2 or counts[lower] > 20 * n_inside[index]
        return word.lower() if lower != index and is_incidental and not keeps_case(word) else word

    return replace(corpus, words=[true_case(index, word) for index, word in enumerate(corpus.words)])
