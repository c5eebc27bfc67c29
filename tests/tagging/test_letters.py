"""`letters=`: characters that are letters in this language."""

import numpy as np
import pytest

import torchcog
from torchcog import TAGS, Corpus, Transfer, UserError, read_corpus
from torchcog.cli.main import main
from torchcog.tagging.data.shapes import shape_of
from torchcog.tagging.models.rules import apply_rules, possible_tags

CASE = [["K'ak'", "ri", "ab'", "."], ["Nim", "ri", "ja", "."], ["Xk'is", "ri", "wa", "."]]


def words_of(tagged):
    return [[word for word, _ in sentence] for sentence in tagged]


def test_the_case(cases):
    path = cases / "apostrophe_letters.txt"
    assert list(read_corpus(path, letters="'")) == words_of(torchcog.tag(path, letters="'")) == CASE


@pytest.mark.parametrize(
    ("letters", "text", "sentences"),
    [
        ("'", "K’ak’ ri ab’. ‘Ala ri ja.", "K’ak’ ri ab’ .¦‘Ala ri ja ."),
        ("'", "Ri ‘nim’ ab', 'ala.", "Ri ‘ nim ’ ab' , 'ala ."),
        (":", "ka: wa:\nni ta: 12:30.", "ka: wa:¦ni ta: 12 : 30 ."),
        ("7", "Ta s7ulh 7ats7. 7i ta 1977.", "Ta s7ulh 7ats7 .¦7i ta 1977 ."),
        ("-", "-Ma ye- ka - ni.\nA -le-\nka ni.", "-Ma ye- ka - ni .¦A -le-¦ka ni ."),
        ("!|=", "Ti !Xoo ge |ui =nu. N!ai ge a||a! Ra.", "Ti !Xoo ge |ui =nu .¦N!ai ge a||a! Ra ."),
        ("|", "ti ge ka| ra ge ni|\nsa ge ta|", "ti ge ka| ra ge ni|¦sa ge ta|"),
        ("?", "?ana ma? Sa?u ni.", "?ana ma? Sa?u ni ."),
        ("@", "@n t@ma.ni k@, @.", "@n t@ma.ni k@ , @ ."),
        ("]^\\", "A]b ^c d\\.", "A]b ^c d\\ ."),
        ("'", "\\v 1 K'ak' ri ab'.", "K'ak' ri ab' ."),
        ("/~", "\\v 1 //Ib ge ~a.", "//Ib ge ~a ."),
        ("'", "\\ref 1\n\\tx K'ak' ri ab'.", "K'ak' ri ab' ."),
    ],
)
def test_letters_part_neither_words_nor_sentences(write, letters, text, sentences):
    assert "¦".join(map(" ".join, read_corpus(write(text), letters=letters))) == sentences


def test_words_with_such_letters_are_plain_but_numbers_and_marks_are_not():
    words = ["ka:", "7ats7", "@", "!ui", "Ta:", "1977", "!"]
    shapes = ["<plain>"] * 4 + ["<capitalised>", "<numeral>", "<punctuation>"]
    assert [shape_of(word, ":7@!") for word in words] == shapes
    assert possible_tags(words, ":7@!")[:, TAGS.index("NOUN")].tolist() == [True] * 5 + [False] * 2


def test_the_rules_leave_such_words_alone(write):
    corpus = read_corpus(write("@ k@."), letters="@")
    tags = np.full(3, TAGS.index("NOUN"))
    apply_rules(corpus, tags, np.ones(3))
    assert [TAGS[tag] for tag in tags] == ["NOUN", "NOUN", "PUNCT"]


def test_joined_texts_and_their_parts_keep_their_letters(cases):
    corpus = read_corpus(cases / "apostrophe_letters.txt", letters="'")
    assert Corpus.join([Corpus.from_sentences([["a"]]), corpus, corpus]).part(0, 2).letters == "'"


def test_tag_reads_its_files_with_the_encoding(write):
    path = write("Ţara e' mare.".encode("cp1250"))
    tagged = torchcog.tag(path, corpus=path, encoding="cp1250", letters="'")
    assert words_of(tagged) == [["Ţara", "e'", "mare", "."]]


def test_letters_that_cannot_apply_are_refused(cases):
    path = cases / "apostrophe_letters.txt"
    with pytest.raises(UserError, match="was split into words without letters="):
        torchcog.tag(read_corpus(path), letters="'")
    with pytest.raises(UserError, match="as one string"):
        read_corpus(path, letters=["'"])


@pytest.fixture
def stored_tagger(cases, tmp_path):
    Transfer().fit(read_corpus(cases / "apostrophe_letters.txt", letters="'")).save(tmp_path / "tagger")
    return tmp_path / "tagger"


@pytest.mark.parametrize(("settings", "first_word"), [([], "K'ak'"), (["letters=null"], "K'ak")])
def test_null_removes_the_letters_of_a_checkpoint(cases, stored_tagger, tmp_path, settings, first_word):
    output = tmp_path / "tagged.tsv"
    text = cases / "apostrophe_letters.txt"
    main(["tag", str(text), "-o", str(output), f"checkpoint={stored_tagger}", *settings])
    assert output.read_text("utf-8").split()[0] == first_word


@pytest.mark.parametrize("kind", [torchcog.NameTagger, torchcog.Parser])
def test_a_model_trains_with_the_letters_of_its_tagger(stored_tagger, kind):
    assert kind(tagger=stored_tagger).letters == "'"
