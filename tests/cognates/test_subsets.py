"""The settings `doculects` and `concepts`."""

import pycldf
import pytest

from torchcog import UserError, cluster, export, read_cognates, read_wordlist
from torchcog.cognates.io.datasets import read_data
from torchcog.cognates.io.options import Reading

SELECTION = {"doculects": ["german", " English", "Dutch"], "concepts": ["EYE", "dog"]}


def test_a_selection_is_like_a_file_of_those_rows():
    frame = read_wordlist("sample").to_frame()
    part = frame[
        frame["DOCULECT"].isin(["German", "English", "Dutch"]) & frame["CONCEPT"].isin(["eye", "dog"])
    ]
    expected = read_wordlist(part)
    for source in ("sample", frame, read_wordlist("sample"), [frame[:100], frame[100:]]):
        words = read_wordlist(source, **SELECTION)
        assert (words.doculects, words.segments) == (expected.doculects, expected.segments)
        assert words.cognates.tolist() == expected.cognates.tolist()
        assert cluster(words).ids.tolist() == cluster(expected).ids.tolist()
    assert read_wordlist("sample", **SELECTION).table == expected.table


def test_asjp_and_wide_sheets(cases, table):
    whole = read_wordlist(cases / "asjp_native.txt")
    words = read_wordlist(cases / "asjp_native.txt", doculects=whole.doculects[-1])
    assert words.doculect_names == whole.doculect_names[-1:]
    assert set(words.family_names("wals")) == {whole.family_names("wals")[-1]}
    assert table("CONCEPT|A|B", "eye|ŋa|ŋo", "dog|ŋu|ŋi", doculects="B", concepts="dog").spellings == ["ŋi"]


def test_the_whole_list_tells_whether_ids_restart(table):
    rows = (f"{name}|{concept}|ŋa|{id_}" for concept in "wxyz" for name, id_ in ("A7", "B8"))
    words = table("DOCULECT|CONCEPT|IPA|COGID", *rows, doculects="B", concepts=["x", "z"])
    assert words.cognates.tolist() == [0, 1]


def test_partial_cognates_and_uncoded_words(table):
    rows = "DOCULECT|CONCEPT|TOKENS|COGIDS", "A|x|ŋ + a|1 2", "B|x|ŋ + o|1 0", "C|x|ŋ + a|1 2", "D|x|ŋ|"
    assert table(*rows, doculects=["B", "C"]).cognates.tolist() == [-1, 0]
    assert table(*rows, doculects="D").codes is None


def test_every_output_holds_only_the_selection(tmp_path):
    cluster("sample", "ldn").write(f"{tmp_path}/whole/")
    sets = read_cognates(tmp_path / "whole", **SELECTION)
    for name in ("a.nex", "a.nwk", "a.phy", "a.tsv", "a.html", "a.graphml"):
        export(sets, tmp_path / name)
        text = (tmp_path / name).read_text("utf-8")
        assert "Dutch" in text and "French" not in text
    export(sets, tmp_path / "exported")
    cluster(sets.wordlist, "ldn").write(tmp_path / "clustered")
    for name in ("exported", "clustered"):
        assert pycldf.Dataset.from_metadata(tmp_path / name / "cldf-metadata.json").validate()
        again = read_cognates(tmp_path / name)
        assert again.ids.tolist() == sets.ids.tolist()
        assert again.wordlist.cognates.tolist() == sets.wordlist.cognates.tolist()
        assert again.wordlist.table.cells("FORM_ID") == sets.wordlist.table.cells("FORM_ID")
    with pytest.raises(UserError, match="holds the input"):
        export(sets, tmp_path / "whole", overwrite=True)


def test_a_selection_from_cldf_keeps_its_bibliography(table, write, tmp_path):
    words = table("DOCULECT|CONCEPT|IPA|COGID|SOURCE", "A|x|ŋa|1|key", "B|x|ŋo|1|key")
    export(read_cognates(words), tmp_path / "whole", sources=write("@book{key, title={Words}}", "my.bib"))
    export(read_cognates(tmp_path / "whole", doculects="A"), tmp_path / "part")
    assert "Words" in (tmp_path / "part" / "sources.bib").read_text()


def test_of_several_public_files_only_those_with_a_selected_word_are_left(real_data):
    doculect = read_wordlist("table2/mayan").doculects[0]
    assert list(read_data("table2", Reading(doculects=[doculect]))) == ["mayan"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"doculects": ["Aka", "Beoo"]}, "doculects: .* has no 'Beoo'; name one such as Beo$"),
        ({"concepts": "sun"}, "concepts: .* has no 'sun'; name one such as eye, dog"),
        ({"doculects": "Aka", "concepts": "dog"}, "none of these doculects has a word"),
    ],
)
def test_a_selection_that_finds_nothing_is_refused(table, options, message):
    with pytest.raises(UserError, match=message):
        table("DOCULECT|CONCEPT|IPA", "Aka|eye|ŋa", "Beo|dog|ŋo", **options)
