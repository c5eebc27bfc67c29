"""The pair HMMs, ALINE and SCA."""

import math

import numpy as np
import pytest
import torch

import torchcog
from torchcog import ALINE, ALPHABET, SCA, BatchPHMM, OnlinePHMM, UserError, dp


def distance(model, a, b, transcription="ipa"):
    words = torchcog.encode_words([a, b], transcription, as_phones=model.reads_phones)
    return float(model(words[:1], words[1:]))


def test_the_hmm_s_distance_is_its_odds_against_the_null_model():
    model = OnlinePHMM.load()
    words = torchcog.encode_words(["hant", "hEndi"], "asjp")
    best = float(dp.pair_hmm.viterbi_scores(dp.Pairs.of(words[:1], words[1:]), model.hmm))
    stop = 1 / (9 / 2 + 1)
    null = (
        stop**2
        * (1 - stop) ** 9
        * math.prod(float(model.frequencies[ALPHABET.index(x)]) for x in "hanthEndi")
    )
    for prior in (0.5, 0.13):
        odds = math.exp(best) / null * prior / (1 - prior)
        actual = distance(model.changed(prior=prior), "hant", "hEndi", "asjp")
        assert actual == pytest.approx(1 / (1 + odds), rel=1e-4)


def test_a_fitted_hmm_holds_distributions_and_the_frequencies_of_its_pairs():
    pairs = dp.Pairs.of(*(torchcog.encode_words(side, "asjp") for side in (["ma", "ma"], ["mi", "m"])))
    model = BatchPHMM(smoothing=1e-4).fit(torchcog.WordPairs(pairs.words, pairs.indices, "pairs"))
    assert model.frequencies[[ALPHABET.index(x) for x in "mai"]].tolist() == pytest.approx(
        [4 / 7, 2 / 7, 1 / 7], abs=1e-3
    )
    sums = [model.matches.sum(), model.gaps.sum(), model.frequencies.sum(), *model.transitions.sum(1)]
    assert torch.stack(sums).tolist() == pytest.approx([1] * 6, abs=1e-5)


@pytest.mark.parametrize("kind", [BatchPHMM, OnlinePHMM, torchcog.PMILang, torchcog.BatchPMI])
def test_a_sound_that_training_never_met_behaves_like_a_rare_one(kind):
    model = kind().fit("sample")
    assert ALPHABET.index("!") not in torchcog.read_wordlist("sample").forms.sounds
    same, changed, dropped, unlike = (
        distance(model, "!atum", b, "asjp") for b in ("!atum", "katum", "atum", "pisel")
    )
    assert 0 < same < changed < 0.5 and same < dropped < 0.5 < unlike
    assert distance(model, "!atum", "!isel", "asjp") > 0.5, "sharing it does not make two words cognate"


def test_hmms_fitted_together_equal_hmms_fitted_alone():
    def models():
        online = [OnlinePHMM(m=m, seed=seed) for m in (7, 64) for seed in (0, 1)]
        return [*online, OnlinePHMM(separate_start=True), BatchPHMM(), BatchPHMM(passes=2)]

    together = models()
    sample = torchcog.read_wordlist("sample")
    OnlinePHMM.fit_together(together, torchcog.probable_cognates(sample))
    torch.set_num_threads(3)
    for model, other in zip(models(), together, strict=True):
        torch.testing.assert_close(model.fit(sample).state_dict(), other.state_dict(), rtol=0, atol=0)
    assert len({model.matches.diag().sum().item() for model in together}) == len(together)


def test_identical_pairs_alone_give_a_usable_hmm(table):
    model = BatchPHMM().fit(table("DOCULECT|CONCEPT|IPA", "A|x|maŋa", "B|x|maŋa"))
    assert distance(model, "maŋa", "maŋa") < 0.5 < distance(model, "maŋa", "tikituki") <= 1


@pytest.mark.parametrize("name", ["batch_phmm", "online_phmm", "pmi_lang", "aline", "sca"])
def test_long_words_get_sensible_distances(name):
    model = torchcog.load_model(name)
    word = "matakiŋu" * 125
    assert distance(model, word, word[:500] + "l" + word[501:]) < 0.01
    assert distance(model, word, "ʃesropf" * 140) > 0.5
    assert 0.9 < distance(model, word, "ma") <= 1


@pytest.mark.parametrize(
    ("a", "b", "score", "self_scores"),
    [
        ("p", "b", 35 - 10, 70),  # voice
        ("p", "t", 35 - 40 * 0.15, 70),  # place
        ("tʰ", "s", 35 - 50 * 0.2 - 5, 70),  # manner and aspiration
        ("iː", "u", 35 - 20 - 5 - 5 - 1, 30),  # two vowels; backness, rounding and length
        ("pa⁵⁵", "pa²¹", 35 + 15, 100),  # tones are ignored
        ("tak", "ʔitak", 85, 85 + 135),  # the alignment is local
        ("pk", "pik", 70 - 10, 70 + 85),  # a skip
        ("k", "kk", 45, 35 + 70),  # an expansion
        ("ts", "t.s", 45 - 5 - 5, 35 + 70),
    ],
)
def test_aline_s_scores(a, b, score, self_scores):
    expected = pytest.approx(1 - 2 * score / self_scores, abs=1e-5)
    assert distance(ALINE(), a, b) == expected and distance(ALINE(), b, a) == expected


@pytest.mark.parametrize(
    ("a", "b", "score", "self_scores"),
    [
        ("pat", "bad", 1.3 * 25, 2 * 1.3 * 25),  # the same classes
        ("kat", "tʃet", 1.3 * (6 + 4 + 10), 2 * 1.3 * 25),
        ("pat", "pata", 1.3 * 15 + 10, 1.3 * (25 + 30)),  # t changes its context, and the end gap is free
        ("plat", "pat", 1.3 * 25 - 2 * 1.75, 1.3 * (35 + 25)),  # a gap in an onset
        ("pa⁵⁵", "pa²¹", 1.3 * (15 + 1), 2 * 1.3 * 17),
    ],
)
def test_sca_s_scores(a, b, score, self_scores):
    assert distance(SCA(), a, b) == pytest.approx(1 - 2 * score / self_scores, abs=1e-5)


@pytest.mark.parametrize("name", ["online_phmm", "aline", "sca"])
def test_close_pairs_are_those_that_calling_the_model_finds(name, monkeypatch):
    monkeypatch.setattr(dp.groups, "LISTING_COST", 2**17)  # so that a concept goes in several pieces
    model = torchcog.load_model(name)
    nodes = model.make_nodes(torchcog.read_wordlist("sample"), None)
    links = {
        (max(x, y), min(x, y)): d
        for block in model.close_pairs(nodes, 0.5)
        for x, y, d in zip(
            *(z.tolist() for z in (block.members[block.rows], block.members[block.columns], block.scores)),
            strict=True,
        )
    }
    x, y = (nodes.groups[:, None] == nodes.groups).tril().nonzero().T
    distances = model(nodes.words[x], nodes.words[y]).numpy()
    expected = {(int(x[i]), int(y[i])): distances[i] for i in np.flatnonzero(distances <= 0.5)}
    assert links == pytest.approx(expected, abs=1e-5)


def test_an_untrained_hmm_refuses_to_work():
    with pytest.raises(UserError, match="untrained"):
        torchcog.cluster("sample", OnlinePHMM())
