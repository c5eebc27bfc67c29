import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import torch
from rapidfuzz.distance import Levenshtein

import torchcog
from torchcog import LDN, BatchPMI, OnlinePMI, UserError, dp, probable_cognates
from torchcog.cognates.models.em import EMPlan, run_em
from torchcog.core import checkpoint


@pytest.fixture(scope="module")
def sample():
    return torchcog.read_wordlist("sample")


def test_probable_cognates_are_all_close_words_of_different_doculects(sample, monkeypatch):
    monkeypatch.setattr(torchcog.cognates.data.pairs, "WORD_PAIRS_PER_STEP", 50)
    forms = [s[:n] for s, n in zip(sample.forms.sounds.tolist(), sample.forms.lengths.tolist(), strict=True)]
    words = zip(sample.form_ids.tolist(), sample.concepts, sample.doculects, strict=True)
    expected = Counter(
        (min(a, b), max(a, b))
        for (a, concept, doculect), (b, other_concept, other_doculect) in combinations(words, 2)
        if concept == other_concept
        and doculect != other_doculect
        and Levenshtein.normalized_distance(forms[a], forms[b]) <= 0.5
    )
    assert Counter(tuple(sorted(pair)) for pair in probable_cognates(sample).indices.tolist()) == expected


def test_pairs_stay_within_a_family_and_skip_loans_and_synonyms(table):
    rows = (
        "A|x|mata, maka|Xish",
        "B|x|mata|Xish",
        "C|x|%mata|Xish",
        "D|x|mata|Yish",
        "E|x|mada|",
        "E|y|la|Yish",
    )
    wordlist = table("DOCULECT|CONCEPT|IPA|FAMILY", *rows)
    assert [len(probable_cognates(wordlist, leave_out=x)) for x in ([], ["yish"], "Xish")] == [3, 2, 1]
    assert [len(probable_cognates(wordlist, families=x)) for x in (["xish"], "Yish")] == [2, 1]
    with pytest.raises(UserError, match="no family 'Zish'; name one such as Xish, Yish"):
        probable_cognates(wordlist, leave_out=["Zish"])


def test_the_driver_shuffles_and_runs_its_step_counter_on():
    seen = []

    def one_pass(runs, schedule):
        seen.append((runs, schedule))
        return torch.zeros(len(runs))

    pairs = torch.arange(20).view(10, 2)
    run_em(pairs, [EMPlan(4, 0.5, 3), EMPlan(10, 0, 9, seed=1, tolerance=0.1)], one_pass)
    assert [runs for runs, _ in seen] == [[0, 1], [0, 1], [0]]
    steps = torch.cat([schedule.step_sizes[0] for _, schedule in seen])
    assert steps.tolist() == pytest.approx([(k + 2) ** -0.5 for k in range(9)])
    assert seen[1][1].step_sizes[1, 0] == 1
    orders = [order.tolist() for _, schedule in seen for order in schedule.pairs]
    assert all(sorted(order) == pairs.tolist() for order in orders)
    assert len({str(order) for order in orders}) == 5


def test_batch_pmi_reaches_the_pmi_of_its_own_alignments(sample):
    pairs = probable_cognates(sample)
    model = BatchPMI(tolerance=1e-9).fit(sample)
    counts = dp.aligned_counts(*(pairs.words[side] for side in pairs.indices.T), model.scoring)
    counts = counts + counts.T
    joint = (counts + model.pseudocount) / (counts + model.pseudocount).sum()
    pmi = (joint / joint.sum(0).outer(joint.sum(0))).log()
    torch.testing.assert_close(model.table[counts > 0], pmi[counts > 0])


def test_a_sound_that_training_never_met_matches_only_itself(sample):
    click = torchcog.ALPHABET.index("!")
    assert OnlinePMI().fit(sample).table[click].tolist() == [1 if i == click else -1 for i in range(41)]


def test_models_fitted_together_equal_models_fitted_alone(sample):
    def models():
        varied = [
            OnlinePMI(m=m, alpha=alpha, seed=seed) for m in (7, 64) for alpha in (0.5, 1) for seed in (0, 1)
        ]
        return [*varied, OnlinePMI(passes=2, gap_open=-4, pseudocount=0.1), BatchPMI()]

    together = models()
    torch.set_num_threads(1)
    OnlinePMI.fit_together(together, probable_cognates(sample))
    torch.set_num_threads(3)
    assert all(
        model.fit("sample").table.equal(other.table) for model, other in zip(models(), together, strict=True)
    )
    assert len({model.table.sum().item() for model in together}) == len(together)


def test_distances():
    a, b = torchcog.encode_words(["mata", "ŋa"]), torchcog.encode_words(["maka", "ŋaki"])
    assert LDN()(a, b).tolist() == [0.25, 0.5]
    model = OnlinePMI.load()
    scores = dp.alignment_scores(a, b, model.scoring).tolist()
    assert model(a, b).tolist() == pytest.approx([1 - 1 / (1 + math.exp(-score)) for score in scores])


def test_an_untrained_model_refuses_to_work(sample, table):
    with pytest.raises(UserError, match="untrained"):
        torchcog.cluster(sample, OnlinePMI())
    with pytest.raises(UserError, match="no probable cognates"):
        OnlinePMI().fit(table("DOCULECT|CONCEPT|IPA", "A|x|mata", "B|x|ŋu"))


@pytest.mark.parametrize(
    "model",
    [
        LDN(),
        BatchPMI(gap_open=-3),
        OnlinePMI(m=np.int64(9), alpha=0.9, seed=4),
        torchcog.OnlinePHMM(separate_start=True),
        torchcog.PMILang(trials=9),
        torchcog.LexStat(shuffles=2),
    ],
)
@pytest.mark.parametrize("name", ["run", "weights.safetensors"])
def test_a_saved_model_loads_whole(sample, tmp_path, model, name):
    model.fit(sample).save(tmp_path / name)
    loaded = torchcog.load_model(checkpoint=tmp_path / name)
    assert (type(loaded), loaded.settings, loaded.trained_on) == (
        type(model),
        model.settings,
        model.trained_on,
    )
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), rtol=0, atol=0)


def test_format_1_opens(cases):
    model = torchcog.load_model(checkpoint=cases / "format_1.safetensors")
    assert (model.name, model.m, model.alpha) == ("online_pmi", 256, 0.7)
    assert (model.table.argmax(1) == torch.arange(41)).all()


def test_any_damage_to_a_checkpoint_is_found(cases, write):
    intact = (cases / "format_1.safetensors").read_bytes()
    flipped = [intact[:i] + bytes([intact[i] ^ 1]) + intact[i + 1 :] for i in [*range(500), len(intact) - 1]]
    for content in [b"", intact[:100], intact[:-1], *flipped]:
        with pytest.raises(UserError, match="damaged"):
            torchcog.load_model(checkpoint=write(content, "model.safetensors"))


def test_a_checkpoint_from_a_later_release_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "FORMAT_VERSION", checkpoint.FORMAT_VERSION + 1)
        LDN().save(tmp_path)
    with pytest.raises(UserError, match="upgrade"):
        LDN.load(tmp_path)
