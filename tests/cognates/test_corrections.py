"""A word that was moved by hand is neither published nor renewed as torchcog's."""

import csv

import pycldf
import pytest

from torchcog import cluster, export, read_cognates

ROWS = "A|x|mata", "B|x|mada", "C|x|kilu", "D|x|kilo", "A|y|ŋo", "B|y|ŋu"


def edit(path, column, changes):
    """Give some rows, by their index, a new cell; with `changes=None`, delete the column."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for index, cell in (changes or {}).items():
        rows[index][column] = cell
    titles = [title for title in rows[0] if changes is not None or title != column]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, titles, delimiter="\t", extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def result(table, tmp_path):
    sets = cluster(table("DOCULECT|CONCEPT|IPA", *ROWS))
    assert sets.ids.tolist() == [1, 1, 2, 2, 3, 3]
    sets.write(tmp_path / "result.tsv")
    return tmp_path / "result.tsv"


@pytest.fixture
def published(tmp_path):
    """For each judgement, its method, and whether it has a confidence."""

    def published(sets):
        export(sets, tmp_path / "cldf")
        [dataset] = pycldf.iter_datasets(tmp_path / "cldf")
        assert dataset.validate()
        return [(row["Cognate_Detection_Method"], bool(row["Confidence"])) for row in dataset["CognateTable"]]

    return published


OURS = ("torchcog", True)
MANUAL = ("manual", False)


@pytest.mark.parametrize(
    ("changes", "by_hand"),
    [
        ({}, []),
        ({2: "1"}, [2]),  # its alignment still fits
        ({1: "9"}, [1]),
        ({2: "1", 3: "1"}, [2, 3]),
        ({1: "2", 2: "1"}, [1, 2]),
        ({1: "-1"}, [1]),
        ({2: "70", 3: "70"}, []),
    ],
)
def test_a_moved_word_is_published_as_manual(result, published, tmp_path, changes, by_hand):
    edit(result, "COGID", changes)
    expected = [MANUAL if word in by_hand else OURS for word in range(len(ROWS))]
    sets = read_cognates(result)
    assert published(sets) == expected
    assert read_cognates(tmp_path / "cldf").ids.tolist() == sets.ids.tolist()

    export(read_cognates(tmp_path / "cldf"), tmp_path / "back.tsv")
    export(sets, tmp_path / "edictor.tsv")
    for name in ("back.tsv", "edictor.tsv"):
        assert [row for row in published(read_cognates(tmp_path / name)) if row[0] != "expert"] == expected


def test_a_word_that_was_corrected_to_a_negative_id_is_published_as_a_loan(result, tmp_path):
    edit(result, "COGID", {1: "-1"})
    export(read_cognates(result), tmp_path / "cldf")
    assert read_cognates(tmp_path / "cldf").wordlist.loans.nonzero()[0].tolist() == [1]


def test_a_result_is_known_without_its_alignments(result, published):
    edit(result, "COGID", {2: "1"})
    edit(result, "ALIGNMENT", None)
    assert published(read_cognates(result)) == [OURS, OURS, MANUAL, OURS, OURS, OURS]


def test_a_retyped_word_loses_its_confidence(result, published):
    edit(result, "IPA", {1: "zigzig"})
    assert published(read_cognates(result)) == [OURS, MANUAL, OURS, OURS, OURS, OURS]


def test_corrections_in_a_dataset_can_be_kept(result, tmp_path, caplog):
    edit(result, "COGID", {2: "1"})
    export(read_cognates(result), tmp_path / "cldf")
    assert cluster(tmp_path / "cldf", keep=True).ids.tolist() == [1, 1, 1, 2, 3, 3]
    cluster(tmp_path / "cldf")
    assert "1 word(s) were moved by hand" in caplog.text


def test_a_correction_in_the_column_that_was_kept_is_noticed(result, tmp_path, caplog):
    cluster(result, keep=True).write(again := tmp_path / "again.tsv")
    read_cognates(again)
    assert "differs" not in caplog.text
    edit(again, "COGID", {2: "1"})
    read_cognates(again)
    assert "COGID differs from the sets that were kept in AUTOCOGID" in caplog.text


def test_a_word_may_be_moved_to_a_set_of_another_concept(result, tmp_path):
    edit(result, "COGID", {5: "1"})
    export(read_cognates(result), tmp_path / "cldf")
    for path in (result, tmp_path / "cldf"):
        assert read_cognates(path).ids.tolist() == [1, 1, 2, 2, 3, 1]


def test_a_kept_correction_is_still_manual(result, published, tmp_path):
    edit(result, "COGID", {2: "1", 4: "", 5: ""})
    cluster(result, keep=True).write(tmp_path / "again.tsv")
    assert published(read_cognates(tmp_path / "again.tsv")) == [MANUAL] * 4 + [OURS] * 2


def test_without_the_record_no_confidence_is_published(result, published, caplog):
    edit(result, "PROPOSED_SET", None)
    assert published(read_cognates(result)) == [("torchcog", False)] * 6
    assert "no PROPOSED_SET tells which words of COGID were moved" in caplog.text


@pytest.mark.parametrize(("experts", "ours"), [("COGID", "AUTOCOGID"), ("COGNACY", "COGID")])
def test_keep_takes_a_result_only_if_it_was_corrected(table, tmp_path, caplog, experts, ours):
    path = tmp_path / "result.tsv"
    rows = (f"{row}|{id_}" for row, id_ in zip(ROWS, (11, 12, 13, 13, 14, 14), strict=True))
    cluster(table(f"DOCULECT|CONCEPT|IPA|{experts}", *rows)).write(path)
    assert cluster(path, keep=True).ids.tolist() == [11, 12, 13, 13, 14, 14]
    edit(path, ours, {2: "1"})
    assert cluster(path, keep=True).ids.tolist() == [1, 1, 1, 2, 3, 3]
    cluster(path)
    assert "1 word(s) were moved by hand; keep=true" in caplog.text


def test_a_dataset_keeps_its_partial_cognates_when_it_is_exported_again(cases, tmp_path):
    cluster(cases / "boundary_at_edge.tsv").write(f"{tmp_path}/first/")
    export(read_cognates(tmp_path / "first"), tmp_path / "second")
    first, second = ((tmp_path / name / "cognates.csv").read_text("utf-8") for name in ("first", "second"))
    assert first == second and "torchcog partial" in second
