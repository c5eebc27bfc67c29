"""Writing tagged text."""

import gzip
import io

import numpy as np
import pytest

from torchcog import TAGS, Corpus, TaggedText, UserError, read_corpus
from torchcog.tagging.io.formats import TEXT_FORMATS


def tagged(source):
    """Tags ADJ, ADP, ADV and so on, in turn."""
    corpus = source if isinstance(source, Corpus) else read_corpus(source)
    tags = np.arange(len(corpus.tokens)) % len(TAGS)
    return TaggedText(corpus, tags, np.full(len(tags), 0.5), tags)


def written(source, **options):
    tagged(source).write(file := io.StringIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize("name", ["multiword_and_empty_nodes", "odd_forms"])
def test_conllu_keeps_all_but_the_tags_of_its_words(cases, name):
    before = [line.split("\t") for line in (cases / f"{name}.conllu").read_text("utf-8").split("\n")]
    for row, tag in zip((row for row in before if row[0].isdigit()), TAGS[:4], strict=True):
        row[3] = tag
    assert written(cases / f"{name}.conllu") == "\n".join(map("\t".join, before))


def test_running_text_becomes_conllu_from_which_it_can_be_rebuilt(write):
    conllu = pytest.importorskip("conllu")
    sentences = conllu.parse(written(write("He said:  “No, # 1.” Cafe\u0301 (shut)!"), confidence=True))
    assert [x.metadata for x in sentences] == [
        {"sent_id": "1", "text": "He said: “No, # 1.”"},
        {"sent_id": "2", "text": "Caf\xe9 (shut)!"},
    ]
    assert [token["upos"] for x in sentences for token in x] == list(TAGS[:15])
    for sentence in sentences:
        text = "".join(token["form"] + " " * ("SpaceAfter" not in token["misc"]) for token in sentence)
        assert text.strip() == sentence.metadata["text"]
        assert {token["misc"]["Confidence"] for token in sentence} == {"0.500"}


def test_a_confidence_is_renewed_beside_other_notes(write):
    path = write("1\ta" + "\t_" * 7 + "\tConfidence=0.1|Gloss=x\n\n")
    assert written(path, confidence=True) == "1\ta\t_\tADJ" + "\t_" * 5 + "\tGloss=x|Confidence=0.500\n\n"


@pytest.mark.parametrize(
    ("source", "name", "result"),
    [
        ("a b/c .\nd\n", "out.txt", "a/ADJ b/c/ADP ./ADV\nd/AUX\n"),
        ("a b .\nd\n", "out.tsv", "a\tADJ\nb\tADP\n.\tADV\n\nd\tAUX\n\n"),
        (
            "-DOCSTART- O\n\nAli B-PER\n# O\n\n\nb O",
            "out.txt",
            "-DOCSTART- O\n\nAli B-PER ADJ\n# O ADP\n\n\nb O ADV\n",
        ),
        ("a b\tx\tO\nc\t\tO\n", "out.bio", "a b\tx\tO\tADJ\nc\t\tO\tADP\n"),
        ("1\t40 000" + "\t_" * 8, "out.txt", "40_000/ADJ\n"),
    ],
)
def test_the_suffix_chooses_the_format(write, tmp_path, source, name, result):
    tagged(write(source)).write(tmp_path / name)
    tagged(write(source)).write(tmp_path / f"{name}.gz")
    assert (
        (tmp_path / name).read_bytes()
        == gzip.decompress((tmp_path / f"{name}.gz").read_bytes())
        == result.encode()
    )


@pytest.mark.parametrize("output", ["conllu", "slashed", "columns"])
def test_a_mixed_folder_is_read_back_as_it_was_tagged(tmp_path, write, output):
    (tmp_path / "in").mkdir()
    write("1\ta" + "\t_" * 8, "in/a.conllu")
    write("b\nc\n\nd", "in/b.txt")
    write("Eh, so. Go!", "in/c.txt")
    result = tagged(tmp_path / "in")
    result.write(tmp_path / "out", output)
    again = read_corpus(tmp_path / "out")
    assert (list(again), again.gold().tolist()) == (list(result.corpus), result.tags.tolist())


def test_lists_of_words_come_out_as_pairs_and_as_text():
    corpus = Corpus.from_sentences([["a", "b"], ["c"]])
    assert list(tagged(corpus)) == [[("a", "ADJ"), ("b", "ADP")], tagged(corpus)[-1]]
    assert written(corpus, output="slashed") == "a/ADJ b/ADP\nc/ADV\n"


def test_nothing_is_written_over_the_input_or_from_a_changed_one(write, tmp_path):
    result = tagged(path := write("a b .", "in.txt"))
    with pytest.raises(UserError, match="is the input"):
        result.write(path)
    path.write_text("a new b .")
    with pytest.raises(UserError, match="has changed"):
        result.write(tmp_path / "out.conllu")
    assert list(tmp_path.iterdir()) == [path]


def texts_in(conllu):
    return [line.removeprefix("# text = ") for line in conllu.split("\n") if line.startswith("# text")]


def column_of(conllu, column):
    return [line.split("\t")[column] for line in conllu.split("\n") if "\t" in line]


@pytest.mark.parametrize(
    ("text", "forms", "notes"),
    [
        ("ልጁ፡ወደ፡ ቤት፡፡", "ልጁ ወደ ቤት ፡፡", ["SpacesAfter=፡", "SpacesAfter=፡\\s", "SpaceAfter=No", "_"]),
        ("ภาษา\u200bไทย ง่าย", "ภาษา ไทย ง่าย", ["SpacesAfter=\u200b", "_", "_"]),
        ("Ab\u200bcd, e", "Ab cd , e", ["SpacesAfter=\u200b", "SpaceAfter=No", "_", "_"]),
        ("Wa\xadter.", "Wa\xadter .", ["SpaceAfter=No", "_"]),
    ],
)
def test_no_character_is_lost_from_the_text(write, text, forms, notes):
    conllu = written(write(text))
    assert (texts_in(conllu), column_of(conllu, 1), column_of(conllu, 9)) == ([text], forms.split(), notes)


@pytest.mark.parametrize(
    "source",
    [
        "Cafe\u0301\u00a0\u2003 ouvert.",
        "Cafe\u0301 ouvert .",
        "Cafe\u0301/NOUN ouvert/ADJ ./PUNCT",
        "Cafe\u0301\u00a0\tO\nouvert\tO\n.\tO\n",
        "\\v 1 Cafe\u0301 ouvert.",
        "\\ref 1\n\\tx Cafe\u0301 ouvert.",
        "# text = Cafe\u0301 ouvert.\n"
        + "".join(f"{x}" + "\t_" * 8 + "\n" for x in ["1\tCafe\u0301", "2\touvert", "3\t."]),
    ],
)
def test_conllu_is_in_nfc_from_every_format(write, source):
    conllu = written(write(source))
    assert column_of(conllu, 1) == ["Caf\xe9", "ouvert", "."]
    assert texts_in(conllu) in (["Caf\xe9 ouvert."], ["Caf\xe9 ouvert ."])
    assert written(write(source), output="slashed").startswith("Cafe\u0301/")


def test_forms_have_no_odd_white_space():
    conllu = written(Corpus.from_sentences([[" a", "40 \u00a0000", "up\u2028hill", " "]]))
    assert column_of(conllu, 1) == ["a", "40 000", "up hill", "_"]
    assert texts_in(conllu) == ["a 40 000 up hill _"]


def test_the_choices_of_format_and_output_are_the_rows_of_one_table(write):
    with pytest.raises(UserError, match=f"choose one of auto, {', '.join(TEXT_FORMATS)}$"):
        read_corpus(write("a"), format="pdf")
    with pytest.raises(UserError, match=r"choose one of auto, conllu, slashed, columns$"):
        written(write("a"), output="usfm")


@pytest.mark.parametrize("name", [name for name, format in TEXT_FORMATS.items() if format.write])
def test_each_suffix_in_the_table_is_written_in_its_format_and_read_back(tmp_path, name):
    result = tagged(Corpus.from_sentences([["a", "b"], ["c"]]))
    for suffix in TEXT_FORMATS[name].suffixes:
        result.write(tmp_path / f"out{suffix}")
        again = read_corpus(tmp_path / f"out{suffix}", format=name)
        assert (list(again), again.gold().tolist()) == (list(result.corpus), result.tags.tolist())
