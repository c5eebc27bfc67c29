from itertools import combinations, combinations_with_replacement

import pytest
import torch
from oracles import biopython_scorer, count_matches, enumerated_score, random_scoring, random_words
from rapidfuzz.distance import Levenshtein

from torchcog import dp
from torchcog.dp import Words, backend


def random_groups(n_words, labels):
    choice = torch.randint(len(labels), (n_words,), generator=torch.Generator().manual_seed(0))
    return torch.tensor(labels)[choice]


def pairs_within(groups, choose=combinations_with_replacement):
    return [(i, j) for i, j in choose(range(len(groups)), 2) if groups[i] == groups[j]]


def by_pair(first, second, values):
    pairs = [tuple(sorted(pair)) for pair in zip(first.tolist(), second.tolist(), strict=True)]
    assert len(set(pairs)) == len(pairs)
    return dict(zip(pairs, values.tolist(), strict=True))


def test_scores_are_the_best_of_all_alignments(device):
    words, groups, scoring = random_words(40, 0, 4), random_groups(40, [7, -3, 0]), random_scoring()
    result = dp.all_pair_scores(Words.pad(words).to(device), scoring, groups)
    expected = {(i, j): enumerated_score(words[i], words[j], scoring) for i, j in pairs_within(groups)}
    assert by_pair(*result.pairs(), result.values) == pytest.approx(expected, abs=1e-4)


def test_a_group_of_several_tiles_agrees_with_biopython(device):
    words, scoring = random_words(150, 1, 5), random_scoring()
    score = biopython_scorer(scoring)
    matrix = dp.all_pair_scores(Words.pad(words).to(device), scoring).matrix()
    torch.testing.assert_close(matrix.cpu(), torch.tensor([[score(a, b) for b in words] for a in words]))


def test_every_width_agrees_with_biopython(device):
    lengths = [*range(1, 19), 33, 40]
    words = [word for n in lengths for word in random_words(1, 1, n, n) + random_words(1, n, n)]
    groups, scoring = torch.tensor(lengths).repeat_interleave(2), random_scoring()
    result, score = (
        dp.all_pair_scores(Words.pad(words).to(device), scoring, groups),
        biopython_scorer(scoring),
    )
    expected = {(i, j): score(words[i], words[j]) for i, j in pairs_within(groups)}
    assert by_pair(*result.pairs(), result.values) == pytest.approx(expected, abs=1e-3)


def test_long_shared_prefixes_and_repeated_words(device):
    stem = random_words(1, 14, 14)[0]
    words = [stem[:n] + end for n in (0, 7, 8, 9, 14) for end in ([], [], [0], [1], [1, 2])]
    matrix = dp.all_pair_levenshtein(Words.pad(words).to(device)).matrix()
    assert matrix.tolist() == [[Levenshtein.distance(a, b) for b in words] for a in words]


def test_a_matrix_keeps_the_order_of_its_words(device):
    words = Words.pad([[1, 2, 3], [0], [1], [1, 2]]).to(device)
    result = dp.all_pair_levenshtein(words, torch.tensor([5, 2, 5, 5]))
    assert result.matrix(5).tolist() == [[0, 2, 1], [2, 0, 1], [1, 1, 0]]


@pytest.mark.parametrize("per_sound", [False, True])
@pytest.mark.parametrize("budget", [40, 10**6])
def test_similar_pairs_do_not_depend_on_the_chunks(device, monkeypatch, budget, per_sound):
    words, groups = random_words(45, 1, 4, n_sounds=3), random_groups(45, [0, 0, 0, 0, 1, 2, 3, 4])
    padded, floor = Words.pad(words).to(device), -0.5 if per_sound else -1
    monkeypatch.setattr(backend.loops_for(padded)[0], "pairs_per_call", lambda: budget)
    blocks = list(dp.similar_pairs(padded, dp.Scoring.unit_cost(3), groups, floor, per_sound))
    assert (len(blocks) > 1) == (budget == 40)
    kept = {}
    for block in blocks:
        kept |= by_pair(block.members[block.rows], block.members[block.columns], block.scores)
        for members in block.members.cpu().split(block.starts.diff().tolist()):
            assert members.sort().values.equal((groups == groups[members[0]]).nonzero()[:, 0])
    distance = Levenshtein.normalized_distance if per_sound else Levenshtein.distance
    scores = {(i, j): -distance(words[i], words[j]) for i, j in pairs_within(groups)}
    assert kept == pytest.approx({pair: score for pair, score in scores.items() if score >= floor})


def test_alignments_and_counts_cover_each_pair_once(device, monkeypatch):
    monkeypatch.setattr(dp.groups, "PAIRS_PER_TRACEBACK", 100)
    words, groups = Words.pad(random_words(30, 0, 6)).to(device), random_groups(30, [0, 1])
    first, second, alignments = dp.all_pair_alignments(words, random_scoring(), groups)
    assert sorted(by_pair(first, second, alignments.scores)) == pairs_within(groups, combinations)
    counts = count_matches(alignments)
    assert dp.all_pair_counts(words, random_scoring(), groups).cpu().equal(counts + counts.T)


def test_no_words(device):
    words = Words.pad([]).to(device)
    assert len(dp.all_pair_scores(words, random_scoring()).values) == 0
    assert list(dp.similar_pairs(words, random_scoring(), None, 0)) == []


@pytest.mark.parametrize("place", ["cpu", "cuda"])
def test_a_large_input_gives_exactly_the_scores_of_its_pairs(place):
    if place == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    torch.set_num_threads(3)
    words = Words.pad(random_words(2500, 1, 7) + random_words(40, 8, 30))
    result = dp.all_pair_scores(words.to(place), random_scoring(), random_groups(2540, [0, 0, 0, 0, 1, 2]))
    first, second = (index.cpu() for index in result.pairs())
    assert result.values.cpu().equal(dp.alignment_scores(words[first], words[second], random_scoring()))


def test_an_asymmetric_table_is_refused():
    with pytest.raises(ValueError, match="symmetric"):
        dp.all_pair_scores(Words.pad([[1]]), random_scoring(symmetric=False))
