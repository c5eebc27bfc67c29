"""Every input is Unicode, or else what encoding= names."""

import json
import shutil

import pytest

import torchcog


def test_one_stray_byte_is_refused_with_its_line(run, cases):
    message = run(f"cluster {cases}/one_bad_byte.tsv", status=1).err
    assert "one_bad_byte.tsv, line 3: not UTF-8" in message
    assert "encoding=" not in message  # which would garble the rest


def test_an_old_encoding_must_be_named(run, cases):
    assert "encoding=" in run(f"cluster {cases}/cp1250.tsv", status=1).err
    result = run(f"cluster {cases}/cp1250.tsv encoding=cp1250").out
    assert "čtyři" in result and "ręka" in result
    assert "encoding=cp0: unknown" in run(f"cluster {cases}/cp1250.tsv encoding=cp0", status=1).err


@pytest.mark.parametrize("command", ["export {} -o a.nwk", "evaluate model=ldn data={}", "train data={}"])
def test_every_command_takes_the_encoding(run, write, command):
    path = write("DOCULECT,CONCEPT,IPA,COGID\nA,été,çæ,1\nB,été,çæn,1\n".encode("cp1252"), "a.csv")
    assert "a.csv, line 2" in run(command.format(path), status=1).err
    run(command.format(path), "encoding=cp1252")


def test_pairs_take_it_too(write):
    path = write("çæ\tçæn\n".encode("cp1252"))
    assert len(torchcog.read_pairs(path, encoding="cp1252")) == 1


@pytest.mark.parametrize("unicode", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_beats_the_setting(write, unicode):
    path = write("DOCULECT,CONCEPT,IPA\nA,x,ʃaŋə\n".encode(unicode))
    assert torchcog.read_wordlist(path, encoding="cp1250").spellings == ["ʃaŋə"]


def test_utf_16_without_a_mark_needs_its_byte_order(write):
    path = write("DOCULECT,CONCEPT,IPA\nA,x,ʃaŋə\n".encode("utf-16-le"))
    for encoding, cure in ((None, "encoding="), ("utf-16", "encoding=utf-16-le")):
        with pytest.raises(torchcog.UserError, match=cure):
            torchcog.read_wordlist(path, encoding=encoding)
    assert torchcog.read_wordlist(path, encoding="utf-16-le").spellings == ["ʃaŋə"]


def test_a_profile_is_unicode_beside_a_list_that_is_not(write, cases):
    profile = write("Grapheme\tIPA\nč\ttʃ\nř\trʒ\ny\ti\nę\tɛ̃\n", "profile.tsv")
    wordlist = torchcog.read_wordlist(cases / "cp1250.tsv", encoding="cp1250", profile=profile)
    assert wordlist.segments[0] == ("tʃ", "t", "i", "rʒ", "i")
    with pytest.raises(torchcog.UserError, match=r"line 2: .* save the file as UTF-8 text$"):
        torchcog.read_wordlist(cases / "affricates.tsv", profile=write(b"Grapheme\tIPA\n\xe8\tts\n"))


def test_a_dataset_names_its_own_encoding(cases, tmp_path):
    folder = shutil.copytree(cases / "cldf_phonemic", tmp_path / "cldf")
    forms = folder / "forms.csv"
    forms.write_bytes(forms.read_text().replace("drie", "dræ").encode("cp1252"))
    with pytest.raises(torchcog.UserError, match=r"forms.csv, line 3: .* dialect"):
        torchcog.read_wordlist(folder)
    metadata = folder / "cldf-metadata.json"
    metadata.write_text(json.dumps(json.loads(metadata.read_text()) | {"dialect": {"encoding": "cp1252"}}))
    assert torchcog.read_wordlist(folder).spellings[1] == "dræ"


def test_the_registry_knows_its_own_encodings():
    assert (
        torchcog.read_wordlist("sample", encoding="cp1250").spellings
        == torchcog.read_wordlist("sample").spellings
    )
    assert torchcog.read_corpus("sample", encoding="utf-16-le").words == torchcog.read_corpus("sample").words
