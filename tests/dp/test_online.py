import pytest
import torch
from oracles import N_SOUNDS, count_matches, random_scoring, random_words

from torchcog import dp
from torchcog.dp import online
from torchcog.dp.online import PMIRuns, pmi_pass
from torchcog.dp.schedule import PassSchedule


def step_by_step(words, pairs, batch_size, step_sizes, scoring, pseudocount):
    """The pass in plain torch, straight from the definition."""
    table, scores = scoring.table, []
    for batch, step in zip(pairs.split(batch_size), step_sizes, strict=False):
        alignments = dp.align(words[batch[:, 0]], words[batch[:, 1]], scoring._replace(table=table))
        scores.append(alignments.scores)
        counts = count_matches(alignments).double()
        counts = counts + counts.T
        joint = (counts + pseudocount) / (counts + pseudocount).sum()
        pmi = (joint / joint.sum(0).outer(joint.sum(0))).log()
        pmi = torch.where(counts > 0, pmi, pmi.clamp(max=0))
        is_matched = counts.sum(0) > 0
        table = torch.where(is_matched.outer(is_matched), (1 - step) * table + step * pmi, table).float()
    return table, torch.cat(scores).mean()


def random_job(n_pairs, batch_sizes, longest=10):
    generator, n_runs = torch.Generator().manual_seed(0), len(batch_sizes)
    words = dp.Words.pad(random_words(60, 1, longest, n_sounds=N_SOUNDS - 1))
    schedule = PassSchedule(
        pairs=torch.randint(len(words), (2, n_pairs, 2), generator=generator),
        shuffles=torch.arange(n_runs) % 2,
        batch_sizes=torch.tensor(batch_sizes),
        step_sizes=torch.rand(n_runs, n_pairs, generator=generator),
    )
    varied = torch.linspace(0, 1, n_runs)
    tables = random_scoring().table.expand(n_runs, -1, -1)
    return words, schedule, PMIRuns(tables, -2.5 - varied, -0.7 - varied, 0.005 + varied)


@pytest.mark.parametrize("cached_logs", [16, online.CACHED_LOGS])
@pytest.mark.parametrize(("n_pairs", "batch_sizes"), [(7, [1, 3]), (150, [64, 140, 1000])])
def test_a_pass_follows_the_definition(device, monkeypatch, n_pairs, batch_sizes, cached_logs):
    monkeypatch.setattr(online, "CACHED_LOGS", cached_logs)
    words, schedule, runs = random_job(n_pairs, batch_sizes)
    tables, mean_scores = pmi_pass(words.to(device), schedule, runs)
    for run, batch_size in enumerate(batch_sizes):
        scoring = dp.Scoring(runs.tables[run], float(runs.gap_open[run]), float(runs.gap_extend[run]))
        pairs, steps = schedule.pairs[run % 2], schedule.step_sizes[run]
        table, mean = step_by_step(words, pairs, batch_size, steps, scoring, runs.pseudocount[run])
        torch.testing.assert_close(tables[run].cpu(), table)
        assert mean_scores[run].item() == pytest.approx(mean.item(), abs=1e-4)
    assert tables[:, -1].cpu().equal(runs.tables[:, -1]), "a sound that never occurs keeps its scores"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_gpu_and_cpu_learn_the_same_bits():
    words, schedule, runs = random_job(20_000, [1, 32, 100, 256, 4096, 20_000] * 30, longest=20)
    assert pmi_pass(words.to("cuda"), schedule, runs)[0].cpu().equal(pmi_pass(words, schedule, runs)[0])


def test_a_schedule_out_of_bounds_is_refused():
    words, schedule, runs = random_job(7, [1])
    with pytest.raises(ValueError, match="do not exist"):
        pmi_pass(words, schedule._replace(pairs=schedule.pairs + len(words)), runs)
    with pytest.raises(ValueError, match="needs a step size"):
        pmi_pass(words, schedule._replace(step_sizes=schedule.step_sizes[:, :6]), runs)
