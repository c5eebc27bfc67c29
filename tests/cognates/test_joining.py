"""Several word lists read as one."""

import logging

import pycldf
import pytest

from torchcog import UserError, cluster, export, read_cognates, read_wordlist
from torchcog.cognates.data.sounds.asjp import ALPHABET

CODED = [
    "ID|DOCULECT|CONCEPT|IPA|COGID|NOTE",
    "1|Aka|eye|maŋa|5|old",
    "2|Beo|eye|maŋi|5|",
    "3|Aka|dog|ʔasu|6|",
]


def rows(*lines):
    return [line.split("|") for line in lines]


def content(wordlist):
    cells = [(title, list(cells)) for title, cells in wordlist.table.items()]
    return cells, list(wordlist.segments), wordlist.cognates.tolist(), wordlist.loans.tolist()


def joined_concepts(*lists):
    """Each list is given as its concepts, each a gloss and a Concepticon id."""
    header = "DOCULECT|IPA|CONCEPT|CONCEPTICON_ID"
    sources = [rows(header, *(f"L{n}|ŋa|{concept}" for concept in items)) for n, items in enumerate(lists)]
    return list(read_wordlist(sources).concepts)


def test_a_new_language_is_added_to_coded_data(write, tmp_path, caplog):
    coded = write("\n".join(CODED).replace("|", "\t"), "coded.tsv")
    new = write(
        "Id;Language;Gloss;Form;note;Speaker\n1;Cia;Eye;maŋo, %kiri;new;JM\n9;Cia;sun;ŋalo;;JM", "new.csv"
    )
    with caplog.at_level(logging.INFO, "torchcog"):
        words = read_wordlist([coded, new])
    assert "new.csv: 1 of its 2 concepts match the lists before it; new are sun" in caplog.text
    columns = {title: list(cells) for title, cells in words.table.items()}
    assert columns["ID"] == ["1", "2", "3", "11", "10", "9"]
    assert columns["Id_IN_SOURCE"] == ["", "", "", "1", "10", "9"]
    assert columns["NOTE"] == ["old", "", "", "new", "new", ""]
    assert columns["Speaker"] == ["", "", "", "JM", "JM", "JM"]
    assert columns["Form_IN_SOURCE"][3] == "maŋo, %kiri"
    assert words.loans.tolist() == [False, False, False, False, True, False]

    sets = cluster(words, "ldn", keep=True)
    assert sets.ids.tolist() == [5, 5, 6, 5, 7, 8]
    assert cluster([coded, new], "ldn", keep=True).ids.tolist() == sets.ids.tolist()
    for name in ("out.tsv", "out.csv", "out.xlsx"):
        sets.write(tmp_path / name)
        again = read_cognates(tmp_path / name)
        cells, *others = content(again.wordlist)
        assert (cells[: len(columns)], *others) == content(words)
        assert again.labels == sets.labels
    sets.write(f"{tmp_path}/cldf/")
    assert pycldf.Dataset.from_metadata(tmp_path / "cldf" / "cldf-metadata.json").validate()
    assert read_cognates(tmp_path / "cldf").labels == sets.labels
    for path in (coded, new):
        with pytest.raises(UserError, match="is the input"):
            export(sets, path, "typed", overwrite=True)


def test_a_list_that_is_split_and_joined_clusters_alike():
    frame = read_wordlist("sample").to_frame().sort_values("DOCULECT")
    assert cluster([frame[:200], frame[200:]]).ids.tolist() == cluster(frame).ids.tolist()


@pytest.mark.parametrize(
    ("lists", "expected"),
    [
        ([["Auge|1248"], ["eye|1248.0"], ["EYE|"]], ["Auge", "Auge", "Auge"]),
        ([["eye|", "bark|1204"], ["eye|1248", "bark|1206"]], ["eye", "bark", "eye", "bark (2)"]),
        ([["we in|1212", "we ex|1212"], ["we ex|1212", "we|1212"]], ["we in", "we ex", "we ex", "we"]),
        ([["arm|1673"], ["arm|", "hand|1673"]], ["arm", "arm (2)", "arm"]),
        ([["May|", "may|"], ["may|"]], ["May", "may (2)", "may (2)"]),
        ([["stone|", "dog.|"], ["Stone.|", "dog|"]], ["stone", "dog.", "stone", "dog."]),
        ([["no|", "no.|"], ["no.|"]], ["no", "no. (2)", "no. (2)"]),
        ([["a|0", "b|"], ["c|0", "b|", "|"]], ["a", "b", "c", "b", ""]),
    ],
)
def test_concepts_match_by_concepticon_id_and_else_by_gloss(lists, expected):
    assert joined_concepts(*lists) == expected


def test_sets_of_different_lists_never_merge():
    other = rows(
        "DOCULECT|CONCEPT|IPA|COGNACY",
        "Cia|eye|maŋa|5",
        "Cia|dog|ʔasu|A",
        "Dua|dog|ʔasu|A?, 5",
        "Dua|eye|ŋu|-5",
    )
    sets = read_cognates([rows(*CODED), other])
    assert sets.labels == ["5", "5", "6", "11", "12", "12?, 11", "13"]
    assert list(sets.wordlist.table.cells("COGNACY_IN_SOURCE")[3:]) == ["5", "A", "A?, 5", "-5"]


def test_ids_that_restart_in_each_concept_stay_apart():
    local = rows("DOCULECT|CONCEPT|IPA|COGID", *(f"{x}|{y}|ŋa|1" for y in ("eye", "dog") for x in "CD"))
    assert read_cognates([rows(*CODED), local]).ids.tolist() == [1, 1, 2, 3, 3, 4, 4]


def test_a_named_column_of_sets_is_kept_apart_too():
    lists = [rows("DOCULECT|CONCEPT|IPA|MINE", f"{name}|eye|ŋa|1") for name in "AB"]
    assert read_cognates(lists, "MINE").ids.tolist() == [1, 2]
    with pytest.raises(UserError, match="may clash between the lists"):
        read_cognates(read_wordlist(lists), "MINE")


def test_the_bibliographies_of_all_lists_are_written(write, tmp_path):
    for name in "AB":
        words = rows("DOCULECT|CONCEPT|IPA|COGID|SOURCE", f"{name}|eye|ŋa|1|key{name}")
        bibliography = write(f"@book{{key{name}, title={{Words of {name}}}}}", f"{name}.bib")
        export(read_cognates(words), tmp_path / name, sources=bibliography)
    export(read_cognates([tmp_path / "A", tmp_path / "B"]), tmp_path / "joined")
    dataset = pycldf.Dataset.from_metadata(tmp_path / "joined" / "cldf-metadata.json")
    titles = [dataset.sources[form["Source"][0]]["title"] for form in dataset["FormTable"]]
    assert titles == ["Words of A", "Words of B"]


@pytest.mark.parametrize("exponents", [["1E+00", "1.2E+01", "1E+05"], ["1", "12", "1e+05"]])
def test_ids_that_were_typed_as_exponents_are_numbers(exponents):
    def words(ids):
        cells = zip(["Cia|eye|ŋa", "Dua|eye|ŋo, ki", "Dua|dog|ŋu, ka"], ids, strict=True)
        return rows("DOCULECT|CONCEPT|IPA|COGID", *map("|".join, cells))

    assert read_cognates(words(exponents)).codes.labels == ["1", "12", "100000"]
    assert read_cognates([rows(*CODED), words(exponents)]).labels[3:] == ["1", "12", "12", "100000", "100000"]


def test_partial_cognates_and_alignments_are_carried_over():
    header = "DOCULECT|CONCEPT|TOKENS|COGIDS"
    first = rows(header, "A|x|ŋ a + t a|1 2", "B|x|ŋ a + k i|1 0")
    words = read_wordlist([first, rows(header, "C|x|p u + ŋ a|0 1")])
    assert list(words.column("cognates")) == ["1 2", "1 0", "0 3"]
    aligned = rows("DOCULECT|CONCEPT|TOKENS|COGID|ALIGNMENT", "D|x|ŋ a|1|ŋ a -", "E|x|ŋ a|1|ŋ - a")
    sets = read_cognates([aligned, first])
    assert (sets.ids.tolist(), sets.alignments[:2]) == ([1, 1, 2, 0], ["ŋ a -", "ŋ - a"])


def test_a_corrected_result_is_kept_rather_than_the_lists_own_sets(tmp_path):
    cluster(rows(*CODED), "ldn").write(tmp_path / "result.tsv")
    new = rows("DOCULECT|CONCEPT|IPA", "Cia|eye|maŋa")
    frame = read_wordlist(tmp_path / "result.tsv").to_frame()
    assert cluster([frame, new], "ldn", keep=True).ids.tolist() == [5, 5, 6, 5]
    frame.loc[1, "AUTOCOGID"] = "2"
    assert cluster([frame, new], "ldn", keep=True).ids.tolist() == [1, 2, 2, 1]


def test_asjp_beside_ipa_becomes_ipa():
    asjp = rows("DOCULECT|CONCEPT|ASJP", "Cia|eye|th~a*Ny3", f"Cia|dog|{ALPHABET}")
    words = read_wordlist([rows(*CODED), asjp])
    assert (words.transcription, words.segments[3]) == ("ipa", ("tʰ", "a\u0303", "ŋ", "j", "ə"))
    assert words.forms.sounds[words.form_ids[4]].tolist() == list(range(len(ALPHABET)))
    assert words.table.cells("ASJP_IN_SOURCE")[3] == "th~a*Ny3"
    assert content(read_wordlist(words.to_frame())) == content(words)


def test_asjp_lists_keep_their_code_and_their_families(cases):
    native = read_wordlist(cases / "asjp_native.txt")
    new = rows("DOCULECT|CONCEPT|ASJP|FAMILY", f"New|{native.concepts[0]}|Nw~E|Mine")
    words = read_wordlist([cases / "asjp_native.txt", new])
    assert (words.transcription, words.segments[:-1]) == ("asjp", native.segments)
    for classification, families in native.families.items():
        assert words.family_names(classification) == [*families, "Mine"]


def test_titles_and_a_layout_apply_to_the_lists_that_they_fit(tmp_path):
    export(read_cognates(rows(*CODED)), tmp_path / "cldf")
    wide = rows("Sinn|Cia|Dua|Bemerkung", "eye|maŋo|tulo|gut", "dog|ʔaso|ʔahu|alt")
    options = {"concept": "Sinn", "ignore": ["Bemerkung"], "layout": "languages_as_columns"}
    for coded in (rows(*CODED), tmp_path / "cldf"):
        words = read_wordlist([coded, wide], **options)
        assert (words.doculect_names, words.concept_names) == (["Aka", "Beo", "Cia", "Dua"], ["eye", "dog"])


def test_an_ignored_column_stays_ignored():
    new = rows("DOCULECT|CONCEPT|IPA|BORROWED", "Cia|eye|maŋo|yes")
    assert not read_wordlist([rows(*CODED), new], ignore="BORROWED").loans.any()


def test_a_doculect_in_two_lists_is_one_doculect(caplog):
    words = read_wordlist([rows(*CODED), rows("DOCULECT|CONCEPT|IPA", "aka|eye|ŋo", "aka|sun|ŋa")])
    assert words.doculect_names == ["Aka", "Beo"]
    assert "same doculect(s), with synonyms for 1 concept(s)" in caplog.text
    assert len(read_wordlist([rows(*CODED), rows("DOCULECT|CONCEPT|IPA", "Aka|sun|ŋa")])) == 4


@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        (rows(*CODED), {}, "rows 2: has the same words as rows 1"),
        (rows("DOCULECT|CONCEPT|IPA", "Cia|Auge|ŋa"), {}, r"none of its concepts \(Auge\)"),
        (rows("ŋa|ŋo"), {}, "rows 2: holds pairs"),
        (7, {}, "int 2: is no word list"),
        (rows("DOCULECT|CONCEPT|IPA", "Cia|eye|ŋa"), {"form": "Wort"}, "form=Wort is no column of any list"),
        (rows("DOCULECT|CONCEPT|IPA", "Cia|eye|ŋa"), {"ignore": "X"}, "ignore=X is no column of any list"),
    ],
)
def test_what_cannot_be_joined_is_refused(second, options, message):
    with pytest.raises(UserError, match=message):
        read_wordlist([rows(*CODED), second], **options)
