import random
from itertools import product

import numpy as np
import pytest
import torch

import torchcog
from torchcog import LexStat, UserError, cluster, dp
from torchcog.cognates.data.doculect_words import DoculectWords, nth_pairs
from torchcog.cognates.data.sounds import sca
from torchcog.cognates.models.lexstat import family
from torchcog.dp import cpu

HEADER = "DOCULECT|CONCEPT|IPA|COGID|FAMILY"


def shifted_family(n_concepts, name="Xish"):
    """B has shifted every consonant out of its class, regularly, and replaced every fifth word."""
    rng = random.Random(name)
    shift = str.maketrans("ptkmls", "lmstpk")
    for concept in range(n_concepts):
        old, new = (
            "".join(rng.choice("ptkmls") + rng.choice("aiu") for _ in range(3)) + "ŋ" for _ in range(2)
        )
        yield f"{name}A|{concept}|{old}|1|{name}"
        yield (
            f"{name}B|{concept}|{old.translate(shift)}|1|{name}"
            if concept % 5
            else f"{name}B|{concept}|{new}|2|{name}"
        )


def links(model, wordlist, max_distance=1.0):
    nodes = model.make_nodes(wordlist, None)
    [block] = model.close_pairs(nodes, max_distance)
    return nodes, block


def test_it_finds_regular_correspondences_between_unlike_sounds(table):
    wordlist = table(HEADER, *shifted_family(200))
    assert cluster(wordlist, "lexstat").score().f > 0.95 > 0.8 > cluster(wordlist, "sca").score().f


def test_distances_follow_the_definition(table):
    rows = "A|x|mata", "A|x|maŋa⁵⁵", "A|y|plik", "A|z|su", "B|x|mat", "B|y|pik", "B|w|lo", "C|y|bliga"
    model = LexStat(shuffles=1000, weight=0.6, pseudocount=0.5)  # every word meets every other
    nodes, block = links(model, table("DOCULECT|CONCEPT|IPA", *rows))
    symbols = sca.in_context(nodes.words)
    doculects = nodes.doculects
    kinds = torch.tensor(
        [2 * (symbol // 8) + (symbol % 8 in (2, 3)) for symbol in range(8 * len(sca.CLASSES))]
    )
    words = dp.Words(kinds[symbols.sounds.long()], symbols.lengths)

    def counts(pairs):
        listed = dp.Pairs(symbols, torch.tensor(pairs))
        totals = dp.overlap_counts(
            listed, model.symbol_scores(), torch.zeros(len(pairs), dtype=int), 1, kinds
        )
        return totals[0].double()

    def score(x, y):
        everything = list(
            product(*(np.flatnonzero(doculects == doculects[word]).tolist() for word in (x, y)))
        )
        synonyms = [(a, b) for a, b in everything if nodes.groups[a] == nodes.groups[b]]
        ratios = (counts(synonyms) + 0.5) / (counts(everything) * len(synonyms) / len(everything) + 0.5)
        classes = torch.arange(len(ratios) - 1) // 2
        prior = torch.full_like(ratios, -2)
        prior[:-1, :-1] = sca.class_scores()[classes][:, classes]
        scores = 2 * 0.6 * ratios.log2() + 0.4 * prior
        scores[2 * sca.FIRST_VOWEL : -1, 2 * sca.FIRST_VOWEL : -1] /= 2
        scores[-1] = scores[-1].clamp(max=0)
        scores[:, -1] = scores[:, -1].clamp(max=0)
        return float(dp.overlap_scores(dp.Pairs(words, torch.tensor([[x, y]])), scores))

    pairs = (nodes.groups[:, None] == nodes.groups).tril().nonzero().tolist()
    assert torch.stack([block.rows, block.columns], 1).tolist() == pairs
    expected = [np.clip(1 - 2 * score(x, y) / (score(x, x) + score(y, y)), 0, 1) for x, y in pairs]
    assert block.scores.tolist() == pytest.approx(expected, abs=1e-5)


def test_chunks_leave_no_trace_but_the_seed_does(monkeypatch):
    sample = torchcog.read_wordlist("sample")
    whole = links(LexStat(), sample)[1]
    monkeypatch.setattr(cpu, "pairs_per_call", lambda: 10_000)
    torch.testing.assert_close(links(LexStat(), sample)[1], whole, rtol=0, atol=1e-6)
    assert not links(LexStat(seed=1), sample)[1].scores.allclose(whole.scores)


def test_each_family_is_clustered_as_if_alone(table):
    families = [list(shifted_family(30, name)) for name in ("Yish", "Xish")]
    together = cluster(table(HEADER, *families[0], *families[1]), "lexstat", by="family").ids
    first, second = (cluster(table(HEADER, *rows), "lexstat").ids for rows in families)
    assert together.tolist() == [*first, *(second + first.max())]


@pytest.mark.parametrize("partition", ["infomap", "average"])
def test_too_many_links_get_a_message(monkeypatch, partition):
    monkeypatch.setattr(family, "MAX_LINKS", 100)
    with pytest.raises(UserError, match="would not fit in memory; use by=family"):
        cluster("sample", "lexstat", partition=partition)


def test_bare_words_get_a_message():
    words = torchcog.encode_words(["maŋa"])
    with pytest.raises(UserError, match="by their doculects"):
        LexStat()(words, words)


def test_a_lexicon_lists_synonyms_and_even_shuffles():
    lexicon = DoculectWords.of(np.array([7, 3, 7, 3, 3, 7, 7]), np.array([1, 1, 2, 0, 1, 1, 5]))
    indices, batches = lexicon.synonyms(np.array([[0, 1], [1, 1]]))
    assert indices[batches == 0].tolist() == [[1, 0], [1, 5], [4, 0], [4, 5]]
    assert len(indices) == 4 + 6
    shuffled = lexicon.shuffled(np.array([[1, 1]]), lexicon.words, 2).indices
    assert all(a != b for a, b in shuffled.tolist())
    assert [sorted(side) for side in shuffled.T.tolist()] == [[0, 0, 2, 2, 5, 5, 6, 6]] * 2


def test_pairs_are_numbered_along_a_triangle():
    assert nth_pairs(np.arange(6)).tolist() == [[0, 0], [1, 0], [1, 1], [2, 0], [2, 1], [2, 2]]
    last = 100_000 * 100_001 // 2
    assert nth_pairs(np.array([last - 1, last])).tolist() == [[99_999, 99_999], [100_000, 0]]
