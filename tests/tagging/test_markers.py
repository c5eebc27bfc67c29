"""USFM and Toolbox, of which only the running text is read."""

import pytest

from torchcog import UserError, read_corpus

BOOK = r"""\id XXA made-up story
\usfm 3.0
\h Story
\toc1 The Story
\mt1 The \bk Story\bk*
\ip An introduction.
It runs on.
\c 1
\s1 At the river\f + \ft A note.\f*
\r (Other 1:2)
\p
\v 1 \x - \xo 1:1 \xt Other 2:3\x*The \w woman|lemma="woman"\w* went
\v 2-3 to the \nd \+w river|strong="H1"\+w*\nd*\f + \fr 1:2 \ft Or a
\fq brook\f*, and sat. \v 4a \va 5\va* She sang:
\q1 \wj “Come,~fish,\wj*
\q2 come // here.” \rq Other 3:4\rq*
\b
\fig A fish.|src="fish.png" size="col"\fig*
\s Home
\m \v 5 \zaln-s |x-strong="G1"\*\w Then|x-occurrence="1"\w*\zaln-e\*
\qt-s |who="she"\*she \add went\add*\qt-e\*
\c 2
\nb \v 1 \w home|house\w*.
"""
RECORDS = r"""\_sh v3.0  400  Text
\id The house

\ref 001
\tx Nim   ri
\mb nim   ri
\ge big   the

\tx ja  ri
achi
\mb ja  ri achi
\ge house the man
\ft The man's house
is big.

\ref 002
\tx Utz. Kos.
\nt A note.
"""


def read(path):
    corpus = read_corpus(path)
    return corpus.documents[0].format, list(map(" ".join, corpus))


@pytest.mark.parametrize("name", ["x.usfm", "x.SFM", "x.txt", "x"])
def test_the_cases_whatever_the_suffix(cases, write, name):
    verses = ["The woman went to the river .", "She saw a fish in the water .", "Then she went home ."]
    assert read(write((cases / "usfm_markers.usfm").read_bytes(), name)) == ("usfm", verses)
    records = ["Nim ri ja .", "Xkʼis ri wa ."]
    assert read(write((cases / "toolbox.txt").read_bytes(), name)) == ("toolbox", records)


def test_scripture_loses_its_headings_notes_and_attributes(write):
    assert read(write(BOOK))[1] == [
        "The woman went to the river , and sat .",
        "She sang : “ Come , fish , come here . ”",
        "Then she went home .",
    ]


def test_the_title_of_a_psalm_is_a_sentence(write):
    assert read(write("\\d A song\n\\q1 \\v 1 Sing\n\\q2 aloud."))[1] == ["A song", "Sing aloud ."]


def test_a_sentence_runs_over_the_chunks_of_door43(write):
    text = "\\s5\n\\c 1\n\\p\n\\v 1 It was dark,\n\n\\s5\n\\v 2 and cold.\n"
    assert read(write(text))[1] == ["It was dark , and cold ."]


def test_a_glossary_is_scripture_without_verses(write):
    assert read(write("\\id GLO\n\\h Words\n\\p \\k Ark\\k* is a boat.")) == ("usfm", ["Ark is a boat ."])


def test_without_other_markers_each_text_field_is_a_record(write):
    assert read(write("\\tx nim ri ja\n\\tx utz ri wa"))[1] == ["nim ri ja", "utz ri wa"]


@pytest.mark.parametrize("header", ["", "\\_sh v3.0  400  Text\n"])
def test_records_may_open_with_their_text(write, header):
    text = "\\tx nim ri ja\n\\en it is big\n\n\\tx utz ri wa\n\\en it is good\n"
    assert read(write(header + text))[1] == ["nim ri ja", "utz ri wa"]


def test_a_bar_in_scripture_may_be_a_danda(write):
    text = "\\v 1 \\wj वह घर गया|\\wj*\n\\v 2 \\w माँ|mother\\w* आ गई|\n"
    assert read(write(text))[1] == ["वह घर गया |", "माँ आ गई |"]


@pytest.mark.parametrize(
    "names",
    [
        {},
        {"\\tx": "\\t", "\\mb": "\\m", "\\ge": "\\g", "\\ft": "\\f", "\\nt": "\\p"},
        {"\\tx": "\\quc", "\\ref": "\\no", "\\ft": "\\eng"},
        {"\\tx": "\\tx@Ana", "\\mb": "\\mb@Ana"},
        {"\\tx": "\\trs", "\\mb": "\\seg"},
        {"\\mb": "\\lx"},
    ],
)
def test_a_wrapped_record_is_one_sentence_under_any_markers(write, names):
    text = RECORDS
    for usual, other in names.items():
        text = text.replace(usual, other)
    assert read(write(text)) == ("toolbox", ["Nim ri ja ri achi", "Utz .", "Kos ."])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\\_sh v3.0 400 MDF\n\n\\lx ja\n\\ps n\n\\ge house\n\\xv Nim ri ja.\n", "Toolbox lexicon"),
        ("\\no 1\n\\quc Nim ri ja.\n\\eng It is big.\n", r"Toolbox.*\\no, \\quc, \\eng.*rename it to \\tx"),
        ("\\c 1\n\\v 1 A fish\\f + \\ft An eel.\n\\v 2 It swam.\n", r"line 2: .*\\f is never closed"),
        ('<?xml version="1.0"?>\n<usx>Yes.</usx>', "is not plain text"),
        ("\\documentclass{book}\n\\maketitle\n\\newpage\nYes.", "is not plain text"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(write, text, message):
    with pytest.raises(UserError, match=message):
        read_corpus(write(text, "x.txt"))


def test_usfm_text_may_follow_a_chapter_number_at_once(write):
    path = write("\\id XXA\n\\c 1\nShe went home.\n\\p\n\\v 2 He stayed.\n", "book.usfm")
    assert list(read_corpus(path)) == [["She", "went", "home", "."], ["He", "stayed", "."]]
