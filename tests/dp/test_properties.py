"""Laws that the dynamic programs obey for any words and scores."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from oracles import N_SOUNDS, columns_of, score_of
from rapidfuzz.distance import Levenshtein

from torchcog import dp

WORD = st.lists(st.integers(0, N_SOUNDS - 1), max_size=5) | st.lists(
    st.integers(0, N_SOUNDS - 1), max_size=40
)
WORDS, SOUNDED = (st.lists(x, min_size=1, max_size=20) for x in (WORD, WORD.filter(len)))
RANDOM = st.integers(0, 2**32).map(lambda seed: torch.Generator().manual_seed(seed))


def symmetric(random, size=N_SOUNDS):
    """Halves, so that there are ties and no rounding."""
    table = torch.randint(-4, 4, (size, size), generator=random) / 2
    return table + table.T


@st.composite
def scorings(draw):
    extend = -draw(st.integers(0, 6)) / 2
    return dp.Scoring(symmetric(draw(RANDOM)), extend - draw(st.integers(0, 6)) / 2, extend)


def both(words):
    return dp.Words.pad(words), dp.Words.pad(words[::-1])


@given(WORDS, scorings())
def test_an_alignment_spells_its_words_and_has_their_score_in_any_direction(words, scoring):
    (a, b), mirrored = both(words), both([word[::-1] for word in words])
    scores = dp.alignment_scores(a, b, scoring)
    assert scores.equal(scores.flip(0)) and scores.equal(dp.alignment_scores(*mirrored, scoring))
    for word, columns, score in zip(words, columns_of(dp.align(a, b, scoring)), scores.tolist(), strict=True):
        assert [x for x, _ in columns if x != dp.GAP] == word
        assert score_of(columns, scoring) == score


@given(WORDS, scorings(), RANDOM)
def test_all_pairs_are_the_listed_pairs(words, scoring, random):
    padded, groups = dp.Words.pad(words), torch.randint(-1, 2, (len(words),), generator=random)
    result = dp.all_pair_scores(padded, scoring, groups)
    first, second = result.pairs()
    assert len(first) == (groups[:, None] == groups).tril().sum()
    assert result.values.equal(dp.alignment_scores(padded[first], padded[second], scoring))
    kept = torch.cat([block.scores for block in dp.similar_pairs(padded, scoring, groups, -2)])
    assert kept.equal(result.values[result.values >= -2])


@given(WORDS)
def test_edit_distances(words):
    expected = [[Levenshtein.distance(a, b) for b in words] for a in words]
    assert dp.all_pair_levenshtein(dp.Words.pad(words)).matrix().tolist() == expected


@given(SOUNDED)
def test_a_pair_hmm_accounts_for_every_sound(words):
    pairs, hmm = dp.Pairs.of(*both(words)), dp.PairHMM.uniform(N_SOUNDS)
    counts, likelihoods = dp.pair_hmm.expected_counts(pairs, hmm)
    assert 2 * counts.matches.sum() + counts.gaps.sum() == pytest.approx(2 * sum(map(len, words)), rel=1e-3)
    assert likelihoods.allclose(likelihoods.flip(0), rtol=1e-4)
    assert (dp.pair_hmm.viterbi_scores(pairs, hmm) <= likelihoods + 1e-3).all()


@given(SOUNDED, RANDOM)
def test_freeing_the_ends_never_lowers_a_score(words, random):
    table, gap, pairs = symmetric(random), -1.5, dp.Pairs.of(*both(words))
    whole = dp.alignment_scores(*both(words), dp.Scoring(table, gap, gap))
    overlap = dp.overlap_scores(pairs, torch.nn.functional.pad(table, (0, 1, 0, 1), value=gap))
    local = dp.local_scores(pairs, dp.LocalScoring(table, gap, table, torch.ones(N_SOUNDS)))
    assert (whole <= overlap).all() and (overlap <= local).all()


@given(SOUNDED, RANDOM)
def test_a_multiple_alignment_keeps_each_word_in_order(words, random):
    columns, widths = dp.align_multiple(dp.Words.pad(words), symmetric(random, N_SOUNDS + 1))
    rows = [row[: len(word)] for row, word in zip(columns.tolist(), words, strict=True)]
    assert all(row == sorted(set(row)) for row in rows)
    assert set().union(*rows) == set(range(widths[0]))


@given(SOUNDED, st.integers(1, 30), RANDOM)
def test_posteriors_add_up_to_the_expected_counts(words, n, random):
    sequences = dp.Sequences.of(words)
    hmm = dp.HMM(*(torch.rand(x, generator=random) ** 4 + 1e-6 for x in ((n,), (n, n), (n,), (N_SOUNDS, n))))
    posteriors = dp.hmm.posteriors(hmm, sequences).double()
    counts = dp.hmm.expected_counts(dp.HMM(*(x[None] for x in hmm)), sequences).counts[0].double()
    assert posteriors.sum(1).allclose(torch.ones(1).double(), atol=1e-4)
    assert counts.allclose(torch.zeros_like(counts).index_add(0, sequences.symbols, posteriors), atol=1e-2)
    assert (posteriors.gather(1, dp.hmm.viterbi(hmm, sequences)[:, None]) > 0).all()
