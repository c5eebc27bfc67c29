"""The figures of the cognate paper, and every public file."""

import numpy as np
import pytest
import torch

import torchcog
from torchcog import BatchPHMM, BatchPMI, OnlinePHMM, OnlinePMI, PMILang, cluster, read_wordlist
from torchcog.cognates.io.datasets import read_data

pytestmark = pytest.mark.usefixtures("real_data")


@pytest.fixture(scope="module")
def f_scores(real_data):
    wordlists = read_data("table2").values()
    return lambda model: [cluster(wordlist, model).score().f for wordlist in wordlists]


@pytest.fixture(scope="module")
def pairs(real_data):
    return torchcog.read_pairs("asjp_pairs")


def test_ldn_matches_the_paper(f_scores):
    assert np.mean(f_scores("ldn")) == pytest.approx(0.8044, abs=0.01)


@pytest.mark.parametrize(
    ("kind", "floor"), [(BatchPMI, 0.785), (OnlinePMI, 0.81), (BatchPHMM, 0.78), (OnlinePHMM, 0.7955)]
)
def test_the_shipped_weights_are_those_of_training_and_score_well(f_scores, pairs, kind, floor):
    model = kind().fit(pairs)
    torch.testing.assert_close(model.state_dict(), kind.load().state_dict())
    assert np.mean(f_scores(model)) >= floor


def test_pmi_lang_scores_well_and_resembles_the_published_matrix(f_scores):
    published = PMILang.from_matrix("jaeger_pmi")
    quick = PMILang(doculect_pairs=100_000, trials=15).fit("asjp17")
    for model in (published, quick, PMILang.load()):
        assert np.mean(f_scores(model)) >= 0.82
        assert np.corrcoef(model.table.flatten(), published.table.flatten())[0, 1] > 0.8
        assert model.scoring[1:] == pytest.approx((-2.49, -1.71), abs=0.6)


@pytest.mark.parametrize(
    ("name", "data", "floor"),
    [("aline", "table2", 0.745), ("sca", "cleaned", 0.805), ("lexstat", "cleaned", 0.82)],
)
def test_the_models_without_weights_score_well(name, data, floor):
    assert np.mean([cluster(wordlist, name).score().f for wordlist in read_data(data).values()]) >= floor


def test_the_best_setting_per_family_matches_the_paper(f_scores, pairs):
    models = [OnlinePMI(m=2**s, alpha=(10 + step) / 20) for s in range(5, 16) for step in range(11)]
    OnlinePMI.fit_together(models, pairs)
    assert np.max([f_scores(model) for model in models], axis=0).mean() >= 0.84


@pytest.mark.parametrize(
    ("name", "n_concepts", "n_doculects"),
    [
        ("abvd", 210, 100),
        ("chinese_1964", 179, 18),
        ("ielex", 207, 52),
        ("mayan", 100, 30),
        ("tujia", 109, 5),
    ],
)
def test_sizes_match_table_2(name, n_concepts, n_doculects):
    wordlist = read_wordlist(f"table2/{name}")
    assert (wordlist.concept_ids.max() + 1, len(set(wordlist.doculects))) == (n_concepts, n_doculects)
    assert wordlist.transcription == "asjp"


def test_the_mayan_pairs_match_table_5():
    assert len(torchcog.probable_cognates(read_wordlist("table2/mayan"))) == pytest.approx(11_889, abs=5)


def test_every_word_list_is_read_and_coded(real_data):
    in_ipa = {"abvd", "bai", "chinese_1964", "ielex", "japanese", "ob_ugrian", "tujia"}
    paths = sorted((real_data / "wordlists").rglob("*.tsv"))
    assert len(paths) >= 32
    for path in paths:
        sets = cluster(path)
        assert (sets.ids > 0).mean() > 0.99, path
        assert (sets.wordlist.cognates >= 0).mean() > 0.9, path
        if path.parent.name == "cleaned":
            assert sets.wordlist.transcription == ("ipa" if path.stem in in_ipa else "asjp"), path


def test_asjp_17():
    wordlist = read_wordlist("asjp17")
    assert (len(set(wordlist.doculects)), len(set(wordlist.concepts))) == (7221, 100)


def test_asjp_20_by_family():
    sets = cluster("asjp20", by="family")
    wordlist = sets.wordlist
    assert (len(wordlist), len(set(wordlist.doculects)), len(set(wordlist.concepts))) == (
        482_114,
        10_168,
        100,
    )
    assert set(sets.ids[np.array(wordlist.doculects) == "ESPERANTO"]) == {0}
    coded = sets.ids > 0
    assert len(set(zip(sets.ids[coded], wordlist.groups("wals")[coded], strict=True))) == sets.ids.max()
    assert not set(sets.ids[coded & wordlist.loans]) & set(sets.ids[~wordlist.loans])
