"""Workbooks, sheets with a word in each cell, named columns and orthography profiles."""

import datetime
import gzip
import zipfile

import openpyxl
import pytest

from torchcog import UserError, cluster, read_wordlist
from torchcog.core import text

DOWN = "Language|hand|eye\nAka|liŋa|mata\nBeo|riŋa|maka"
ACROSS = "Concept|Aka|Beo\nhand|liŋa|riŋa\neye|mata|maka"
WORDS = {("Aka", "hand", "liŋa"), ("Aka", "eye", "mata"), ("Beo", "hand", "riŋa"), ("Beo", "eye", "maka")}


def words_of(wordlist):
    return set(zip(wordlist.doculects, wordlist.concepts, map("".join, wordlist.segments), strict=True))


def cells_of(sheet):
    return [line.split("|") for line in sheet.split("\n")]


@pytest.fixture
def workbook(tmp_path):
    def workbook(*, merged=(), hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in cells_of(rows) if isinstance(rows, str) else rows:
                sheet.append(row)
            for cells in merged:
                sheet.merge_cells(cells)
        book.save(tmp_path / "words.xlsx")
        return tmp_path / "words.xlsx"

    return workbook


@pytest.mark.parametrize(
    "sheet",
    [
        DOWN,
        ACROSS,
        DOWN.replace("Language", ""),
        ACROSS.replace("Concept", ""),
        ACROSS.replace("Concept", "English"),
        "My word list\n\n" + ACROSS.replace("|", "| ") + "\n||",
        "No.|Gloss|Spanish gloss|Aka|Notes|Beo|Notes\n1|hand|mano|liŋa|old|riŋa|\n2|eye|ojo|mata||maka|new",
        "Language|Glottocode|Lat|hand|eye|Source\nAka|akaa1234|1.5|liŋa|mata|Ms\nBeo||-2|riŋa|maka|Ms",
        "|Concept|Aka|Beo|\n|hand|liŋa|riŋa|\n|eye|mata|maka|",
    ],
)
@pytest.mark.parametrize("kind", ["\t", ",", ";", "xlsx"])
def test_a_wide_sheet_reads_either_way_round(write, workbook, sheet, kind):
    path = workbook(Words=sheet) if kind == "xlsx" else write(sheet.replace("|", kind))
    wordlist = read_wordlist(path)
    assert words_of(wordlist) == WORDS
    assert wordlist.table.titles[:6] == ["ID", "DOCULECT", "CONCEPT", "FORM", "TOKENS", "LOAN"]


def test_a_wide_sheet_loses_nothing_that_was_typed(table, caplog):
    wordlist = table("Gloss|Aka|Beo|Note", "dog|asu, kuŋi (old)|%aso|rare", "sun|?||none yet", "|la|-|")
    assert wordlist.table.items()[1:] == [
        ("DOCULECT", ["Aka", "Aka", "Beo", "Aka", "Aka"]),
        ("CONCEPT", ["dog", "dog", "dog", "sun", ""]),
        ("FORM", ["asu", "kuŋi", "%aso", "", "la"]),
        ("TOKENS", ["a s u", "k u ŋ i", "a s o", "", "l a"]),
        ("LOAN", ["0", "0", "1", "0", "0"]),
        ("VALUE", ["asu, kuŋi (old)", "asu, kuŋi (old)", "%aso", "?", "la"]),
        ("Note", ["rare", "rare", "rare", "none yet", ""]),
    ]
    assert "2 row(s): 3 (ID 4), 4 (ID 5)" in caplog.text


def test_a_row_for_each_cognate_set_gives_expert_codes(table):
    wordlist = table("Meaning|Set|Aka|Beo|Cia", "eye|A|maŋa|maka|-", "eye|B|-|-|ko")
    assert wordlist.cognates.tolist() == [0, 0, 1]


def test_a_concept_may_have_the_name_of_a_column(table):
    concepts = ["hand", "family", "word", *(f"thing {letter}" for letter in "abcdefghijklmnopqrst")]
    wordlist = table("|".join(["Doculect", *concepts]), "Aka" + "|ŋa" * 23, "Beo" + "|ŋo" * 23)
    assert wordlist.concepts[:23] == concepts


def test_an_unknown_corner_needs_the_layout(table):
    rows = "|Aka|Beo", "mano|liŋa|riŋa", "ojo|mata|maka"
    with pytest.raises(UserError, match="layout=languages_as_rows"):
        table(*rows)
    assert table(*rows, layout="languages_as_columns").concepts == ["mano", "mano", "ojo", "ojo"]


def test_columns_can_be_named_or_ignored(table):
    rows = "Language|Bedeutung|Wort|TOKENS", "Aka|Hand|liŋa|x", "Aka|Auge|mata|x"
    assert words_of(table(*rows, concept="bedeutung", form="Wort")) == {
        ("Aka", "Hand", "liŋa"),
        ("Aka", "Auge", "mata"),
    }
    assert set(table(*ACROSS.split("\n"), ignore=["Beo"]).doculects) == {"Aka"}
    with pytest.raises(UserError, match=r"concept=Sinn is no column; choose among 'Language', 'Bedeutung'"):
        table(*rows, concept="Sinn")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["Language|Bedeutung|Wort", "Aka|Hand|liŋa", "Aka|Auge|mata"], "most rows repeat their 'Language'"),
        (["Concept|Aka||Beo", "hand|liŋa|A|riŋa"], "the column that holds 'A' has no title"),
        (["Concept|Class|Aka", *(f"{x}|noun|ŋ{x}" for x in "aeio")], "add ignore=Class"),
        (["hand|eye|two", "liŋa|mata|dua"], "no column titled DOCULECT"),
        (["Language|Concept|Wort", "Aka|hand|liŋa"], "no column titled IPA, FORM or TOKENS"),
    ],
)
def test_another_layout_is_not_mistaken_for_a_wide_one(table, rows, message):
    with pytest.raises(UserError, match=message):
        table(*rows)


def test_a_workbooks_cells_become_text_as_they_are_shown(workbook):
    rows = [["Title"], ["ID", "Concept", "Language", "IPA", "Note"], [1, "hand", "Aka", "liŋa", 0.1]]
    rows += [[2, None, "Beo", "nan", datetime.date(2020, 3, 1)], [3, "eye", "Aka", "NA", True]]
    wordlist = read_wordlist(workbook(Words=rows, merged=["A1:E1", "B3:B4"]))
    assert wordlist.table.columns[:2] == [("1", "2", "3"), ("hand", "hand", "eye")]
    assert wordlist.table.columns[3:] == [("liŋa", "nan", "NA"), ("0.1", "2020-03-01", "TRUE")]
    assert wordlist.origin.rows == [3, 4, 5]


def test_the_sheet_with_the_words_is_found_or_asked_for(workbook):
    assert (
        words_of(
            read_wordlist(workbook(About="Sources|none", Empty=[], Old=DOWN, New=ACROSS, hidden=["Old"]))
        )
        == WORDS
    )
    both = workbook(Old=DOWN.replace("mata", "ko"), New=ACROSS)
    with pytest.raises(UserError, match=r"'Old', 'New' all look like word lists; choose one with sheet="):
        read_wordlist(both)
    assert words_of(read_wordlist(both, sheet="new")) == WORDS


def test_a_workbook_is_written_as_text(table, tmp_path):
    notes = ["=1+1", "-ka", "007", "1-2", "http://example.org", "TRUE"]
    cluster(table("DOCULECT|CONCEPT|IPA|NOTE", *(f"A|x|ŋa|{note}" for note in notes))).write(
        tmp_path / "out.xlsx"
    )
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["D"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(note, "s") for note in notes]
    assert list(read_wordlist(tmp_path / "out.xlsx").table.columns[3]) == notes


def test_a_profile_turns_spelling_into_ipa(table, write, caplog):
    rules = "Grapheme|IPA|Language\nng|ŋ|\nngg|ᵑg|\nc|k|\nc|tʃ|Beo\nx|k s|\n^h|NULL|\ne$|ə|\na|a|\n"
    profile = write(rules.replace("|", "\t"), "profile.tsv")
    rows = "Aka|x|Hanggane", "Aka|x|cange, axa", "Beo|x|ca\u0303h"
    wordlist = table("DOCULECT|CONCEPT|FORM", *rows, profile=profile)
    assert wordlist.table.cells("TOKENS") == ["a ᵑg a n ə", "k a ŋ ə", "a k s a", "tʃ ã h"]
    assert "the profile lacks are read as IPA: 'n' (1x, first in row 2)" in caplog.text


def test_a_profile_leaves_the_users_tokens_and_its_result_reads_back(table, write, tmp_path):
    profile = write("Grapheme,IPA\nng,ŋ\na,a\n", "profile.csv")
    cluster(table("DOCULECT|CONCEPT|FORM|TOKENS", "A|x|nga|n g a", profile=profile)).write(
        tmp_path / "out.tsv"
    )
    result = read_wordlist(tmp_path / "out.tsv")
    assert (result.table.cells("TOKENS"), result.segments) == (("n g a",), [("ŋ", "a")])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("a,b\n", "columns Grapheme and IPA"),
        ("Grapheme,IPA\nc,k\nc,s\n", "row 3"),
        ("Grapheme,IPA\nc,\n", "NULL"),
    ],
)
def test_a_bad_profile_gets_a_message(table, write, rules, message):
    with pytest.raises(UserError, match=f"profile.csv.*{message}"):
        table("DOCULECT|CONCEPT|FORM", "A|x|ca", profile=write(rules, "profile.csv"))


def test_an_archive_that_unpacks_to_too_much_is_refused(write, workbook, monkeypatch):
    monkeypatch.setattr(text, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(book := workbook(Words=DOWN), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 10**6)
    for path in (book, write(gzip.compress(b" " * 2 * 10**6), "words.tsv.gz")):
        with pytest.raises(UserError, match="over 1 MB when unpacked"):
            read_wordlist(path)


def test_a_concept_with_too_many_words_is_refused(table):
    with pytest.raises(UserError, match="'noun' has 50,001 words, and the limit is 30,000"):
        cluster(table("DOCULECT|CONCEPT|IPA", *["A|noun|ŋa"] * 50_001))


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("KSL.qlc", "1,400 words, 7 doculects, 200 concepts"),
        ("phybo.qlc", "181 words, 40 doculects, 3 concepts"),
        ("arawakan_swadesh_100_edictor.tsv", "1,039 words, 9 doculects, 102 concepts"),
        ("edictor_morpheme-glosses.tsv", "38 words, 5 doculects, 8 concepts"),
        ("chapacuran.xlsx", "1,037 words, 10 doculects, 125 concepts"),  # as its CLDF edition has
        ("chapacuran.Sheet1.csv", "1,037 words, 10 doculects, 125 concepts"),
    ],
)
def test_linguists_own_files(real_data, name, sizes):
    assert sizes in repr(read_wordlist(real_data / "formats" / name))


@pytest.mark.parametrize("name", ["AinuHattoriChiri.Sheet1.csv", "rom.starling.tsv"])
def test_layouts_of_their_own_are_refused(real_data, name):
    with pytest.raises(UserError, match="row 1: no column titled DOCULECT"):
        read_wordlist(real_data / "formats" / name)
