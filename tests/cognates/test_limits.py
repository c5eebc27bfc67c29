"""Large concepts run in bounded memory, or are refused before the work starts."""

import random
import threading
import tracemalloc
from itertools import islice

import numpy as np
import pytest
import torch

from torchcog import Adaptive, UserError, cluster, cognate_graph
from torchcog.cognates.clustering import limits
from torchcog.cognates.clustering.graphs import Graphs
from torchcog.cognates.models.adaptive import dividing
from torchcog.cognates.models.adaptive.budget import MemoryBudget
from torchcog.cognates.models.adaptive.joining import join_sets
from torchcog.cognates.models.adaptive.vocabulary import Vocabulary
from torchcog.cognates.models.base import load_model
from torchcog.cognates.models.lexstat import model as lexstat
from torchcog.core.catalogue import model_class, model_names
from torchcog.core.threads import threaded_map
from torchcog.dp import cpu


@pytest.fixture
def concept(table):
    """A list of one concept with distinct words, which are alike if they have a long `stem`."""

    def concept(n_words, stem="", n_doculects=None):
        syllables = [consonant + vowel for consonant in "ptkbdgmnslr" for vowel in "aeiou"]
        endings = random.Random(0).sample(
            [a + b + c for a in syllables for b in syllables for c in "ptmn"], n_words
        )
        rows = (f"L{i % (n_doculects or n_words):05}|eye|{stem}{ending}" for i, ending in enumerate(endings))
        return table("DOCULECT|CONCEPT|IPA", *rows)

    return concept


def vocabulary(wordlist):
    return Vocabulary.of(Adaptive().make_nodes(wordlist, None))


def test_a_concept_over_the_limit_is_refused(table):
    wordlist = table("DOCULECT|CONCEPT|IPA", *(f"L{i}|eye|mata" for i in range(30_001)))
    with pytest.raises(UserError, match="'eye' has 30,001 words, and the limit is 30,000"):
        cluster(wordlist)


def test_no_tree_has_more_leaves_than_fit(concept, monkeypatch):
    sizes = []
    distances = dividing._cosine_distances
    monkeypatch.setattr(dividing, "MAX_LEAVES", 40)
    monkeypatch.setattr(dividing, "_cosine_distances", lambda x: sizes.append(len(x)) or distances(x))
    blocks = dividing.divide_into_blocks(vocabulary(concept(100)), 10)
    assert sizes == [34, 33, 33]
    assert sorted(np.concatenate(blocks)) == list(range(100))
    assert max(map(len, blocks)) <= 10


def test_cosine_distances_match_scipy(monkeypatch):
    from scipy.spatial.distance import pdist

    monkeypatch.setattr(dividing, "ROWS_PER_PRODUCT", 4)
    vectors = np.random.default_rng(0).integers(-3, 4, (10, 20)).astype(np.float32)
    assert dividing._cosine_distances(vectors) == pytest.approx(pdist(vectors, "cosine"), abs=1e-6)


def test_a_block_of_long_words_is_halved_until_it_fits(concept, monkeypatch):
    monkeypatch.setattr(dividing, "MAX_BYTES", 2_000_000)
    assert list(map(len, dividing.divide_into_blocks(vocabulary(concept(100)), 250))) == [100]
    assert list(map(len, dividing.divide_into_blocks(vocabulary(concept(100, "mata" * 10)), 250))) == [25] * 4


def test_joining_holds_only_a_part_of_the_links(concept, monkeypatch):
    words = vocabulary(concept(1500, "matakuli")).classes
    sets = np.arange(len(words)) // 100
    arguments = words, sets, sets, np.full(len(words), -1), Adaptive.load().scoring, 0.5
    torch.set_num_threads(1)
    whole = join_sets(*arguments)
    monkeypatch.setattr(cpu, "pairs_per_call", lambda: 10_000)
    tracemalloc.start()
    in_pieces = join_sets(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert in_pieces.tolist() == whole.tolist() == [whole[0]] * len(words)
    assert peak < len(words) ** 2 / 2  # less than a byte a link


def test_threads_wait_for_memory():
    budget = MemoryBudget(10)
    running = []

    def work(n_bytes):
        with budget.reserve(n_bytes):
            running.append(n_bytes)
            threading.Event().wait(0.005)  # lets the other threads try
            total = sum(running)
            running.remove(n_bytes)
        return total

    torch.set_num_threads(4)
    assert list(threaded_map(work, [6, 7, 25, 8, 6])) == [6, 7, 25, 8, 6]
    with budget.reserve(4), budget.reserve(6):
        assert budget._reserved == 10


@pytest.mark.parametrize("model", sorted(set(model_names("cognates")) - {"adaptive"}))
def test_too_many_links_are_refused_before_any_is_kept(concept, monkeypatch, model):
    monkeypatch.setattr(limits, "MAX_LINKS", dict.fromkeys(limits.MAX_LINKS, 1000))
    monkeypatch.setattr("torchcog.cognates.models.base.N_SAMPLED_PAIRS", 500)
    monkeypatch.setattr(model_class(model), "close_pairs", None)
    wordlist = concept(60, "matakuli")
    for partition in "infomap", "average":
        with pytest.raises(UserError, match=r"the concept 'eye' has about .* links.*use model=adaptive"):
            cluster(wordlist, model, partition=partition)


def test_few_links_and_blocks_pass_the_limit(concept, monkeypatch):
    unlike = concept(100)
    alike = concept(100, "matakuli")
    expected = cluster(unlike, "online_pmi").ids.tolist()
    monkeypatch.setattr(limits, "MAX_LINKS", dict.fromkeys(limits.MAX_LINKS, 2000))
    assert cluster(unlike, "online_pmi").ids.tolist() == expected
    sets = cluster(alike)
    assert set(sets.ids) == {1}
    with pytest.raises(UserError, match="links"):
        cognate_graph(sets, "online_pmi")


@pytest.mark.parametrize("name", ["online_pmi", "sca", "lexstat"])
def test_the_sample_tells_the_share_of_links(concept, name):
    model = load_model(name)
    nodes = model.make_nodes(concept(150), None)
    [links] = model.close_pairs(nodes, 0.6)
    [share] = model.link_shares(nodes, [np.arange(150)], 0.6)
    assert share == pytest.approx(len(links.rows) / nodes.n_pairs(), abs=0.03)


def test_lexstat_refuses_a_doculect_of_thousands_of_synonyms(concept):
    with pytest.raises(UserError, match="'L00000' has 5,290,000 pairs of synonyms"):
        cluster(concept(2300, n_doculects=1), lexstat.LexStat())


def test_no_graph_is_scored_ahead_of_a_large_one(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINKS_PER_THREAD", 2)
    drawn = []

    def tasks():
        for n_links in 1, 2, 3, 4, 5:
            drawn.append(n_links)
            yield Graphs(*[np.zeros(n_links)] * 6)

    torch.set_num_threads(4)
    assert (
        list(islice(limits.map_graphs(lambda graphs: len(graphs.rows), tasks()), 4)) == drawn == [1, 2, 3, 4]
    )
