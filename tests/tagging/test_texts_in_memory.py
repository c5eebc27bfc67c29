"""Open files, tables of tokens and lists of words, in place of a path."""

import bz2
import gzip
import io
import lzma

import numpy as np
import pytest

import torchcog
from torchcog import TAGS, TaggedText, UserError, read_corpus

SLASHED = "Él/PRON come/VERB ./PUNCT\nSí/_ ./PUNCT\n"
COLUMNS = {
    "sentence": [1, 1, 1, 2, 2],
    "id": [1, 2, 3, 1, 2],
    "word": ["Él", "come", ".", "Sí", "."],
    "tag": ["PRON", "VERB", "PUNCT", None, "PUNCT"],
}
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]


def contents(corpus):
    """Its sentences, its tags, and what is written for it."""
    tags = np.arange(len(corpus.tokens)) % len(TAGS)
    TaggedText(corpus, tags, np.ones(len(tags)), tags).write(file := io.StringIO())
    return list(corpus), corpus.tags.tolist(), file.getvalue()


OPENED = {
    "text": io.StringIO,
    "windows text": lambda text: io.StringIO("\ufeff" + text.replace("\n", "\r\n")),
    "bytes": lambda text: io.BytesIO(text.encode()),
    "utf-16": lambda text: io.BytesIO(text.encode("utf-16")),
    "gz": lambda text: io.BytesIO(gzip.compress(text.encode())),
    "bz2": lambda text: io.BytesIO(bz2.compress(text.encode(), 1)),
    "xz": lambda text: io.BytesIO(lzma.compress(text.encode())),
}


@pytest.mark.parametrize("opened", OPENED)
@pytest.mark.parametrize("name", ["short_story.txt", "odd_forms.conllu", "usfm_markers.usfm"])
def test_an_open_file_reads_like_its_path(cases, name, opened):
    file = OPENED[opened]((cases / name).read_text("utf-8"))
    assert contents(read_corpus(file)) == contents(read_corpus(cases / name))
    assert not file.closed


@pytest.mark.parametrize(("opener", "mode"), [(open, "rb"), (gzip.open, "rb"), (gzip.open, "rt")])
def test_an_open_file_keeps_its_name_and_is_never_overwritten(write, opener, mode):
    path = write(gzip.compress(b"a/X b/X\n"), "story.txt.gz")
    with opener(path, mode) as file:
        tagged = torchcog.tag(file)
    assert (list(tagged.corpus), tagged.corpus.documents[0].name) == ([["a", "b"]], "story")
    with pytest.raises(UserError, match="is the input"):
        tagged.write(path, overwrite=True)


def test_the_settings_apply_to_open_files():
    text = "Ţara e' mare."
    for file in (io.StringIO(text), io.BytesIO(text.encode("cp1250"))):
        assert list(read_corpus(file, encoding="cp1250", letters="'")) == [["Ţara", "e'", "mare", "."]]
    assert list(read_corpus(io.StringIO(text), format="tokens")) == [text.split()]


def test_an_open_file_that_cannot_be_read_is_refused():
    (closed := io.StringIO("a")).close()
    (finished := io.StringIO("a")).read()
    for file, message in [
        (closed, "cannot be read"),
        (finished, r"seek\(0\)"),
        (io.StringIO(" \n"), "holds no words"),
        (io.TextIOWrapper(io.BytesIO(b"\xff"), "utf-8"), "open it with 'rb'"),
        (io.BytesIO(b"a\n\xff"), "^the open file, line 2: not UTF-8"),
        (io.BytesIO(b"%PDF-1.7"), "^the open file: a document"),
        (io.BytesIO(b"PK\x03\x04 word/document.xml"), "^the open file: a document"),
        (io.StringIO("a\tX\nb\tX\n\tX\n"), "^the open file, line 3: has no word"),
    ]:
        with pytest.raises(UserError, match=message):
            read_corpus(file)


@pytest.mark.parametrize("kind", ["columns", "arrays", "records", "generator", "pandas", "polars"])
def test_a_table_reads_like_the_same_text_in_a_file(write, kind):
    if kind in ("pandas", "polars"):
        table = pytest.importorskip(kind).DataFrame(COLUMNS)
    else:
        arrays = {title: np.array(values) for title, values in COLUMNS.items()}
        table = {"columns": COLUMNS, "arrays": arrays, "records": RECORDS, "generator": iter(RECORDS)}[kind]
    assert contents(read_corpus(table)) == contents(read_corpus(write(SLASHED)))


def test_a_tagged_frame_can_be_tagged_and_scored_again():
    pytest.importorskip("pandas")
    tagged = torchcog.tag("sample")
    frame = tagged.to_frame()
    again = torchcog.tag(frame)
    assert (list(again), again.score()["accuracy"]) == (list(tagged), 1)
    filtered = frame[frame.tag != "PUNCT"]
    assert len(read_corpus(filtered).tokens) == len(filtered)
    with pytest.raises(UserError, match="out of order"):
        read_corpus(frame.sort_values("confidence"))


def test_a_table_needs_no_tags_and_other_tags_matter_only_when_used():
    assert not read_corpus({"sentence": ["a", "a"], "word": ["x", "y"]}).has_tags
    corpus = read_corpus(COLUMNS | {"tag": ["X", "X", "X", "X", "NN"]})
    with pytest.raises(UserError, match="the table, row 5: 'NN' is not a UD tag"):
        corpus.gold()


def test_lists_of_words_are_read_too():
    sentences = [["ka:", "b"], ["c"]]
    corpus = read_corpus(iter(sentences), letters=":")
    assert (list(corpus), corpus.letters) == (sentences, ":")
    assert read_corpus(corpus) is corpus


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ({"word": ["a"]}, "one column `sentence`"),
        ([{"sentence": 1, "form": "a"}], "one `word`"),
        (COLUMNS | {"tag": ["X"]}, "the table: its columns differ in length .*tag 1"),
        (COLUMNS | {"word": "abcde"}, "'word' is no column"),
        (COLUMNS | {"sentence": 1}, "'sentence' is no column"),
        (COLUMNS | {"word": ["a", "b", "c", float("nan"), "e"]}, "sentence 2: give words as strings"),
        ({"sentence": [1, 2, 1], "word": ["a", "b", "c"]}, "row 3: sentence '1' comes again"),
        (COLUMNS | {"sentence": [1, None, None, 2, None]}, "row 2: has no sentence number"),
        (COLUMNS | {"id": [1, 2, 3, 2, 1]}, "row 4: sentence '2' comes again, or its ids are out of order"),
        ([*RECORDS, ["a"]], "mixes dicts and lists"),
        ([["a"], *RECORDS], "sentence 2: give a list"),
        ({"sentence": [], "word": []}, "holds no words"),
        ([], "holds no words"),
        (b"some bytes", "sentence 1: give a list"),
        (None, "cannot be read from NoneType"),
    ],
)
def test_data_that_is_no_text_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        read_corpus(text)
