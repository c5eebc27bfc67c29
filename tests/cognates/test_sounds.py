import unicodedata

import asjp as asjp_package
import pytest

import torchcog
from torchcog.cognates.data.sounds import asjp, ipa
from torchcog.cognates.data.sounds.transcription import decide_transcription


def classes(form, transcription):
    words = torchcog.encode_words([form], transcription)
    return "".join(torchcog.ALPHABET[sound] for sound in words.sounds[0, : words.lengths[0]])


@pytest.mark.parametrize(
    ("form", "segments", "sounds"),
    [
        ("N3", "N 3", "N3"),
        ("kw~a*", "kw~ a*", "kwa"),
        ('t"a mi', 't" a m i', "tami"),
        ("andy$o", "a ndy$ o", "andyo"),
        ('ak"w~a', 'a k"w~ a', "akwa"),
        ('kw~"a', 'kw~" a', "kwa"),
        ("%si-7", "s i - 7", "si7"),
    ],
)
def test_asjp(form, segments, sounds):
    assert asjp.segment(form) == segments.split()
    assert classes(form, "asjp") == sounds


@pytest.mark.parametrize("normal_form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("form", "segments", "sounds"),
    [
        ("mãno", "m ã n o", "mano"),
        ("ça", "ç a", "Sa"),
        ("taⁿdu", "t a ⁿd u", "tadu"),
        ("paⁿa", "p aⁿ a", "paa"),
        ("t͡ʃaᵑgu", "t͡ʃ a ᵑg u", "Cagu"),
        ("tʃʰa", "tʃʰ a", "Ca"),
        ("ʧa", "ʧ a", "Ca"),
        ("k͡pa", "k͡p a", "pa"),
        ("ˈhaːnəi", "ˈh aː n ə i", "han3i"),
        ("ma35 ti7", "m a 35 t i 7", "mati"),
        ("ma³⁵ta₄₂ka˥˩pá", "m a ³⁵ t a ₄₂ k a ˥˩ p á", "matakapa"),
        ("ma⁵⁵⁻²¹", "m a ⁵⁵⁻²¹", "ma"),
        ("n̪a+ji", "n̪ a + j i", "4ayi"),
    ],
)
def test_ipa(form, segments, sounds, normal_form):
    form = unicodedata.normalize(normal_form, form)
    assert ipa.segment(form) == unicodedata.normalize("NFC", segments).split()
    assert classes(form, "ipa") == sounds


def test_a_token_may_hold_several_sounds_or_a_correction():
    assert [ipa.classes(token) for token in ("oi", "ḍ/t", "ts", "_", "∼")] == ["oi", "t", "c", "", ""]


def test_the_table_agrees_with_the_asjp_package():
    assert set(ipa.SPELLINGS) == set(asjp.ALPHABET)
    letters = "pbmʙɸβɱⱱfvʋtdnrɾθðszʃʒɬɮɹlʈɖɳɽʂʐɻɭcɟɲçʝjʎkɡŋxɣɰʟqɢɴʀχʁħʕʔhɦʘǀǃǂǁɓɗʄɠʛʍwɥɕʑ"
    letters += "iyɪʏeøɛœæaɶɨʉɘɵəɜɞɐɯuʊɤoʌɔɒ"
    assert {x: ipa.classes(x) for x in letters} == {x: asjp_package.ipa2asjp(x) for x in letters}


@pytest.mark.parametrize(
    ("forms", "title", "expected"),
    [
        ("N3 NE kw~a*", "ipa", "asjp"),
        ("ba7a 7ana", "form", "asjp"),
        ("ŋa ma35", "form", "ipa"),
        ("ma35 ta21", "form", "ipa"),
        ("lima rima", "form", "ipa"),
        ("jama yama", "ipa", "ipa"),
        ("jama ma3", "asjp", "asjp"),
        ('aNa oSo k"a mb~u café', "form", "asjp"),
    ],
)
def test_the_transcription_is_decided_per_file(forms, title, expected):
    assert decide_transcription(forms.split(), "auto", "file", title) == expected


@pytest.mark.parametrize(("forms", "title"), [("ma35 ta", "ipa"), ("jama", "form"), ("ŋa aNa", "ipa")])
def test_an_unsettled_transcription_names_the_setting(forms, title):
    with pytest.raises(torchcog.UserError, match="transcription=ipa or transcription=asjp"):
        decide_transcription(forms.split(), "auto", "file", title)
    assert decide_transcription(forms.split(), "asjp", "file", title) == "asjp"


def test_an_unknown_transcription_is_refused():
    with pytest.raises(torchcog.UserError, match="transcription=sampa: choose one of auto, ipa, asjp"):
        torchcog.encode_words(["ma"], "sampa")
