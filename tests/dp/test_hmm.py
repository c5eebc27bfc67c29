"""The HMM against enumeration of all paths, and against torch-struct."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch

from torchcog.dp import HMM, Sequences, hmm
from torchcog.dp.cpu import hmm as cpu

SHORT = [[2], [0, 1], [3, 3, 1, 0], [1, 2, 0], [0], [2, 2, 2, 1, 3], [1, 0, 1], [3, 2], [0, 0, 1]]


def random_runs(n_runs, n_states, n_symbols=4, seed=0):
    random = torch.Generator().manual_seed(seed)
    shapes = (n_states,), (n_states, n_states), (n_states,), (n_symbols, n_states)
    return HMM(*(torch.rand(n_runs, *shape, generator=random) ** 2 + 0.001 for shape in shapes))


def run_of(runs, index):
    return HMM(*(weights[index] for weights in runs))


def on(device, runs):
    return HMM(*(weights.to(device) for weights in runs))


def enumerated(model, symbols):
    """The posteriors [token, state], the log-likelihood and the best path."""
    start, transitions, end, emissions = (weights.double().numpy() for weights in model)
    weights = {
        path: start[path[0]]
        * np.prod([transitions[move] for move in pairwise(path)])
        * np.prod(emissions[symbols, path])
        * end[path[-1]]
        for path in product(range(len(start)), repeat=len(symbols))
    }
    joint = sum(weight * np.eye(len(start))[list(path)] for path, weight in weights.items())
    total = sum(weights.values())
    return joint / total, np.log(total), list(max(weights, key=weights.get))


def test_counts_and_likelihoods_are_those_of_all_paths(device):
    runs = random_runs(34, 3)
    result = hmm.expected_counts(on(device, runs), Sequences.of(SHORT))
    for index in (0, 31, 33):
        posteriors, logs, _ = zip(*(enumerated(run_of(runs, index), x) for x in SHORT), strict=True)
        counts = np.eye(4)[np.concatenate(SHORT)].T @ np.concatenate(posteriors)
        assert np.allclose(result.counts[index].cpu(), counts, atol=1e-5)
        assert float(result.log_likelihood[index]) == pytest.approx(sum(logs), abs=1e-4)


@pytest.mark.parametrize("n_states", [1, 2, 4])
def test_posteriors_and_best_paths_are_those_of_all_paths(n_states):
    model, text = run_of(random_runs(1, n_states, seed=n_states), 0), Sequences.of(SHORT)
    posteriors, _, paths = zip(*(enumerated(model, x) for x in SHORT), strict=True)
    assert np.allclose(hmm.posteriors(model, text), np.concatenate(posteriors), atol=1e-6)
    assert hmm.viterbi(model, text).tolist() == np.concatenate(paths).tolist()


def test_sparse_emissions_rule_states_out():
    model = run_of(random_runs(1, 4), 0)
    model.emissions[[0, 0, 0, 1, 3], [0, 1, 3, 2, 2]] = 0
    path = hmm.viterbi(model._replace(emissions=model.emissions.to_sparse()), Sequences.of(SHORT))
    assert path.tolist() == [state for x in SHORT for state in enumerated(model, x)[2]]


def chain_of(model, symbols):
    """torch-struct's potentials are [batch, edge, next state, state]."""
    torch_struct = pytest.importorskip("torch_struct")
    start, transitions, end, emissions = (weights.double().log() for weights in model)
    edges = transitions.T + emissions[symbols[1:], :, None]
    edges[0] += start + emissions[symbols[0]]
    edges[-1] += end[:, None]
    return torch_struct.LinearChainCRF(edges[None])


def states_of(edges):
    return torch.cat([edges[0, :1].sum(1), edges[0].sum(2)]).detach()


@pytest.mark.filterwarnings("ignore:.*arg_constraints")
@pytest.mark.parametrize("n_states", [17, 30])
def test_decoding_agrees_with_torch_struct(n_states):
    model = run_of(random_runs(1, n_states, 9), 0)
    sentences = [np.random.default_rng(n).integers(9, size=n).tolist() for n in (2, 40, 7, 19, 3)]
    chains, text = [chain_of(model, x) for x in sentences], Sequences.of(sentences)
    assert np.allclose(
        hmm.posteriors(model, text), torch.cat([states_of(x.marginals) for x in chains]), atol=1e-5
    )
    assert (
        hmm.viterbi(model, text).tolist()
        == torch.cat([states_of(x.argmax) for x in chains]).argmax(1).tolist()
    )


@pytest.mark.filterwarnings("ignore:.*arg_constraints")
def test_counts_of_17_states_agree_with_torch_struct(device):
    runs, sentences = random_runs(2, 17), [x for x in SHORT[:4] if len(x) > 1]
    result = hmm.expected_counts(on(device, runs), Sequences.of(sentences))
    chains = [chain_of(run_of(runs, 1), x) for x in sentences]
    counts = (
        np.eye(4)[np.concatenate(sentences)].T @ torch.cat([states_of(x.marginals) for x in chains]).numpy()
    )
    assert np.allclose(result.counts[1].cpu(), counts, atol=1e-5)
    assert float(result.log_likelihood[1]) == pytest.approx(sum(x.partition.item() for x in chains), abs=1e-4)


def test_shards_add_up(device, monkeypatch):
    runs, text = on(device, random_runs(2, 2)), Sequences.of(SHORT)
    whole = hmm.expected_counts(runs, text)
    shards = Sequences.shards
    monkeypatch.setattr(Sequences, "shards", lambda self, _: shards(self, 7))
    assert len(text.shards(0)) > 3
    assert all(map(torch.allclose, hmm.expected_counts(runs, text), whole))


@pytest.mark.filterwarnings("ignore:divide by zero")
def test_an_impossible_sequence_adds_no_counts(device):
    runs = random_runs(2, 2)
    runs.emissions[0, 3] = 0
    result = hmm.expected_counts(on(device, runs), Sequences.of([[0, 3, 1], [1, 2]]))
    assert result.log_likelihood.isinf().tolist() == [True, False]
    assert np.allclose(result.counts.sum(2).cpu(), [[0, 1, 1, 0], [1, 2, 1, 1]])


def test_a_very_long_sequence_keeps_its_precision():
    # With like transitions, each token is on its own.
    emissions = random_runs(1, 17, 50).emissions[0] * 1e-9
    model = HMM(torch.ones(17), torch.ones(17, 17), torch.ones(17), emissions)
    symbols = np.random.default_rng(0).integers(50, size=100_000)
    text, emitted = Sequences.of([symbols, symbols[:1]]), emissions[np.append(symbols, symbols[0])].double()
    assert hmm.viterbi(model, text).tolist() == emitted.argmax(1).tolist()
    assert np.allclose(hmm.posteriors(model, text), emitted / emitted.sum(1, keepdim=True), atol=1e-4)
    result = hmm.expected_counts(run_of(model, None), text)
    assert float(result.log_likelihood) == pytest.approx(float(emitted.sum(1).log().sum()), rel=1e-7)


def test_a_run_s_result_depends_neither_on_threads_nor_on_other_runs(monkeypatch):
    monkeypatch.setattr(cpu, "TOKENS_PER_SHARD", 5000)
    random = np.random.default_rng(0)
    text = Sequences.of([random.integers(4, size=n) for n in random.integers(1, 40, 2000)])
    runs = random_runs(5, 17)
    torch.set_num_threads(3)
    together = hmm.expected_counts(runs, text)
    torch.set_num_threads(1)
    alone = hmm.expected_counts(run_of(runs, [3]), text)
    assert all(x[3].equal(y[0]) for x, y in zip(together, alone, strict=True))


def test_padded_sequences_are_packed():
    text = Sequences.from_padded(torch.tensor([[1, 2, 9], [3, -1, -1]]), torch.tensor([2, 1]))
    assert (text.symbols.tolist(), text.starts.tolist()) == ([1, 2, 3], [0, 2, 3])


def test_no_sequences_give_empty_results():
    runs, text = random_runs(1, 2), Sequences.of([])
    assert hmm.expected_counts(runs, text).counts.sum() == 0
    assert len(hmm.posteriors(run_of(runs, 0), text)) == len(hmm.viterbi(run_of(runs, 0), text)) == 0


def test_what_the_loops_do_not_check_is_refused():
    runs = random_runs(1, 3)
    model = run_of(runs, 0)
    for work, message in [
        (lambda: Sequences.of([[1], []]), "empty"),
        (lambda: Sequences.of([[-1]]), "from 0"),
        (lambda: hmm.expected_counts(runs, Sequences.of([[4]])), "below 4"),
        (lambda: hmm.expected_counts(model, Sequences.of([[1]])), "shapes"),
        (lambda: hmm.posteriors(model._replace(end=torch.ones(2)), Sequences.of([[1]])), "shapes"),
        (
            lambda: hmm.viterbi(model._replace(emissions=torch.zeros(4, 3)), Sequences.of([[1]])),
            "no state emits",
        ),
    ]:
        with pytest.raises(ValueError, match=message):
            work()
