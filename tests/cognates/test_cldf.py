import csv
import json
import zipfile

import numpy as np
import pycldf
import pytest

from torchcog import UserError, cluster, export, read_cognates, read_wordlist

DATASETS = ["birchallchapacuran", "chaconarawakan", "leeainu", "leekoreanic", "liusinitic"]


def valid(folder):
    [dataset] = pycldf.iter_datasets(folder)
    assert dataset.validate()
    return dataset


def rows(folder, name):
    with (folder / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def column(folder, name, title):
    return [row[title] for row in rows(folder, name)]


@pytest.fixture
def dataset(tmp_path):
    """Columns under names of their own, a table of sets, a borrowing, and two languages of one name."""
    dataset = pycldf.Wordlist.in_dir(tmp_path / "in")
    for component in ("LanguageTable", "ParameterTable", "CognateTable", "BorrowingTable"):
        dataset.add_component(component)
    dataset.add_component("CognatesetTable", {"name": "Proto", "required": True})
    dataset.add_sources("@book{ms, title={Word list}}")
    forms = [("a1", "a", "maŋa"), ("b1", "b", "maŋa, o"), ("b2", "b", "maŋa")]
    dataset.write(
        FormTable=[
            {"ID": id_, "Language_ID": language, "Parameter_ID": "1", "Form": form, "Source": ["ms[3]"]}
            for id_, language, form in forms
        ],
        LanguageTable=[{"ID": "a", "Name": "Aka", "Glottocode": "akaa1234"}, {"ID": "b", "Name": "Aka"}],
        ParameterTable=[{"ID": "1", "Name": "eye"}],
        CognateTable=[{"ID": id_, "Form_ID": id_, "Cognateset_ID": "torchcog-1"} for id_ in ("a1", "b1")],
        CognatesetTable=[{"ID": "torchcog-1", "Proto": "*mata"}],
        BorrowingTable=[{"ID": "1", "Target_Form_ID": "b2"}],
    )
    dataset.rename_column("FormTable", "Form", "Wort")
    dataset.write_metadata()
    forms_file = tmp_path / "in/forms.csv"
    forms_file.write_bytes(forms_file.read_bytes().replace(b",Form,", b",Wort,"))
    return tmp_path / "in"


def test_columns_are_found_by_their_properties(dataset):
    wordlist = read_wordlist(dataset)
    assert wordlist.doculects == ["Aka (a)", "Aka (b)", "Aka (b)"]
    assert wordlist.spellings == ["maŋa", "maŋa, o", "maŋa"]
    assert wordlist.loans.tolist() == [False, False, True]
    assert wordlist.cognates.tolist() == [0, 0, -1]


def test_a_rerun_renews_our_judgements_and_keeps_the_experts(dataset, tmp_path):
    cluster(dataset).write(tmp_path / "first")
    cluster(tmp_path / "first", threshold=0).write(tmp_path / "second")
    for folder, ours in ((tmp_path / "first", "112"), (tmp_path / "second", "123")):
        valid(folder)
        assert column(folder, "cognates.csv", "Cognateset_ID") == ["torchcog-1"] * 2 + [
            f"torchcog1-{x}" for x in ours
        ]
        assert column(folder, "cognatesets.csv", "Proto") == ["*mata"] + [""] * len(set(ours))
        assert read_cognates(folder).labels == list(ours)


def test_zipped_tables_and_bad_cells_stop_nothing(dataset, tmp_path):
    for name in ("forms.csv", "cognates.csv"):
        with zipfile.ZipFile(dataset / f"{name}.zip", "w") as archive:
            archive.writestr(name, (dataset / name).read_text("utf-8").replace("b2,b,1,maŋa", "b2,b,1,"))
        (dataset / name).unlink()
    cluster(dataset).write(tmp_path / "out")
    assert read_cognates(tmp_path / "out").ids.tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"forms.csv"', '"../forms.csv"', "outside its folder"),
        ('"forms.csv"', '"gone.csv"', "gone.csv: no such file"),
        ("#FormTable", "#ValueTable", "not the metadata of a CLDF Wordlist"),
        ("{", "", "not the metadata of a CLDF Wordlist"),
    ],
)
def test_bad_metadata_gets_a_message(dataset, old, new, message):
    path = dataset / "Wordlist-metadata.json"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UserError, match=message):
        read_wordlist(path)


def test_no_dataset_is_overwritten_by_accident(dataset, tmp_path):
    sets = cluster(dataset)
    with pytest.raises(UserError, match="holds the input"):
        sets.write(dataset, overwrite=True)
    with pytest.raises(UserError, match="is the input"):
        sets.write(dataset / "forms.csv")
    sets.write(tmp_path / "out")
    (tmp_path / "out" / "forms.csv").write_text("corrected")
    with pytest.raises(UserError, match="overwrite=true"):
        sets.write(tmp_path / "out")
    sets.write(tmp_path / "out", overwrite=True)
    (tmp_path / "forms.csv").write_text("DOCULECT,CONCEPT,IPA\nA,x,la\n")
    with pytest.raises(UserError, match="is the input"):
        cluster(tmp_path / "forms.csv").write(tmp_path, overwrite=True)
    assert not list(tmp_path.glob("*.json"))


def test_a_table_becomes_a_dataset_with_every_row(table, write, tmp_path):
    wordlist = table(
        "ID|Language|Glottocode|Concept|Concepticon ID|IPA|Source|COGID|Name|ISO",
        "w.1|Ŋana|ngan1234|eye|1248|maŋa|ms[3]; Old notes (1950)|1|=x|none",
        "w.1|ŋana ||眼||maka, ko|ms|1||",
        "#3|Beo||eye||?||0||",
        "||||| la||||",
    )
    cluster(wordlist).write(f"{tmp_path}/out/", sources=write("@book{ms, title={Word list}}", "my.bib"))
    out = tmp_path / "out"
    assert {source.id: dict(source) for source in valid(out).sources} == {
        "ms": {"title": "Word list"},
        "Old_notes_1950": {"note": "Old notes (1950)"},
    }
    assert column(out, "forms.csv", "ID") == ["w.1", "2", "1", "#3", "3"]
    assert column(out, "forms.csv", "Form") == ["maŋa", "maka", "ko", "?", "la"]
    assert column(out, "forms.csv", "Source")[0] == "ms[3];Old_notes_1950"
    assert column(out, "forms.csv", "ISO")[0] == "none"
    assert column(out, "languages.csv", "Glottocode") == ["ngan1234", ""]
    assert column(out, "parameters.csv", "Concepticon_ID") == ["1248", ""]
    assert column(out, "cognates.csv", "Cognate_Detection_Method") == ["expert"] * 3 + ["torchcog"] * 3
    assert column(out, "cognates.csv", "Cognateset_ID")[:3] == ["eye-1", "Yan-1", "Yan-1"]
    back = read_cognates(out)
    assert (back.wordlist.concepts, back.ids.tolist()) == (["eye", "眼", "眼", "eye", ""], [1, 2, 3, 0, 0])


@pytest.mark.parametrize("make_sets", [read_cognates, cluster, lambda words: cluster(words, keep=True)])
@pytest.mark.parametrize(("title", "marks"), [("NOTE", ["0", "1", "0"]), ("LOAN", ["no", "1", "yes"])])
def test_a_negative_id_is_published_as_a_loan(table, tmp_path, make_sets, title, marks):
    wordlist = table(f"DOCULECT|CONCEPT|IPA|COGID|{title}", "A|x|ŋa|1|no", "B|x|ŋo|-1|no", "C|x|ŋu|2|yes")
    export(make_sets(wordlist), tmp_path / "out")
    valid(tmp_path / "out")
    assert column(tmp_path / "out", "forms.csv", "Loan") == marks
    assert read_wordlist(tmp_path / "out").loans.tolist() == [False, True, title == "LOAN"]


def test_labels_come_out_as_they_went_in(cases, tmp_path):
    export(read_cognates(cases / "text_cognate_ids.tsv"), tmp_path / "out")
    valid(tmp_path / "out")
    assert column(tmp_path / "out", "cognates.csv", "Cognateset_ID") == ["eye-A", "eye-A", "eye-B"]


@pytest.mark.parametrize("name", DATASETS)
def test_a_public_dataset_comes_out_whole(real_data, tmp_path, name):
    source = real_data / "cldf" / name
    sets = cluster(f"cldf/{name}")
    sets.write(out := tmp_path / "out")
    valid(out)
    for file in ("forms.csv", "languages.csv", "parameters.csv", "sources.bib"):
        assert (out / file).read_bytes() == (source / file).read_bytes()
    experts = rows(source, "cognates.csv")
    assert [
        {title: row[title] for title in experts[0]} for row in rows(out, "cognates.csv")[: len(experts)]
    ] == experts
    before, after = (json.loads((folder / "cldf-metadata.json").read_bytes()) for folder in (source, out))
    assert all(after.get(key) == value for key, value in before.items() if key not in ("tables", "@context"))

    back = read_cognates(out)
    assert back.wordlist.table.items()[: len(sets.wordlist.table.titles)] == sets.wordlist.table.items()
    assert (back.ids.tolist(), back.alignments) == (sets.ids.tolist(), sets.alignments)
    np.testing.assert_allclose(back.confidences, sets.confidences, atol=0.0051)


@pytest.mark.parametrize("name", DATASETS)
def test_a_public_dataset_survives_the_way_through_edictor(real_data, tmp_path, name):
    source = real_data / "cldf" / name
    sets = cluster(f"cldf/{name}")
    sets.write(tmp_path / "edit.tsv", "edictor")
    export(read_cognates(tmp_path / "edit.tsv"), tmp_path / "out", sources=source / "sources.bib")
    assert set(valid(tmp_path / "out").sources.keys()) == set(valid(source).sources.keys())
    back = read_cognates(tmp_path / "out")
    before, after = ({title: list(cells) for title, cells in x.wordlist.table.items()} for x in (sets, back))
    # The set 0 is none, so it has no row among the judgements. The column as it was stays with the forms.
    after["COGNATESET_ID"] = after.get("COGNATESET_ID_IN_SOURCE", after["COGNATESET_ID"])
    assert {title: after.get(title) for title in before} == before
    assert back.wordlist.codes.sets_by_word() == sets.wordlist.codes.sets_by_word()
    assert back.ids.tolist() == sets.ids.tolist()
