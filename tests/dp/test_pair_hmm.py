import math
from itertools import pairwise, product

import numpy as np
import pytest
import torch
from oracles import N_SOUNDS, all_alignments, columns_of, random_words

from torchcog.dp import GAP, PairHMM, Pairs, Words, pair_hmm
from torchcog.dp.pair_hmm_parameters import MIN_GAP, MIN_MATCH, MIN_TRANSITION
from torchcog.dp.schedule import PassSchedule


def random_hmm(seed=0):
    generator = torch.Generator().manual_seed(seed)
    shapes = (N_SOUNDS, N_SOUNDS), (N_SOUNDS,), (3, 4)
    matches, gaps, transitions = (torch.rand(shape, generator=generator) ** 2 + 0.01 for shape in shapes)
    matches = matches + matches.T + torch.eye(N_SOUNDS)
    transitions[:2, 2] = transitions[:2, 1]
    return PairHMM(matches / matches.sum(), gaps / gaps.sum(), transitions / transitions.sum(1, keepdim=True))


def events_of(columns):
    """The emissions and transitions of one alignment, as (part of the HMM, index)."""
    states = ["B", *("Y" if x == GAP else "X" if y == GAP else "M" for x, y in columns), "E"]
    for column in columns:
        yield (1, max(column)) if GAP in column else (0, column)
    for before, after in pairwise(states):
        to_gap = 2 if {before, after} == {"X", "Y"} else 1
        yield 2, ({"B": 0, "M": 1}.get(before, 2), {"M": 0, "E": 3}.get(after, to_gap))


def probability(columns, hmm):
    return math.prod(hmm[part][index] for part, index in events_of(columns))


def as_doubles(hmm):
    return [x.double().numpy() for x in hmm]


def log_space(a, b, hmm, plus):
    """The textbook recurrence, for words too long to enumerate."""
    matches, gaps, (begin, match, gap) = map(np.log, as_doubles(hmm))
    moves = np.array([begin, match, gap, gap[[0, 2, 1, 3]]])  # from B, M, X, Y to M, X, Y, E
    sent = np.full((len(a) + 2, len(b) + 2, 4), -np.inf)
    for i, j in product(range(len(a) + 1), range(len(b) + 1)):
        x, y = a[i - 1] if i else 0, b[j - 1] if j else 0
        states = (
            sent[i - 1, j - 1, 0] + matches[x, y],
            sent[i - 1, j, 1] + gaps[x],
            sent[i, j - 1, 2] + gaps[y],
        )
        sent[i, j] = plus.reduce(np.array([-np.inf if i or j else 0, *states])[:, None] + moves)
    return sent[len(a), len(b), 3]


def pairs_of(a, b, device="cpu"):
    return Pairs.of(Words.pad(a).to(device), Words.pad(b).to(device))


@pytest.fixture
def short_words():
    return random_words(140, 0, 4), random_words(140, 0, 4, seed=1)


def test_likelihoods_and_counts_equal_enumeration(device, short_words):
    hmm, doubles = random_hmm(), as_doubles(random_hmm())
    likelihoods, counts = [], [np.zeros_like(x) for x in doubles]
    for a, b in zip(*short_words, strict=True):
        alignments = list(all_alignments(a, b))
        weights = [probability(columns, doubles) for columns in alignments]
        likelihoods.append(math.log(sum(weights)))
        for columns, weight in zip(alignments, weights, strict=True):
            for part, index in events_of(columns):
                counts[part][index] += weight / sum(weights)
    counts[0] = (counts[0] + counts[0].T) / 2
    counts[2][:2, 1:3] = counts[2][:2, 1:2] / 2

    e_step_counts, scores = pair_hmm.expected_counts(pairs_of(*short_words, device), hmm)
    assert scores.tolist() == pytest.approx(likelihoods, abs=1e-5)
    assert pair_hmm.log_likelihoods(pairs_of(*short_words, device), hmm).equal(scores)
    for ours, expected in zip(e_step_counts, counts, strict=True):
        np.testing.assert_allclose(ours.cpu(), expected, atol=1e-4)


def test_viterbi_equals_enumeration(device, short_words):
    hmm, doubles = random_hmm(1), as_doubles(random_hmm(1))
    alignments = pair_hmm.viterbi(pairs_of(*short_words, device), hmm)
    assert pair_hmm.viterbi_scores(pairs_of(*short_words, device), hmm).equal(alignments.scores)
    for a, b, columns, score in zip(*short_words, columns_of(alignments), alignments.scores, strict=True):
        candidates = list(all_alignments(a, b))
        assert columns in candidates
        assert probability(columns, doubles) == pytest.approx(
            max(probability(c, doubles) for c in candidates)
        )
        assert float(score) == pytest.approx(math.log(probability(columns, doubles)), abs=1e-5)


def test_the_probabilities_of_all_pairs_add_up_to_one():
    hmm = PairHMM.uniform(1, gap=0.2, end=0.3)
    a, b = zip(*product([[0] * n for n in range(40)], repeat=2), strict=True)
    assert pair_hmm.log_likelihoods(pairs_of(a, b), hmm).exp().sum() == pytest.approx(1, abs=1e-5)


def test_a_pair_of_middling_length_does_not_underflow_on_either_device(device):
    a, b, hmm = random_words(2, 45, 45), random_words(2, 1, 5, seed=3), random_hmm()
    expected = [log_space(x, y, hmm, np.logaddexp) for x, y in zip(a, b, strict=True)]
    assert max(expected) < math.log(1e-46), "less than any float"
    assert pair_hmm.log_likelihoods(pairs_of(a, b, device), hmm).tolist() == pytest.approx(expected, rel=1e-6)


def extreme_hmm(seed):
    """Each probability is either ordinary or the least allowed."""
    generator, hmm = torch.Generator().manual_seed(seed), random_hmm(seed)
    least = MIN_MATCH, MIN_GAP, MIN_TRANSITION
    matches, gaps, transitions = (
        x.where(torch.rand(x.shape, generator=generator) < 0.5, low)
        for x, low in zip(hmm, least, strict=True)
    )
    transitions[:2, 2] = transitions[:2, 1]
    return PairHMM(matches.minimum(matches.T), gaps, transitions)


def check_against_log_space(a, b, hmm):
    pairs = pairs_of(a, b)
    counts, scores = pair_hmm.expected_counts(pairs, hmm)
    for ours, plus in ((scores, np.logaddexp), (pair_hmm.viterbi_scores(pairs, hmm), np.maximum)):
        expected = [log_space(x, y, hmm, plus) for x, y in zip(a, b, strict=True)]
        assert ours.tolist() == pytest.approx(expected, rel=1e-5)
    n_sounds = sum(map(len, a + b))
    assert float(2 * counts.matches.sum() + counts.gaps.sum()) == pytest.approx(n_sounds, rel=1e-4)


def test_long_words_do_not_underflow():
    shared, junk = random_words(1, 150, 150, n_sounds=4)[0], [5] * 100
    a = [random_words(1, 1000, 1000)[0], [], shared + junk]
    check_against_log_space(a, [[1, 2, 3], [4] * 1000, [4] * 100 + shared], random_hmm())
    word = random_words(1, 1000, 1000)
    alignment = pair_hmm.viterbi(pairs_of(word, word), random_hmm())
    assert float(alignment.scores) > -1e4 and sum(x != GAP for x, _ in columns_of(alignment)[0]) == 1000


@pytest.mark.parametrize("seed", range(40))
def test_the_least_probabilities_stay_within_range(seed):
    check_against_log_space(
        random_words(8, 0, 12, seed), random_words(8, 0, 12, seed + 99), extreme_hmm(seed)
    )


def step_by_step(words, pairs, batch_size, step_sizes, hmm, separate_start):
    """The pass in plain torch, straight from the definition."""
    scores = []
    for batch, step in zip(pairs.split(batch_size), step_sizes, strict=False):
        (matches, gaps, transitions), batch_scores = pair_hmm.expected_counts(Pairs(words, batch), hmm)
        if not separate_start:
            transitions[:2] = transitions[:2].sum(0)
        targets = matches / matches.sum(), gaps / gaps.sum(), transitions / transitions.sum(1, keepdim=True)
        moved = (old.double().lerp(new, float(step)) for old, new in zip(hmm, targets, strict=True))
        hmm = PairHMM(*(x.clamp(min=low) for x, low in zip(moved, (1e-9, 1e-7, 1e-5), strict=True)))
        scores.append(batch_scores)
    return hmm, torch.cat(scores).mean()


def random_job(n_pairs, batch_sizes, longest=3):
    generator, n_runs = torch.Generator().manual_seed(0), len(batch_sizes)
    schedule = PassSchedule(
        pairs=torch.randint(60, (2, n_pairs, 2), generator=generator),
        shuffles=torch.arange(n_runs) % 2,
        batch_sizes=torch.tensor(batch_sizes),
        step_sizes=torch.rand(n_runs, n_pairs, generator=generator),
    )
    hmms = PairHMM(*map(torch.stack, zip(*map(random_hmm, range(n_runs)), strict=True)))
    return Words.pad(random_words(60, 1, longest)), schedule, hmms, torch.arange(n_runs) % 2 == 1


@pytest.mark.parametrize(("n_pairs", "batch_sizes"), [(7, [4, 3]), (150, [140, 1000]), (9, [9, 9])])
def test_a_pass_follows_the_definition(device, monkeypatch, n_pairs, batch_sizes):
    words, schedule, hmms, separate = random_job(n_pairs, batch_sizes)
    trained, mean_scores = pair_hmm.em_pass(words.to(device), schedule, hmms, separate)
    monkeypatch.undo()  # the definition takes the CPU's E-step
    for run, (hmm, batch_size) in enumerate(zip(map(PairHMM, *hmms), batch_sizes, strict=True)):
        steps = schedule.step_sizes[run]
        expected, mean = step_by_step(words, schedule.pairs[run % 2], batch_size, steps, hmm, separate[run])
        for ours, theirs in zip(trained, expected, strict=True):
            torch.testing.assert_close(ours[run].cpu(), theirs.float(), atol=1e-4, rtol=0)
        assert float(mean_scores[run]) == pytest.approx(float(mean), abs=1e-3)


def test_both_back_ends_learn_the_same(device, monkeypatch):
    on_gpu = device == "cuda"
    words, *job = random_job(20_000, [32, 256, 4096] * 30, longest=20) if on_gpu else random_job(20, [8, 20])
    trained, _ = pair_hmm.em_pass(words.to(device), *job)
    monkeypatch.undo()
    torch.testing.assert_close(trained.to("cpu"), pair_hmm.em_pass(words, *job)[0], atol=1e-9, rtol=1e-5)


@pytest.mark.parametrize("separate_start", [False, True])
def test_batch_em_never_lowers_the_likelihood(separate_start):
    originals = random_words(300, 2, 8)
    changed = [
        word[n % 2 : -1] + [(word[-1] + n % 3) % N_SOUNDS] * (n % 4) for n, word in enumerate(originals)
    ]
    pairs = pairs_of(originals, changed)
    schedule = PassSchedule(pairs.indices[None], torch.tensor([0]), torch.tensor([300]), torch.ones(1, 1))
    hmms, scores = PairHMM(*(x[None] for x in PairHMM.uniform(N_SOUNDS))), []
    for _ in range(60):
        hmms, score = pair_hmm.em_pass(pairs.words, schedule, hmms, torch.tensor([separate_start]))
        scores.append(float(score))
    assert min(np.diff(scores)) > -1e-6 and scores[-1] > scores[0] + 3
    assert hmms.transitions[0, 0].equal(hmms.transitions[0, 1]) != separate_start


def test_no_pairs(device):
    nothing = pairs_of([], [], device)
    counts, scores = pair_hmm.expected_counts(nothing, random_hmm())
    assert len(scores) == len(pair_hmm.viterbi(nothing, random_hmm()).lengths) == counts.matches.sum() == 0


def test_bad_input_is_refused():
    hmm, pairs = random_hmm(), pairs_of([[0]], [[1]])
    for bad_pairs, bad_hmm, message in [
        (pairs, hmm._replace(matches=hmm.matches.triu() + 0.01), "symmetric"),
        (pairs, hmm._replace(gaps=hmm.gaps * 0), "at least"),
        (pairs, hmm._replace(gaps=hmm.gaps[1:]), "has matches"),
        (pairs_of([[0]], [[N_SOUNDS]]), hmm, "sounds must be"),
        (Pairs(pairs.words, torch.tensor([[0, 2]])), hmm, "words that exist"),
    ]:
        with pytest.raises(ValueError, match=message):
            pair_hmm.log_likelihoods(bad_pairs, bad_hmm)
