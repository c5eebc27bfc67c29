import networkx
import numpy as np
import pytest
from infomap_package import code_length, run_package, word_links
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.clustering.partitioner import PARTITION_METHODS, Partitioner


def random_graph(n_nodes, seed, max_distance=0.5, max_copies=3):
    """Points around a few centres, with their distances as links."""
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(1 + n_nodes // 6, 4))[rng.integers(1 + n_nodes // 6, size=n_nodes)]
    points += rng.normal(scale=0.4, size=points.shape)
    rows, columns = (index.astype(np.int32) for index in np.tril_indices(n_nodes))
    distances = np.tanh(np.linalg.norm(points[rows] - points[columns], axis=1) / 2.5).astype(np.float32)
    kept, copies = distances <= max_distance, rng.integers(1, max_copies + 1, n_nodes)
    return Graphs(
        np.arange(n_nodes), copies, np.array([0, n_nodes]), rows[kept], columns[kept], distances[kept]
    )


def side_by_side(graphs):
    starts = np.cumsum([0, *(len(graph.nodes) for graph in graphs)])
    shifted = [
        (g.copies, g.rows + int(s), g.columns + int(s), g.distances)
        for g, s in zip(graphs, starts, strict=False)
    ]
    copies, *links = map(np.concatenate, zip(*shifted, strict=True))
    return Graphs(np.arange(starts[-1]), copies, starts, *links)


def as_sets(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}


def all_partitions(n):
    return [[0]] if n == 1 else [[*p, label] for p in all_partitions(n - 1) for label in range(max(p) + 2)]


@pytest.mark.parametrize("seed", range(20))
def test_infomap_finds_the_shortest_code_of_a_small_graph(seed):
    graph = random_graph(7, seed, max_distance=0.6)
    links = word_links(graph)
    shortest = min(code_length(links, np.repeat(labels, graph.copies)) for labels in all_partitions(7))
    assert code_length(links, np.repeat(Partitioner()(graph), graph.copies)) == pytest.approx(shortest)


@pytest.mark.parametrize(("n_nodes", "n_graphs"), [(30, 20), (300, 5)])
def test_infomap_is_as_good_as_the_infomap_package(n_nodes, n_graphs):
    ours, theirs = [], []
    for seed in range(n_graphs):
        graph = random_graph(n_nodes, seed)
        links, n_words = word_links(graph), graph.copies.sum()
        result = run_package(links, n_words)
        modules = [result.modules()[word] for word in range(n_words)]
        assert code_length(links, modules) == pytest.approx(result.codelength)
        theirs.append(result.codelength)
        ours.append(code_length(links, np.repeat(Partitioner()(graph), graph.copies)))
    assert np.mean(ours) <= np.mean(theirs) + 1e-3


def test_infomap_cuts_a_weak_link_and_leaves_a_lone_word_alone():
    links = np.array([(1, 0), (2, 0), (2, 1), (3, 2), (4, 3), (5, 3), (5, 4)], np.int32)
    graph = Graphs(
        np.arange(7), np.ones(7, int), np.array([0, 7]), *links.T.copy(), np.full(7, 0.1, np.float32)
    )
    assert as_sets(Partitioner()(graph)) == as_sets(np.array([0, 0, 0, 1, 1, 1, 2]))


@pytest.mark.parametrize("threshold", [0, 0.3, 0.5, 0.8, 1])
@pytest.mark.parametrize("seed", range(5))
def test_average_linkage_agrees_with_scipy(seed, threshold):
    graph = random_graph(60, seed, max_distance=1)
    square = np.zeros((60, 60))
    square[graph.rows, graph.columns] = graph.distances
    words = np.repeat(graph.nodes, graph.copies)
    tree = linkage(squareform((square + square.T)[np.ix_(words, words)]), "average")
    assert as_sets(Partitioner("average", threshold)(graph)[words]) == as_sets(
        fcluster(tree, threshold, "distance")
    )


def test_components_agree_with_networkx():
    graph = random_graph(60, 0, max_distance=0.3)
    expected = networkx.connected_components(networkx.Graph(zip(graph.rows, graph.columns, strict=True)))
    assert as_sets(Partitioner("components")(graph)) == set(map(frozenset, expected))


@pytest.mark.parametrize("method", PARTITION_METHODS)
def test_a_graph_is_cut_the_same_among_others_as_alone(method):
    partitioner = Partitioner(method)
    graphs = [random_graph(n, n, partitioner.max_distance) for n in (40, 1, 90, 2)]
    together = side_by_side(graphs)
    labels = np.split(partitioner(together), together.starts[1:-1])
    assert [as_sets(x) for x in labels] == [as_sets(partitioner(graph)) for graph in graphs]
    assert [as_sets(x) for x in labels] == [as_sets(partitioner(graph)) for graph in together.split(0)]
    assert sum(len(set(x)) for x in labels) == len(set(np.concatenate(labels)))
