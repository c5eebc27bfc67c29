from itertools import product

import networkx as nx
import pytest
import torch

from torchcog.dp import best_projective_trees, best_trees


def random_scores(n_sentences, n_words, whole=False):
    random = torch.Generator().manual_seed(n_words)
    scores = 2 * torch.randn(n_sentences, n_words, n_words + 1, generator=random).double()
    scores[::2, :, 0] += 4  # many words would rather depend on the root
    return scores.round() if whole else scores


def is_tree(heads):
    graph = nx.DiGraph((head, word) for word, head in enumerate(heads, 1))
    return list(heads).count(0) == 1 and nx.is_arborescence(graph)


def is_projective(heads):
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    return not any(a < c < b < d for (a, b), (c, d) in product(arcs, arcs))


def total(scores, heads):
    return sum(scores[word][head] for word, head in enumerate(heads))


@pytest.mark.parametrize("whole", [False, True], ids=["distinct", "ties"])
@pytest.mark.parametrize("n_words", [1, 2, 3, 5])
@pytest.mark.parametrize("decode", [best_trees, best_projective_trees])
def test_trees_are_the_best_of_all(decode, n_words, whole):
    trees = list(filter(is_tree, product(range(n_words + 1), repeat=n_words)))
    trees = [tree for tree in trees if decode is best_trees or is_projective(tree)]
    scores = random_scores(40, n_words, whole)
    for arcs, heads in zip(scores.tolist(), decode(scores).tolist(), strict=True):
        assert tuple(heads) in trees
        assert total(arcs, heads) == pytest.approx(max(total(arcs, tree) for tree in trees))


@pytest.mark.parametrize("n_words", [8, 25])
def test_trees_match_networkx(n_words):
    scores = random_scores(6, n_words)
    for arcs, heads in zip(scores.tolist(), best_trees(scores).tolist(), strict=True):
        graph = nx.DiGraph()
        graph.add_weighted_edges_from(
            (head, word, 100 + score - 80 * (head == 0))  # so that a second root never pays
            for word, row in enumerate(arcs, 1)
            for head, score in enumerate(row)
            if head != word
        )
        assert set(nx.maximum_spanning_arborescence(graph).edges) == {(h, w) for w, h in enumerate(heads, 1)}


def test_long_sentences_give_trees():
    scores = random_scores(2, 120).float()
    with torch.inference_mode():
        assert all(map(is_tree, best_trees(scores).tolist()))
        assert all(is_tree(x) and is_projective(x) for x in best_projective_trees(scores).tolist())


@pytest.mark.parametrize("decode", [best_trees, best_projective_trees])
@pytest.mark.parametrize("scores", [torch.zeros(1, 2, 2), torch.zeros(1, 0, 1), torch.zeros(1, 2, 3) / 0])
def test_bad_scores_are_refused(decode, scores):
    with pytest.raises(ValueError, match="scores must"):
        decode(scores)
