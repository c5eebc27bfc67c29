import sys
from html.parser import HTMLParser

import pytest
from toy_texts import toy_trees

import torchcog

ODD = "<b>&amp;$x$"


def shown(result):
    """The text of its HTML, and the elements."""
    parser, texts, tags = HTMLParser(), [], set()
    parser.handle_data, parser.handle_starttag = texts.append, lambda tag, _: tags.add(tag)
    parser.feed(result._repr_html_())
    return "".join(texts), tags


def test_word_lists_and_their_sets(table):
    words = table("DOCULECT|CONCEPT|IPA|NOTE|NOTE", f"{ODD}|NA|nan|007|", "Beo|NA|nan||1", "Cia|NA|||")
    assert words.to_frame().to_numpy().tolist()[0] == [ODD, "NA", "nan", "007", ""]
    frame = (sets := torchcog.cluster(words, "ldn")).to_frame()
    assert frame["set"].tolist() == [1, 1, 0]
    assert frame.loc[1].tolist() == ["Beo", "NA", "nan", 1, "n a n", 1, "nan", "", "1"]
    for text, tags in map(shown, (words, sets)):
        assert ODD in text and "table" in tags and "b" not in tags


def test_tagged_text():
    tagged = torchcog.tag([["nan", ODD, "."], ["7"]])
    frame = tagged.to_frame()
    assert list(frame) == ["sentence", "id", "word", "tag", "confidence", "cluster"]
    assert frame.iloc[:, :4].to_numpy().tolist()[2:] == [[1, 3, ".", "PUNCT"], [2, 1, "7", "NUM"]]
    text, tags = shown(tagged)
    assert ODD in text and "PUNCT" in text and "b" not in tags


def test_names_and_trees(write):
    named = torchcog.NamedText.from_sentences([[("Ada", "B-PER")]])
    assert named.to_frame().to_dict("records") == [{"sentence": 1, "id": 1, "word": "Ada", "label": "B-PER"}]
    trees = torchcog.read_treebank(write(toy_trees(500), "toy.conllu"))
    assert trees.to_frame().query("head == 0")["relation"].tolist() == ["root"] * 500
    assert shown(trees)[0].count("VERB 0 root") == 5


def test_without_pandas_the_cure_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(torchcog.UserError, match="needs pandas"):
        torchcog.read_wordlist("sample").to_frame()
