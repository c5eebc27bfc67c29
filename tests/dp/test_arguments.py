"""Every public function gives the right answer, or a ValueError that names the cause."""

import pytest
import torch
from rapidfuzz.distance import Levenshtein

from torchcog import dp
from torchcog.dp import HMM, LocalScoring, PairHMM, Pairs, Scoring, Sequences, Words, groups, hmm, pair_hmm
from torchcog.dp.schedule import PassSchedule

NAN, INF = torch.nan, torch.inf
WORDS = Words.pad([[0, 1, 2], [2, 2], [1]])
PAIRS = Pairs.of(WORDS, WORDS[torch.tensor([1, 2, 0])])
TABLE = 2 * torch.eye(3) - 1
GAP_TABLE = 2 * torch.eye(4) - 1
SCORING = Scoring(TABLE, -2.5, -1.75)
LOCAL = LocalScoring(TABLE, -1.0, TABLE / 2, torch.ones(3))
PAIR_HMM = PairHMM.uniform(3)
LABELS = torch.tensor([0, 0, 1])
SEQUENCES = Sequences.of([[0, 1, 1], [1]])
MODEL = HMM(
    torch.ones(2) / 2, torch.ones(2, 2) / 3, torch.ones(2) / 3, torch.tensor([[0.9, 0.2], [0.1, 0.8]])
)
ARCS = torch.tensor([[[0.0, 0, 3], [1, 2, 0]]])
SCHEDULE = PassSchedule(
    torch.tensor([[[0, 1], [1, 2]]]), torch.tensor([0]), torch.tensor([1]), torch.ones(1, 2) / 2
)


def as_runs(model):
    return type(model)(*(weights[None] for weights in model))


def index_gaps(indices):
    return (indices[:, 0] - indices[:, 1]).abs()


def counts_of_one_run(model, sequences):
    return hmm.expected_counts(as_runs(model), sequences)


CALLS = {
    dp.levenshtein: (WORDS, WORDS),
    dp.alignment_scores: (WORDS, WORDS, SCORING),
    dp.align: (WORDS, WORDS, SCORING),
    dp.aligned_counts: (WORDS, WORDS, SCORING),
    dp.all_pair_levenshtein: (WORDS, LABELS),
    dp.all_pair_scores: (WORDS, SCORING, LABELS),
    dp.all_pair_alignments: (WORDS, SCORING, LABELS),
    dp.all_pair_counts: (WORDS, SCORING, LABELS),
    dp.similar_pairs: (WORDS, SCORING, LABELS, -3.0),
    dp.close_pairs: (WORDS, index_gaps, LABELS, 1.0),
    dp.align_multiple: (WORDS, GAP_TABLE, LABELS),
    dp.local_scores: (PAIRS, LOCAL),
    dp.overlap_scores: (PAIRS, GAP_TABLE.expand(2, 4, 4), LABELS),
    dp.overlap_counts: (PAIRS, GAP_TABLE, LABELS, 2, LABELS),
    dp.best_trees: (ARCS,),
    dp.best_projective_trees: (ARCS,),
    pair_hmm.log_likelihoods: (PAIRS, PAIR_HMM),
    pair_hmm.viterbi_scores: (PAIRS, PAIR_HMM),
    pair_hmm.viterbi: (PAIRS, PAIR_HMM),
    pair_hmm.expected_counts: (PAIRS, PAIR_HMM),
    pair_hmm.em_pass: (WORDS, SCHEDULE, as_runs(PAIR_HMM), torch.tensor([False])),
    hmm.viterbi: (MODEL, SEQUENCES),
    hmm.posteriors: (MODEL, SEQUENCES),
    hmm.expected_counts: (as_runs(MODEL), SEQUENCES),
    Pairs.of: (WORDS, WORDS),
    Pairs.with_themselves: (WORDS,),
    Sequences.from_padded: (WORDS.sounds, WORDS.lengths),
}
each_function = pytest.mark.parametrize("function", CALLS, ids=lambda x: f"{x.__module__}.{x.__name__}")
each_decoder = pytest.mark.parametrize("decode", [hmm.viterbi, hmm.posteriors, counts_of_one_run])


def values(result):
    """A result as nested lists."""
    if isinstance(result, torch.Tensor):
        return result.tolist()
    if hasattr(result, "__dataclass_fields__"):
        return [values(getattr(result, name)) for name in result.__dataclass_fields__]
    return [values(part) for part in result]


def parts_of(value):
    return vars(value).values() if isinstance(value, Words | Pairs) else value


def with_one_changed(value, changes):
    """Copies of nested arguments, in each of which one tensor is replaced by one of its `changes`."""
    if isinstance(value, torch.Tensor):
        yield from changes(value)
    elif isinstance(value, tuple | Words | Pairs):
        parts = list(parts_of(value))
        for index, part in enumerate(parts):
            for changed in with_one_changed(part, changes):
                new = *parts[:index], changed, *parts[index + 1 :]
                yield new if type(value) is tuple else unchecked(type(value), value, new)


def unchecked(kind, old, parts):
    if issubclass(kind, tuple):
        return kind(*parts)
    new = object.__new__(kind)
    vars(new).update(zip(vars(old), parts, strict=True))
    return new


def assert_all_refused(function, variants, message):
    variants = list(variants)
    assert variants
    for arguments in variants:
        with pytest.raises(ValueError, match=message):
            values(function(*arguments))


@each_function
def test_arguments_of_the_wrong_type_are_named(function):
    arguments = CALLS[function]
    for index, right in enumerate(arguments):
        wrongs = [[[0, 1]], "ab"] + ([] if isinstance(right, torch.Tensor) else [torch.ones(3, 3).long()])
        variants = [(*arguments[:index], wrong, *arguments[index + 1 :]) for wrong in wrongs]
        assert_all_refused(function, variants, "must be")


@each_function
def test_tensors_of_the_wrong_shape_are_refused(function):
    variants = with_one_changed(CALLS[function], lambda x: [x.flatten()[0], x[None, None], x.tolist()])
    assert_all_refused(function, variants, "must|give|has matches")


@each_function
def test_nan_infinity_and_numbers_in_place_of_integers_are_refused(function):
    def spoiled(tensor):
        if tensor.is_floating_point():
            return [torch.full_like(tensor, value) for value in (NAN, INF, -INF)] + [tensor * 1j]
        return [] if tensor.dtype == torch.bool else [tensor.float(), tensor.bool(), tensor.to(torch.uint32)]

    assert_all_refused(function, with_one_changed(CALLS[function], spoiled), "must|only integer")


@each_function
def test_other_dtypes_and_gradients_change_no_result(function):
    def converted(tensor):
        if tensor.is_floating_point():
            return [tensor.double(), tensor.clone().requires_grad_()]
        return [tensor.to(dtype) for dtype in (torch.uint8, torch.int8, torch.int64)]

    expected = values(function(*CALLS[function]))
    for arguments in with_one_changed(CALLS[function], converted):
        assert values(function(*arguments)) == expected


@pytest.mark.parametrize("dtype", [torch.int64, torch.float16, torch.bfloat16])
def test_scores_may_be_of_any_real_dtype(dtype):
    assert dp.alignment_scores(WORDS, WORDS, Scoring(TABLE.to(dtype), -1, -1)).tolist() == [3, 2, 1]
    assert (
        dp.best_trees(ARCS.to(dtype)).tolist()
        == dp.best_projective_trees(ARCS.to(dtype)).tolist()
        == [[2, 0]]
    )


@pytest.mark.parametrize("n_words", [0, 2])
def test_no_words_and_empty_words(device, n_words):
    words = Words.pad([[]] * n_words).to(device)
    pairs = Pairs.of(words, words)
    zeros = [0] * n_words
    assert dp.levenshtein(words, words).tolist() == zeros
    assert dp.align(words, words, SCORING).lengths.tolist() == zeros
    assert dp.aligned_counts(words, words, SCORING).sum() == dp.all_pair_counts(words, SCORING).sum() == 0
    assert dp.all_pair_levenshtein(words).values.tolist() == [0] * (n_words * (n_words + 1) // 2)
    assert len(dp.all_pair_alignments(words, SCORING)[0]) == n_words // 2
    for blocks in dp.similar_pairs(words, SCORING, None, 0), dp.close_pairs(words, index_gaps, None, 1):
        assert sum(len(block.rows) for block in blocks) == n_words * (n_words + 1) // 2
    assert dp.align_multiple(words, GAP_TABLE).widths.tolist() == zeros
    assert dp.local_scores(pairs, LOCAL).tolist() == dp.overlap_scores(pairs, GAP_TABLE).tolist() == zeros
    assert dp.overlap_counts(pairs, GAP_TABLE, torch.tensor(zeros).long(), 1, LABELS).sum() == 0
    assert pair_hmm.log_likelihoods(pairs, PAIR_HMM).exp().tolist() == pytest.approx([0.1] * n_words)
    assert pair_hmm.viterbi(pairs, PAIR_HMM).lengths.tolist() == zeros


def test_other_empty_batches():
    assert len(Words.join([])) == 0
    assert dp.best_trees(ARCS[:0]).shape == dp.best_projective_trees(ARCS[:0]).shape == (0, 2)
    assert len(Sequences.from_padded(WORDS.sounds[:0], WORDS.lengths[:0])) == 0


def test_padding_is_never_scored():
    too_long = Words(torch.tensor([[1]]), torch.tensor([3]))
    wide = Words.pad([[1, 0, 0]])
    for work in Pairs.of, dp.levenshtein, lambda *parts: Words.join(parts):
        assert_all_refused(work, [(too_long, wide), (wide, too_long)], "lengths must be from 0 to the padded")
    junk = Words(torch.tensor([[1, -7, 10**12]]), torch.tensor([1]))
    assert dp.local_scores(Pairs.of(junk, wide), LOCAL).tolist() == [1]
    assert dp.levenshtein(junk, wide).tolist() == [2]
    assert dp.all_pair_levenshtein(Words.join([junk, wide])).matrix().tolist() == [[0, 2], [2, 0]]


def test_edit_distances_take_any_symbols():
    words = [[70_000, 2**40, -5], [70_000 + 2**16, 2**40], [2**63 - 1], []]
    expected = [[0, 2, 3, 3], [2, 0, 2, 2], [3, 2, 0, 1], [3, 2, 1, 0]]
    assert dp.all_pair_levenshtein(Words.pad(words)).matrix().tolist() == expected
    assert dp.levenshtein(Words.pad(words), Words.pad(words[::-1])).tolist() == [3, 2, 2, 3]


def test_a_list_of_pairs_may_have_any_number_of_symbols():
    a = torch.arange(40_000).view(-1, 8)
    b = a.gather(1, torch.randint(8, (len(a), 6), generator=torch.Generator().manual_seed(0)))
    result = dp.levenshtein(Words.pad(a.tolist()), Words.pad(b.tolist()))
    assert result.tolist() == list(map(Levenshtein.distance, a.tolist(), b.tolist()))


@pytest.mark.parametrize("labels", [(2**62, 0), (2**63 - 1, -(2**63)), (-1, 5)])
def test_groups_may_have_any_labels(labels):
    words = Words.pad([[0, 1, 2], [2, 2], [1], [2]])
    huge = torch.tensor(labels * 2)
    distances = dp.all_pair_levenshtein(words, huge)
    assert [distances.matrix(label).tolist() for label in labels] == [[[0, 2], [2, 0]], [[0, 1], [1, 0]]]
    assert dp.align_multiple(words, GAP_TABLE, huge).widths.tolist() == [3, 2, 3, 2]


def test_tables_may_be_asymmetric_by_rounding():
    rounded = LOCAL._replace(table=TABLE + torch.ones(3, 3).triu(1) * 1e-6)
    assert dp.local_scores(PAIRS, rounded).tolist() == pytest.approx(dp.local_scores(PAIRS, LOCAL).tolist())


def test_a_state_that_underflows_midway_gives_no_wrong_posteriors():
    model = HMM(torch.ones(2), torch.eye(2), torch.ones(2), torch.tensor([[1, 1e-10], [1e-10, 1]]))
    sequences = Sequences.of([[0] * 6 + [1] * 12])
    assert hmm.viterbi(model, sequences).tolist() == [1] * 18
    for decode in hmm.posteriors, counts_of_one_run:
        assert_all_refused(decode, [(model, sequences)], "too small or too large")


def test_distances_may_be_unsigned():
    [block] = dp.close_pairs(WORDS, lambda indices: index_gaps(indices).byte(), None, 1)
    assert sorted(block.scores.tolist()) == [0, 0, 0, 1, 1]


def test_a_large_group_can_come_in_pieces(monkeypatch):
    [whole] = dp.similar_pairs(WORDS, SCORING, None, -4)
    monkeypatch.setattr(groups.backend.loops_for(WORDS)[0], "pairs_per_call", lambda: 3)
    pieces = list(dp.similar_pairs(WORDS, SCORING, None, -4, whole_groups=False))
    assert [piece.members.tolist() for piece in pieces] == [whole.members.tolist()] * 2
    assert values(map(torch.cat, zip(*(piece[2:] for piece in pieces), strict=True))) == values(whole[2:])


@pytest.mark.parametrize("decode", [dp.best_trees, dp.best_projective_trees])
def test_trees_do_not_depend_on_the_scale_of_scores(decode):
    scores = torch.randn(20, 5, 6, generator=torch.Generator().manual_seed(0)).double()
    expected = decode(scores).tolist()
    assert decode(scores * 1e300).tolist() == decode(scores - 1e6).tolist() == expected
    is_chosen = torch.nn.functional.one_hot(decode(scores), 6).bool()
    assert decode(scores.float().where(is_chosen, torch.finfo().min)).tolist() == expected


@each_decoder
@pytest.mark.parametrize("name", HMM._fields)
def test_log_probabilities_are_refused(decode, name):
    with pytest.raises(ValueError, match=rf"{name} must be probabilities.*\.exp\(\)"):
        decode(MODEL._replace(**{name: getattr(MODEL, name).log()}), SEQUENCES)


@each_decoder
@pytest.mark.parametrize("sparse", [torch.Tensor.to_sparse, lambda x: x.to_sparse(1)])
def test_sparse_emissions_give_the_same(decode, sparse):
    if decode is counts_of_one_run:
        decode, model = hmm.expected_counts, as_runs(MODEL)
    else:
        model = MODEL
    result = decode(model._replace(emissions=sparse(model.emissions)), SEQUENCES)
    assert values(result) == values(decode(model, SEQUENCES))
    with pytest.raises(ValueError, match="emissions must be probabilities"):
        decode(model._replace(emissions=sparse(model.emissions.log())), SEQUENCES)


@pytest.mark.parametrize("decode", [hmm.viterbi, hmm.posteriors])
def test_an_impossible_sequence_is_named(decode):
    model = MODEL._replace(transitions=torch.eye(2), emissions=torch.eye(2))
    with pytest.raises(ValueError, match="sequence 1 has probability 0"):
        decode(model, Sequences.of([[0, 0], [0, 1, 1], [1]]))


@pytest.mark.parametrize("scale", [1e-60, 1e-25, 1e25, 1e60])
def test_weights_beyond_single_precision_give_no_wrong_answer(scale):
    model = HMM(*(weights.double() * scale for weights in MODEL))
    assert hmm.viterbi(model, SEQUENCES).tolist() == [0, 1, 1, 1]
    for decode in hmm.posteriors, counts_of_one_run:
        assert_all_refused(decode, [(model, SEQUENCES)], "too small or too large")


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: Words([[0]], [1]), "Words.pad"),
        (lambda: Words.pad([[0.5]]), "lists of integers"),
        (lambda: Words.pad(["12"]), "lists of integers"),
        (lambda: Words.pad([0, 1]), "lists of integers"),
        (lambda: Words.pad([[2**63]]), "64 bits"),
        (lambda: Sequences.of([[2**70]]), "64 bits"),
        (lambda: Sequences.of([[2**32]]), r"2\*\*31"),
        (lambda: Sequences(LABELS, torch.tensor([0, 4, 3]).byte()), "starts must rise"),
        (lambda: Sequences.from_padded(WORDS.sounds, WORDS.lengths + 1), "padded width"),
        (lambda: Pairs(WORDS.sounds, PAIRS.indices), "type Words"),
        (lambda: Pairs(WORDS, [[0, 1]]), "type Tensor"),
        (lambda: Pairs.of(WORDS[0], WORDS[1]), "shape"),
        (lambda: PairHMM.uniform(0), "needs a sound"),
        (lambda: PairHMM.uniform(3, gap=0.5), "below 1"),
        (lambda: pair_hmm.viterbi(PAIRS, PairHMM(*(x.log() for x in PAIR_HMM))), "not logarithms"),
        (lambda: dp.align(*[Words.pad([[2**16]])] * 2, SCORING), "from 0 to 2"),
        (lambda: dp.align(WORDS, WORDS, Scoring(torch.ones(0, 0), -1, -1)), "not empty"),
        (lambda: dp.align(WORDS, WORDS, Scoring(TABLE * 3e38, -1, -1)), "finite"),
        (lambda: dp.align(WORDS, WORDS, Scoring(TABLE, -1e39, -1)), "finite"),
        (lambda: dp.align(WORDS, WORDS, Scoring(TABLE, NAN, -1)), "NaN"),
        (lambda: dp.all_pair_levenshtein(Words.pad([range(20_000)])), "distinct sounds"),
        (lambda: dp.all_pair_levenshtein(WORDS, LABELS).matrix(7), "no word is in group 7"),
        (lambda: dp.all_pair_counts(WORDS, Scoring(TABLE.triu(), -1, -1)), "symmetric"),
        (lambda: dp.all_pair_alignments(WORDS, Scoring(TABLE.triu(), -1, -1)), "symmetric"),
        (lambda: pair_hmm.em_pass(WORDS, None, as_runs(PAIR_HMM), LABELS[:1]), r"use PassSchedule\("),
        (lambda: dp.align_multiple(WORDS, GAP_TABLE.triu()), "symmetric"),
        (lambda: dp.similar_pairs(WORDS, SCORING, None, NAN), "NaN"),
        (lambda: list(dp.close_pairs(WORDS, lambda x: x[:, 0] * NAN, None, 1)), "no NaN"),
        (lambda: list(dp.close_pairs(WORDS, lambda x: x, None, 1)), "one number for each pair"),
        (lambda: dp.local_scores(PAIRS, LOCAL._replace(halves=TABLE.triu())), "symmetric"),
        (lambda: dp.local_scores(PAIRS, LOCAL._replace(skip=NAN)), "NaN"),
        (lambda: dp.local_scores(PAIRS, LOCAL._replace(skip=1)), "at most 0"),
        (lambda: dp.overlap_counts(PAIRS, GAP_TABLE, LABELS, 2, LABELS * 2**40), "kinds must"),
        (lambda: dp.overlap_counts(PAIRS, GAP_TABLE, LABELS, 2**40, LABELS), "fewer batches"),
    ],
)
def test_the_cause_is_named(work, message):
    with pytest.raises(ValueError, match=message):
        work()
