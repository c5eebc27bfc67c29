import csv
import io
import logging
import unicodedata

import pytest

import torchcog
from torchcog import TAGS, Transfer, UserError, read_corpus
from torchcog.core.checkpoint import load_checkpoint, save_checkpoint
from torchcog.tagging.models.transfer.hints import read_hints


def sentences(text):
    return [line.split() for line in text.split("|")]


def marked(tagged):
    """The tokens with the tag X, which the networks give to none of these."""
    return [word for sentence in tagged for word, tag in sentence if tag == "X"]


def hints_in(path, encoding=None):
    return {word: {TAGS[tag] for tag in tags} for word, tags in read_hints(path, encoding).items()}


def test_hints_hold_for_words_that_only_open_sentences(cases, caplog):
    caplog.set_level(logging.INFO, "torchcog")
    model = Transfer(hints=cases / "sentence_initial_hints.tsv")
    tagged = torchcog.tag(cases / "sentence_initial.txt", model)
    assert [sentence[0] for sentence in tagged] == [("Xkʼis", "VERB"), ("Nim", "ADJ"), ("Kʼakʼ", "ADJ")]
    assert "hints for 3 word(s)" in caplog.text


NFD = unicodedata.normalize("NFD", "Été")
MATCHES = [
    ("été", f"{NFD} ri ja .|ri été .", [NFD, "été"]),
    (NFD.lower(), "Été ri ja .", ["Été"]),
    ("k'ak'", "Kʼakʼ ri .|ri k’ak’ k'ak' .", ["Kʼakʼ", "k’ak’", "k'ak'"]),
    ("ʼab", "ʼAb ri ja .", ["ʼAb"]),
    ("nim", "ri wa : “ Nim ja ”", ["Nim"]),
    ("nim", "RI NIM JA|ri wa .", ["NIM"]),
    ("Paris", "IN PARIS|ri paris .", ["PARIS"]),
    ("straße", "DIE STRASSE|ri wa .", ["STRASSE"]),
    ("iyi", "İyi ri ja .", ["İyi"]),
    ("ışık", "Işık ri ja .", ["Işık"]),
    ("wa\xadter", "ri water .", ["water"]),
    ("water", "ri wa\xadter .", ["wa\xadter"]),
    ("us", "ri US ja .", []),
    ("will", "ri Will ja .|ri , Will .|Will ja .", []),
    ("will", "Will ri ja ?|ri wa Will .", ["Will"]),
    ("3rd", "ri 3rd ja .|ri 4th wa .", ["3rd"]),
]


@pytest.mark.parametrize(("hint", "text", "expected"), MATCHES)
@pytest.mark.parametrize("rare", [0, 3])
def test_the_tokens_that_a_hint_holds_for(hint, text, expected, rare):
    assert marked(torchcog.tag(sentences(text), Transfer(hints={hint: "X"}, rare=rare))) == expected


@pytest.mark.parametrize(("hint", "text", "expected"), MATCHES)
def test_a_stored_tagger_keeps_hints_for_words_outside_its_text(hint, text, expected, write, tmp_path):
    path = write(f"{hint}\tX\n")
    Transfer(hints=path).fit(sentences("ri wa ja .|ja ri wa .")).save(tmp_path / "run")
    path.unlink()
    assert marked(torchcog.load_tagger(tmp_path / "run").changed(context=1).tag(sentences(text))) == expected


def test_a_hint_in_the_words_own_spelling_comes_first():
    model = Transfer(hints={"oʻt": "NOUN", "oʼt": "VERB", "Oʻt": "PROPN"})
    [sentence] = torchcog.tag(sentences("Oʻt oʻt oʼt"), model)
    assert [tag for _, tag in sentence] == ["PROPN", "NOUN", "VERB"]


def test_a_hint_for_a_rare_word_is_not_one_for_its_shape():
    model = Transfer(hints={"3rd": "INTJ"}, rare=3).fit(sentences("ri 3rd ja ."))
    [[(_, hinted), (_, other)]] = model.tag(sentences("3rd 4th"))
    assert hinted == "INTJ" != other


def test_changed_hints_replace_those_of_training(write, tmp_path):
    sample, path = read_corpus("sample"), write("the\tX\nriver\tX\n")
    Transfer(hints=path).fit(sample).save(tmp_path / "run")
    stored = torchcog.load_tagger(tmp_path / "run")
    assert (stored.changed(hints=path).tag(sample).tags == stored.tag(sample).tags).all()

    write("river\tINTJ\nzorgle\tX\n")
    stored.changed(hints=path).save(tmp_path / "changed")
    changed = torchcog.load_tagger(tmp_path / "changed")
    assert [tag for _, tag in changed.tag(sentences("The river zorgle"))[0]] == ["DET", "INTJ", "X"]
    assert marked(stored.tag(sentences("The river"))) == ["The", "river"]

    unhinted = torchcog.tag(sample).confidences.tolist()
    assert changed.changed(hints=None).tag(sample).confidences.tolist() == unhinted


def test_a_tagger_that_was_stored_without_its_hints_needs_no_file(cases, tmp_path, caplog):
    tensors, header = load_checkpoint(cases / "transfer_format_1.safetensors")
    header["settings"]["hints"] = "gone.tsv"
    save_checkpoint(tmp_path, tensors, header)
    stored = torchcog.load_tagger(tmp_path)
    assert stored.tag(sentences("the mill"))[0] == [("the", "DET"), ("mill", "NOUN")]
    assert marked(stored.changed(hints={"mill": "X"}).tag(sentences("the mill"))) == ["mill"]
    assert "train it again" in caplog.text


def test_hints_are_unicode_or_in_the_named_encoding(write):
    path = write("čtyři\tX\n".encode("cp1250"))
    with pytest.raises(UserError, match=r"line 1: not UTF-8.*encoding="):
        read_hints(path)
    assert marked(torchcog.tag([["čtyři", "psi"]], Transfer(hints=path, encoding="cp1250"))) == ["čtyři"]
    assert hints_in(write("čtyři\tX\n".encode("utf-8-sig")), "cp1250") == {"čtyři": {"X"}}


@pytest.mark.parametrize(
    "content",
    [
        "the\tDET\nmill NOUN VERB\nso\t\n",
        "the\t\tDET\n\tmill\tNOUN/VERB\n",
        "the DET\nmill NOUN, VERB\n",
        "the/DET\nmill/NOUN/VERB\n",
        "N,Tag,Word\n1,DET,the\n2,NOUN/VERB,mill\n3,,so\n",
        "the;DET\nWORD;TAG\nmill;NOUN/VERB\n",
        "WORD\tTAG\tGUESS\nthe\tDET\tX\nWORD\tTAG\tGUESS\nmill\tNOUN/VERB\tX\nso\t\tADV\n",
        "Answers\tMay 2024\nWORD\tTAG\nthe\tDET\nmill\tNOUN/VERB\n",
    ],
)
def test_no_answer_is_lost_to_the_layout(write, content):
    assert hints_in(write(content)) == {"the": {"DET"}, "mill": {"NOUN", "VERB"}}


@pytest.mark.parametrize(
    ("content", "message"),
    [("WORD TAG GUESS\nso  ADV\n", "save it with tabs"), ("WORD\tTAG\n\tNOUN\n", "line 2: NOUN has no word")],
)
def test_unclear_hints_are_refused(write, content, message):
    with pytest.raises(UserError, match=message):
        read_hints(write(content))


@pytest.mark.parametrize(("name", "delimiter"), [("ask.tsv", "\t"), ("ask.csv", ",")])
def test_questions_hold_no_formula_and_read_back_under_any_encoding(tmp_path, name, delimiter):
    words, path = ["-ka", "=ni", "+ta", "@me", "čtyři", "'a", "a,=b"], tmp_path / name
    Transfer().fit([words]).write_questions(path, [words])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=delimiter)
    assert header[:2] == ["WORD", "TAG"]
    assert not [cell for row in rows for cell in row if cell.startswith(("-", "=", "+", "@"))]
    path.write_bytes(path.read_bytes().replace(2 * delimiter.encode(), f"{delimiter}X{delimiter}".encode()))
    assert hints_in(path, "cp1251") == {word: {"X"} for word in words}


def test_questions_replace_only_an_unanswered_file(tmp_path):
    text, path = sentences("ri wa ja ."), tmp_path / "ask.tsv"
    model = Transfer().fit(text)
    model.write_questions(path, text)
    model.write_questions(path, text)
    answered = path.read_bytes().replace(b"\t\t", b"\tNOUN\t")
    path.write_bytes(answered)
    with pytest.raises(UserError, match="a speaker's answers; name a new file"):
        model.write_questions(path, text)
    assert path.read_bytes() == answered


def test_only_words_are_asked_about():
    assert set(Transfer(rare=3).fit(sentences("ri 3rd ja 4th 12 .")).questions()) == {"ri", "ja"}
