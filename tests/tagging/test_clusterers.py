"""The clusterers against their definitions, computed the slow way."""

from itertools import combinations

import numpy as np
import pytest
import torch
from scipy.optimize import nnls

from torchcog import Clusters, Corpus, read_corpus
from torchcog.tagging import metrics
from torchcog.tagging.clusterers import CLUSTERERS, anchor_hmm, brown, entropy, exchange
from torchcog.tagging.clusterers.kmeans import cluster_vectors
from torchcog.tagging.data.bigrams import Bigrams


@pytest.fixture(params=CLUSTERERS)
def clusterer(request):
    if request.param == "kmeans":
        pytest.importorskip("gensim")
    return request.param


def best_merge(table, groups):
    """Of the groups of words in the window, those left after the merge that keeps most information."""

    def information(groups):
        members = np.array(
            [np.isin(range(len(table)), group) for group in [*groups, [len(table) - 1]]], float
        )
        cells, sizes = members @ table @ members.T, members @ table.sum(1)
        return (cells * np.log(np.maximum(cells, 1) / np.outer(sizes, sizes))).sum()

    merges = ([x for x in groups if x not in (a, b)] + [a + b] for a, b in combinations(groups, 2))
    return max(merges, key=information)


def as_sets(groups):
    return set(map(frozenset, groups))


@pytest.mark.parametrize("scale", [1, entropy.TABULATED])
@pytest.mark.parametrize("seed", range(3))
def test_brown_makes_the_best_merge_at_every_step(zipf, seed, scale):
    small = Bigrams.of(zipf(400, seed=seed))
    bigrams = Bigrams(
        small.corpus, small.words, small.word_indices, small.counts * scale, small.table * scale
    )
    table, groups = bigrams.table.toarray(), []
    for word in range(len(bigrams.words)):
        groups = [*groups, [word]] if word < 6 else best_merge(table, [*groups, [word]])
    clusters = brown.brown_clusters(bigrams, 6)
    assert as_sets(np.flatnonzero(clusters == x) for x in range(6)) == as_sets(groups)

    paths = np.array(brown.bit_strings(bigrams.cluster_bigrams(clusters)))[clusters]
    prefixes = {path[:n] for path in paths for n in range(len(path) + 1)}
    subtrees = as_sets(np.flatnonzero(np.char.startswith(paths, prefix)) for prefix in prefixes)
    nodes = as_sets(groups)
    while len(groups) > 1:
        groups = best_merge(table, groups)
        nodes |= as_sets(groups)
    assert subtrees == nodes


@pytest.mark.parametrize("seed", range(3))
def test_exchange_ends_where_no_word_gains_by_moving(zipf, monkeypatch, seed):
    monkeypatch.setattr(exchange, "MIN_GAIN_PER_TOKEN", 1e-12)
    bigrams = Bigrams.of(zipf(seed=seed))
    clusters = exchange.exchange_clusters(bigrams, 5)
    assert set(clusters) == set(range(5))
    found = metrics.mutual_information(bigrams.cluster_bigrams(clusters))
    for word, cluster in np.ndindex(len(clusters), 5):
        moved = np.where(np.arange(len(clusters)) == word, cluster, clusters)
        assert metrics.mutual_information(bigrams.cluster_bigrams(moved)) <= found + 1e-5


def test_anchors_and_mixtures_are_recovered():
    random = np.random.default_rng(0)
    corners = np.linalg.qr(random.normal(size=(4, 4)))[0]
    mixtures = np.vstack([random.dirichlet(np.ones(4), 20), np.eye(4)])
    assert sorted(anchor_hmm.find_anchors(torch.tensor(mixtures @ corners), 4)) == [20, 21, 22, 23]

    corners += 0.2
    points = mixtures @ corners + random.normal(0, 0.1, (24, 4))
    states, weights = np.zeros((24, 3000), np.int32), np.zeros((24, 3000))
    anchor_hmm.fit_mixtures(np.float32(points @ corners.T), np.float32(corners @ corners.T), states, weights)
    for point, point_states, point_weights in zip(points, states, weights, strict=True):
        best = nnls(np.vstack([corners.T, np.full(4, 1e4)]), np.append(point, 1e4))[0]
        assert np.allclose(np.bincount(point_states, point_weights, 4), best, atol=0.01)


def test_kmeans_finds_separate_directions():
    vectors = torch.eye(3).repeat(5, 1) * torch.arange(1, 16)[:, None] + 0.1
    assert cluster_vectors(vectors, torch.ones(15), 3).tolist() == [0, 1, 2] * 5


def test_each_clusterer_finds_the_classes_of_a_toy_language(toy, clusterer):
    path = toy(n=3000)
    scores = Clusters(clusterer=clusterer, clusters=5).fit(path).score(path)
    # The last two start from the commonest words, and leave both determiners a cluster each.
    assert scores["many_to_one"] > (0.99 if clusterer in ("brown", "anchor_hmm") else 0.7)


def test_the_anchor_hmm_tells_a_word_s_uses_apart():
    sentences = [["the", noun, "."] for noun in ("cat", "dog", "run")] + [
        ["we", verb, "it"] for verb in ("see", "eat", "run")
    ]
    model = Clusters(clusterer="anchor_hmm", clusters=6).fit(
        sentences + [x for x in sentences if "run" not in x] * 5
    )
    cat, dog, noun, see, eat, verb = model(sentences)[1::3].tolist()
    assert cat == dog == noun != verb == see == eat


def test_the_result_does_not_depend_on_threads_and_survives_saving(zipf, clusterer, tmp_path):
    corpus, new, files = zipf(500, 300), zipf(20, 400, seed=1), []
    for threads in (1, 3):
        torch.set_num_threads(threads)
        model = Clusters(clusterer=clusterer, clusters=20).fit(corpus)
        model.save(tmp_path)
        files.append((tmp_path / "model.safetensors").read_bytes())
    assert files[0] == files[1]
    assert Clusters.load(tmp_path)(new).equal(model(new))


@pytest.mark.parametrize("sentences", [[["a"]], [["a"], ["b"], ["c"]], [["a"] * 9, ["b", "c", "d"]]])
@pytest.mark.parametrize("n_clusters", [2, 500])
def test_tiny_texts(clusterer, sentences, n_clusters, tmp_path):
    model = Clusters(clusterer=clusterer, clusters=n_clusters).fit(sentences)
    n_words = len({word for sentence in sentences for word in sentence})
    assert len(model([*sentences, ["new"]]).unique()) <= min(n_words, n_clusters)
    model.write_clusters(tmp_path / "paths")
    assert len((tmp_path / "paths").read_text().splitlines()) == n_words


def test_unknown_words_go_by_case_ending_shape_and_context(toy):
    model = Clusters(clusters=5, rare=3).fit(
        Corpus.join([read_corpus(toy()), Corpus.from_sentences([["7"]])])
    )
    known = model([["ka", "bolu", "tapa", "runet", "."], ["7"]])
    assert model([["Ka", "xxx", "newa", "newet", "."], ["1999"]]).equal(known)


def test_either_apostrophe_finds_a_known_word():
    model = Clusters().fit([["a", "ng'ombe", "n’a"]])
    assert model([["n'a", "ng’ombe"]]).tolist() == [2, 1]


def test_paths_are_in_wcluster_s_format(toy, tmp_path):
    Clusters(clusters=5).fit(toy()).write_clusters(tmp_path / "paths")
    rows = [line.split("\t") for line in (tmp_path / "paths").read_text().splitlines()]
    paths = {word: path for path, word, _ in rows}
    assert paths["ka"] == paths["ti"] != paths["tapa"]
    assert [paths["."], ".", "300"] in rows
    assert sum(2.0 ** -len(path) for path in set(paths.values())) == 1  # the leaves of a whole binary tree


def test_scores():
    gold, labels = np.array([0, 0, 0, 0, 0, 1, 1, -1]), np.array([0, 0, 1, 1, 1, 1, 1, 0])
    assert metrics.purity(gold, labels) == {"many_to_one": 5 / 7, "one_to_one": 4 / 7}
    confusion = metrics.contingency(gold, labels)
    assert metrics.accuracy(confusion) == 4 / 7
    assert metrics.per_tag(confusion) == {"ADJ": (1, 0.4, 4 / 7, 5), "ADP": (0.4, 1, 4 / 7, 2)}
    assert metrics.mutual_information(np.eye(4)) == 2


@pytest.mark.parametrize("name", ["brown", "exchange"])
def test_english_clusters_are_as_good_as_the_peers(real_data, name):
    corpus = read_corpus("ud/en")
    model = Clusters(clusterer=name).fit(corpus)
    assert model.score(corpus)["many_to_one"] >= 0.805
    assert metrics.mutual_information(model.word_clusters.cluster_bigrams) >= 2.685
