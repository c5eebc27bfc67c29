"""Experts' codes mean the same in matrices, distances, scores, CLDF and kept sets."""

import logging
import re

import numpy as np
import pycldf
import pytest

from torchcog import UserError, cluster, export, read_cognates, read_wordlist

HEADER = "DOCULECT|CONCEPT|IPA|COGID"


def sets_of(codes):
    by_word = codes.sets_by_word()
    return [[codes.labels[set_] for set_ in by_word.get(word, [])] for word in range(codes.n_words)]


@pytest.fixture
def matrix(tmp_path):
    def matrix(sets, flavour=None):
        export(sets, tmp_path / "m.nex", flavour)
        rows = re.search(r"MATRIX\n(.*?);", (tmp_path / "m.nex").read_text("utf-8"), re.DOTALL)[1]
        return [row.split()[1] for row in rows.strip().splitlines()]

    return matrix


@pytest.fixture
def judgements(tmp_path):
    def judgements(sets, *titles):
        export(sets, tmp_path / "cldf")
        [dataset] = pycldf.iter_datasets(tmp_path / "cldf")
        assert dataset.validate()
        return [tuple(row[title] for title in titles) for row in dataset["CognateTable"]]

    return judgements


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *(
            (cell, ["3"])
            for cell in (
                "3",
                " 3 ",
                "3.0",
                "3?",
                "3 ?",
                "?3",
                "(3)",
                "3(?)",
                "[3]",
                "03",
                "3,",
                "3, 3",
                "3,0",
            )
        ),
        *(
            (cell, ["3", "12"])
            for cell in (
                "3,12",
                "3,  12?",
                "3; 12",
                "3/12",
                "3 12",
                "3+12",
                "3 or 12",
                "3 (12?)",
                "(3, 12)",
                "3 & 12",
            )
        ),
        *((cell, []) for cell in ("", "0", "?", "-", "#N/A", "#REF!", "NA", "nan")),
        *((cell, [cell]) for cell in ("eye A", "lie, recline:A", "*ma(n)ta", "fat (n.)")),
        ("A/B", ["A", "B"]),
        ("eye-A, eye-B", ["eye-A", "eye-B"]),
        ("eye:E/Z", ["eye:E", "eye:Z"]),
    ],
)
def test_what_a_cell_of_ids_holds(table, cell, expected):
    wordlist = table(HEADER, f"A|x|ŋa|{cell}", "B|x|ŋa|eye-A", "C|x|ŋa|eye:E")
    assert sets_of(wordlist.codes)[0] == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,204", "1,204", "998"], ["1204"]),
        (["1\u00a0204", "7", "7"], ["1204"]),
        (["1,204", "204", "1"], ["1", "204"]),
    ],
)
def test_a_large_id_with_its_digits_grouped_is_one_id(table, cells, expected):
    assert sets_of(table(HEADER, *(f"A|x|ŋa|{cell}" for cell in cells)).codes)[0] == expected


def test_several_and_doubtful_codes(cases, matrix, judgements, tmp_path):
    sets = read_cognates(cases / "doubtful_and_multiple_codes.tsv")
    expected = ["100", "100", "110", "110", "110", "001"]
    assert matrix(sets) == expected
    assert sets.distances()[1][0].tolist() == [0, 0, 0, 0, 0, 1]
    assert judgements(sets, "Form_ID", "Cognateset_ID", "Doubt")[:4] == [
        ("1", "3", False),
        ("2", "3", True),
        ("3", "3", False),
        ("3", "12", False),
    ]
    back = read_cognates(tmp_path / "cldf")
    assert (matrix(back), back.labels[1]) == (expected, "3?")


@pytest.mark.parametrize("output", ["out.tsv", "out.xlsx", "out/"])
def test_all_of_a_words_sets_are_kept(cases, write, matrix, tmp_path, output):
    text = (cases / "doubtful_and_multiple_codes.tsv").read_text("utf-8") + "Gao\tstone\tŋatu\t\n"
    sets = cluster(write(text), keep=True)
    assert sets.ids.tolist() == [3, 3, 3, 3, 3, 5, 3]
    assert sets.score().f == 1
    assert np.isnan(sets.confidences).tolist() == [False, True, *[False] * 5]
    sets.write(f"{tmp_path}/{output}")
    assert (
        matrix(sets) == matrix(read_cognates(tmp_path / output)) == ["100", "100", *["110"] * 3, "001", "100"]
    )


def test_words_are_scored_as_cognate_if_they_share_any_set(table):
    sets = cluster(table(HEADER, "A|x|ŋata|1", "B|x|ŋata|1,2", "C|x|kilu|2"), "ldn")
    assert sets.ids.tolist() == [1, 1, 2]
    assert sets.score()[:2] == pytest.approx((1, (1 + 2 / 3 + 1 / 2) / 3))


@pytest.mark.parametrize("title", ["COGIDS", "Partial_Cognacy", "COGID", "MINE"])
def test_the_ids_of_morphemes(cases, write, matrix, judgements, title):
    path = write((cases / "partial_ids.tsv").read_text("utf-8").replace("COGIDS", title))
    sets = read_cognates(path, cognates=title)
    assert matrix(sets) == ["10", "11", "01"]
    assert sets.distances()[1].tolist() == [[0, 0, 1], [0, 0, 0], [1, 0, 0]]
    assert judgements(sets, "Cognateset_ID", "Segment_Slice", "Alignment") == [
        ("1", ["1:2"], ["e", "r"]),
        ("1", ["1:2"], ["e", "r"]),
        ("2", ["4:7"], ["k", "i", "h", "i"]),
        ("2", ["1:4"], ["k", "i", "s", "i"]),
    ]
    assert cluster(read_wordlist(path, cognates=title), keep=True).parts.labels == ["1", "1 2", "2"]


def test_a_set_may_span_concepts(cases, matrix, judgements):
    sets = read_cognates(cases / "across_concepts.tsv")
    assert judgements(sets, "Cognateset_ID") == [("7",), ("7",), ("8",), ("7",)]
    assert matrix(sets) == ["10", "10", "11"]
    assert matrix(sets, "beast") == ["010", "010", "011"]
    assert cluster(cases / "across_concepts.tsv", keep=True).ids.tolist() == [7, 7, 8, 7]


def test_a_spanning_set_is_unknown_only_where_all_its_concepts_are(table, matrix):
    rows = "A|hand|ŋa|5", "B|hand|ŋa|5", "C|arm|ŋa|5", "D|arm|ko|6", "E|sun|li|7"
    assert matrix(read_cognates(table(HEADER, *rows))) == ["1??", "1??", "10?", "01?", "??1"]


@pytest.mark.parametrize(
    ("ids_by_concept", "n_sets"),
    [
        (["1 2", "1 2"], 4),
        (["1 2", "1 3", "2"], 5),
        (["A B", "A"], 3),
        (["I II", "I II III"], 5),
        (["2 3", "2 3", "3 2"], 6),
        (["1", "1 2", "3 4"], 4),
        (["7 8", "7"], 2),
        ([f"1 {n} {n + 1}" for n in range(2, 40, 2)] + ["98", "99", "97"], 19 * 3 + 3),
    ],
)
def test_ids_that_restart_in_each_concept_stay_apart(table, ids_by_concept, n_sets):
    rows = [
        f"L{n}|c{c}|ŋa|{id_}" for c, ids in enumerate(ids_by_concept) for n, id_ in enumerate(ids.split())
    ]
    wordlist = table(HEADER, *rows)
    assert (
        len(set(read_cognates(wordlist).ids)) == len(set(cluster(wordlist, "ldn", keep=True).ids)) == n_sets
    )


def test_ids_that_restart_in_each_family_stay_apart(table):
    rows = "A|eye|ŋa|1|X", "B|eye|ko|2|X", "A|dog|ŋa|3|X", "C|dog|ŋa|1|Y", "C|sun|ŋa|2|Y", "C|day|ŋa|2|Y"
    assert read_cognates(table(HEADER + "|FAMILY", *rows)).ids.tolist() == [1, 2, 3, 4, 5, 5]


def test_the_user_is_told_how_the_ids_were_read(cases, table, caplog):
    caplog.set_level(logging.INFO, "torchcog")
    read_cognates(cases / "across_concepts.tsv")
    assert "in COGID, 1 set(s) span concepts: 7 (dog, hound)" in caplog.text
    cluster(table(HEADER, "A|x|ŋa|1", "B|x|ŋa|2024-01-02", "A|y|ŋa|1", "B|y|ŋa|2"), keep=True)
    assert "the ids in COGID count within each concept" in caplog.text
    assert "each of '2024-01-02' is read as a set of that name" in caplog.text


def test_a_word_with_an_uncoded_morpheme_is_not_kept_as_a_whole(table):
    rows = "A|x|ta-kulumi|2 0", "B|x|ta-ŋesoŋo|2 0", "C|x|ta|2"
    wordlist = table("DOCULECT|CONCEPT|IPA|COGIDS", *rows)
    assert wordlist.cognates.tolist() == [-1, -1, 0]
    assert cluster(wordlist, "ldn", keep=True).ids.tolist() == [3, 4, 2]


@pytest.mark.parametrize("titles", ["COGID|dog|COGID", "|dog|", "eye cog|dog|dog_Kognaten"])
def test_columns_of_ids_in_a_wide_sheet_code_their_neighbours(table, titles):
    wordlist = table(f"Language|eye|{titles}", "A|ŋata|1|asu|I", "B|ŋato|1 (?)|kuri|II")
    assert (wordlist.concept_names, sets_of(wordlist.codes)) == (
        ["eye", "dog"],
        [["1"], ["I"], ["1"], ["II"]],
    )


def test_each_form_of_a_cell_has_its_own_id(table, tmp_path):
    wordlist = table(HEADER, "A|x|ŋasu, kuri|1, 2", "B|x|ŋasu, ŋaso|1", "C|x|kuri|2")
    cluster(wordlist).write(tmp_path / "out.tsv")
    for codes in (wordlist.codes, read_wordlist(tmp_path / "out.tsv").codes):
        assert sets_of(codes) == [["1"], ["2"], ["1"], ["1"], ["2"]]


def test_labels_with_spaces_survive_cldf(table, judgements, matrix, tmp_path):
    sets = read_cognates(table(HEADER, "A|x|ŋa|big toe", "B|x|ŋo|big thumb", "C|x|ŋa|big toe"))
    assert judgements(sets, "Cognateset_ID") == [("big_toe",), ("big_thumb",), ("big_toe",)]
    assert matrix(read_cognates(tmp_path / "cldf")) == matrix(sets) == ["10", "01", "10"]


def test_rows_of_ids_in_a_wide_sheet_are_its_sets(cases, table):
    wordlist = read_wordlist(cases / "interleaved_codes.tsv")
    assert (len(wordlist), wordlist.concept_names) == (13, ["hand", "water", "stone", "dog"])
    assert wordlist.cognates.tolist() == [0, 0, 1, 2, 2, 2, 3, 4, 4, 5, 6, 6, 6]
    by_rows = table("Language|hand|eye", "Aka|ŋa|mata", "sets|A|A", "Beo|ko|mada", "|B|A?")
    assert sets_of(by_rows.codes) == [["A"], ["A"], ["B"], ["A"]]
    with pytest.raises(UserError, match="row 2: 2 forms have the ids '1,2,3'"):
        table("Concept|Aka|Beo", "hand|ŋa, ko|li", "|1,2,3|1", "eye|mata|mada")


def test_a_corrected_column_beats_the_older_one(cases, caplog):
    caplog.set_level(logging.INFO, "torchcog")
    assert cluster(cases / "corrected.tsv", keep=True).ids.tolist() == [1, 1, 2]
    assert "keeping the sets in column COGID;" in caplog.text
    named = read_wordlist(cases / "corrected.tsv", cognates="COGNATESET_ID")
    assert cluster(named, keep=True).ids.tolist() == [1, 2, 3]


@pytest.mark.parametrize(("name", "n_characters"), [("liusinitic", 831), ("chaconarawakan", 276)])
def test_a_public_dataset_has_a_character_for_each_of_its_sets(real_data, matrix, name, n_characters):
    assert len(matrix(read_cognates(f"cldf/{name}"))[0]) == n_characters
