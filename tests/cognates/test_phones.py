import pytest
import torch
from linse.annotate import prosody, soundclass

import torchcog
from torchcog.cognates.data.sounds import phones, sca
from torchcog.cognates.data.sounds.articulation import articulatory_features
from torchcog.cognates.data.sounds.phones import LETTERS


def encoded(form, transcription="ipa"):
    words = torchcog.encode_words([form], transcription, as_phones=True)
    return words.sounds[0, : words.lengths[0]].tolist()


def spelled(phone):
    marks, letter = divmod(phone, len(LETTERS))
    return LETTERS[letter] + "".join(sign for bit, sign in enumerate("ʰ~ː") if marks >> bit & 1)


@pytest.mark.parametrize(
    ("form", "transcription", "expected"),
    [
        ("ˈt͡ʃʰãːⁿdʷu³⁵", "ipa", "tʃʰ a~ː d u ¹⁵"),
        ("ɸyç", "ipa", "ɸ y ç"),
        ("ma55+ma21 ma˧ ma˥˩ ma⁵ ma²¹⁴ma¹¹", "ipa", "m a ⁵⁵ m a ⁵¹ m a ³³ m a ⁵¹ m a ⁰ m a ¹⁵ m a ¹¹"),
        ('th~a*nd~3kw~ik"', "asjp", "tʰ a~ d ə k i k"),
        ("hm~ay~kp~5y~a7", "asjp", "h m a j k p ɲ a ʔ"),
    ],
)
def test_phones(form, transcription, expected):
    assert " ".join(map(spelled, encoded(form, transcription))) == expected


def test_a_word_in_classes_is_a_word_in_phones():
    assert encoded(torchcog.ALPHABET, "asjp") == list(range(41))


def test_every_letter_but_the_tones_has_a_place_and_a_manner():
    values, n_sounds = articulatory_features(), len(LETTERS) - len(phones.TONES)
    assert (values["place"][: len(LETTERS)] > 0).tolist() == [True] * n_sounds + [False] * len(phones.TONES)
    assert ((values["manner"] >= 0.6) != (values["syllabic"] > 0))[:n_sounds].all()


def test_the_consonants_have_the_features_that_nltk_gives_them():
    aline = pytest.importorskip("nltk.metrics.aline")
    # NLTK has other values for fricatives, and puts ʒ, ʂ and the like at places of its own.
    for letter in "pbtdkgqɢʔmnŋɲlfvszθðxɣχhjʈɖɳ":
        for name in ("place", "voice", "nasal", "lateral", "syllabic", "retroflex"):
            theirs = aline.similarity_matrix[aline.feature_matrix[letter][name]]
            assert float(articulatory_features()[name][LETTERS.index(letter)]) == pytest.approx(theirs), (
                letter,
                name,
            )


def in_context(form):
    words = sca.in_context(torchcog.encode_words([form, "padding" * 3], "ipa", as_phones=True))
    classes, contexts = zip(
        *(divmod(x, 8) for x in words.sounds[0, : words.lengths[0]].tolist()), strict=True
    )
    return [sca.CLASSES[index] for index in classes], contexts


@pytest.mark.parametrize("form", ["t a k t r a n t", "a s t u", "p ɪ ŋ k r ə n", "a t t a", "v œ r θ y"])
def test_classes_and_contexts_agree_with_linse(form):
    classes, contexts = in_context(form)
    assert classes == soundclass(form.split(), "sca")
    ours = dict(zip("ABCLMNXYZT", [0, 1, 1, 2, 2, 3, 4, 5, 6, 7], strict=True))
    assert list(contexts) == [ours[context] for context in prosody(form.split())]


def test_a_tone_closes_a_syllable():
    syllables = (
        [sca.INITIAL, sca.OPENING_VOWEL, sca.DESCENDING, sca.TONE],
        [sca.ASCENDING, sca.FINAL_VOWEL, sca.TONE],
    )
    assert in_context("tsom²¹li⁵⁵") == (list("CUM3LI5"), (*syllables[0], *syllables[1]))


def test_affricates_are_one_class_however_they_are_written():
    assert in_context("tʃ t͡ʃ ʧ dʒ tʂ dʐ ǯ")[0] == ["C"] * 7


def test_changes_chain_in_one_direction():
    scores = sca.class_scores()
    expected = {"KK": 10, "KC": 6, "KS": 2, "KT": 0, "PW": 2, "AA": 5, "AI": 4, "AK": -10, "IJ": 0, "1A": -10}
    assert {pair: scores[*map(sca.CLASSES.index, pair)] for pair in expected} == expected
    assert torch.equal(scores, scores.T)
