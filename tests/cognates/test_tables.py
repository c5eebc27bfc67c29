import bz2
import csv
import gzip
import io
import lzma

import pytest

from torchcog import UserError, cluster, read_wordlist

HEADER = "DOCULECT|CONCEPT|IPA"
CLEAN = "ID\tDOCULECT\tCONCEPT\tIPA\n1\tFrançais\tété\tçæ\n2\tEspañol\tété\tñø\n"


def segments(wordlist):
    return [" ".join(word) for word in wordlist.segments]


def output_of(wordlist):
    stream = io.StringIO()
    cluster(wordlist).write(stream)
    return stream.getvalue()


def rows_of(text):
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", CLEAN.encode("utf-16")),
        ("a.tsv", CLEAN.encode("utf-32")),
        ("a.tsv", b"\xfe\xff" + CLEAN.encode("utf-16-be")),
        ("a.tsv", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.tsv", CLEAN.replace("\n", "\r")),
        ("a.csv", CLEAN.replace("\t", ";")),
        ("a.csv", '"' + CLEAN.replace("\t", '","').replace("\n", '"\n"')[:-1]),
        ("a.tsv", "My list, 2nd draft\n\n@author:x\n" + CLEAN.replace("\n2", "\n#\n\t\t\t\n# note\n2")),
        ("a.tsv", "# columns: ID, DOCULECT, CONCEPT, IPA\n@x:ID,DOCULECT,CONCEPT,IPA\n" + CLEAN),
        ("a.tsv", CLEAN + "#@columns=DOCULECT,CONCEPT,IPA\n"),
        ("a.tsv", CLEAN.replace("DOCULECT\tCONCEPT\tIPA", " Language\tgloss \tForm")),
        ("a.tsv", CLEAN.replace("été\tñ", " E\u0301té \t ñ")),
        ("a.tsv.gz", gzip.compress(CLEAN.encode())),
        ("a.tsv.bz2", bz2.compress(CLEAN.encode())),
        ("a.tsv.xz", lzma.compress(CLEAN.encode())),
    ],
    ids=lambda value: value if value[:2] == "a." else "",
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, name, content):
    wordlist = read_wordlist(write(content, name))
    assert list(wordlist.doculects) == ["Français", "Español"]
    assert segments(wordlist) == ["ç æ", "ñ ø"]
    assert wordlist.groups().tolist() == [0, 0]


def test_a_byte_order_mark_is_not_part_of_a_title(cases):
    assert [line.rsplit("\t", 2)[0] for line in output_of(cases / "bom_crlf.csv").splitlines()[:2]] == [
        "DOCULECT\tCONCEPT\tIPA\tCOGID\tALIGNMENT",
        "Aka\thand\tlima\t1\tl i m a",
    ]


def test_the_same_sounds_spelled_differently_are_one_form(cases):
    assert read_wordlist(cases / "nfc_nfd.tsv").form_ids.tolist() == [1, 1, 0, 0]
    assert read_wordlist(cases / "prenasal_tiebar.tsv").form_ids.tolist() == [1, 0, 0, 0]


def test_asjp_under_the_title_ipa(cases):
    assert segments(read_wordlist(cases / "asjp_in_ipa_column.tsv")) == ["N 3", "N E", "kw~ a*", 'k" a']


def test_the_title_asjp_says_nothing_about_tokens(table):
    with pytest.raises(UserError, match="transcription=ipa"):
        table("DOCULECT|CONCEPT|TOKENS|ASJP", "A|x|j a|y a")


def test_boundaries_are_no_sounds(cases):
    wordlist = read_wordlist(cases / "boundary_at_edge.tsv")
    assert wordlist.forms.lengths[wordlist.form_ids].tolist() == [4, 2, 4]


def test_tokens_win_and_the_form_fills_in(table):
    assert segments(table(HEADER + "|TOKENS", "A|x|ŋa|ŋ ai", "B|x|ŋo|")) == ["ŋ ai", "ŋ o"]


@pytest.mark.parametrize("delimiter", "\t,")
@pytest.mark.parametrize("last_note", ["plain", 'closed"'])
def test_a_stray_quote_swallows_no_rows(write, delimiter, last_note):
    text = f'{HEADER}|NOTE\nA|x|la|"open\nB|x|ra|\nC|x|ma|{last_note}\n'.replace("|", delimiter)
    assert read_wordlist(write(text)).table.columns[3] == ('"open', "", last_note)


@pytest.mark.parametrize("suffix", [".tsv", ".csv"])
def test_cells_come_out_as_typed(write, tmp_path, suffix):
    notes = ['"quoted" word', 'k"a', "two\nlines", "a\tb, c; d", " NA ", "nan", "007", "a\u2028b", ""]
    rows = [[*HEADER.split("|"), "NOTE"], *(["#A", "x", "la", note] for note in notes)]
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    cluster(tmp_path / "in.csv").write(tmp_path / f"out{suffix}")
    with (tmp_path / f"out{suffix}").open(encoding="utf-8-sig", newline="") as file:
        assert [row[:-4] for row in csv.reader(file, delimiter="\t" if suffix == ".tsv" else ",")] == rows
    assert list(read_wordlist(tmp_path / f"out{suffix}").table.columns[3]) == notes


def test_several_forms_repeat_their_row(cases, write):
    result = output_of(cases / "several_forms.tsv")
    assert [[row[0], *row[3:6]] for row in rows_of(result)] == [
        ["ID", "IPA", "SOURCE_ROW", "SINGLE_FORM"],
        ["1", "asu, kuri", "1", "asu"],
        ["6", "asu, kuri", "1", "kuri"],
        ["2", "asu (old, rare)", "2", ""],
        ["3", "aso/ahu", "3", "aso"],
        ["7", "aso/ahu", "3", "ahu"],
        ["4", "?", "4", ""],
        ["5", "-", "5", ""],
    ]
    assert segments(read_wordlist(write(result))) == ["a s u", "k u r i", "a s u", "a s o", "a h u", "", ""]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("/ŋa/ (old)", ["ŋ a"]),
        ("[ŋa], [ŋo]", ["ŋ a", "ŋ o"]),
        ("ŋa ~ ŋo; ?", ["ŋ a", "ŋ o"]),
        ("ŋa [rare (old)]", ["ŋ a"]),
        ("ŋa/ŋo/ŋu", ["ŋ a", "ŋ o", "ŋ u"]),
        ("nan", ["n a n"]),
        ("n/a", [""]),
    ],
)
def test_what_a_cell_holds(table, cell, expected):
    assert segments(table(HEADER, "A|x|ŋa", f"B|x|{cell}"))[1:] == expected


def test_rows_that_cannot_be_coded_are_named_and_kept(cases, table, caplog):
    assert cluster(cases / "empty_form.tsv").ids.tolist() == [1, 0, 1]
    assert "3 (ID 2)" in caplog.text
    assert cluster(table(HEADER, "A|x|ŋa", "B||ŋa", "C|x|вода", "D")).ids.tolist() == [1, 0, 0, 0]
    assert "no concept, so no cognate set, in 2 row(s): 3, 5" in caplog.text
    assert "no sound that can be read, so no cognate set, in 1 row(s): 4" in caplog.text
    assert "'в' (1x, first in row 4)" in caplog.text


def test_the_users_own_codes_are_never_replaced(table, write):
    first = output_of(table(HEADER + "|CogID", "A|x|la|eye-A", "B|x|la|7"))
    assert [row[3:5] for row in rows_of(first)] == [["CogID", "AUTOCOGID"], ["eye-A", "1"], ["7", "1"]]
    assert output_of(write(first.replace("\t1\t", "\t9\t"))) == first


def test_cognate_ids(cases):
    assert read_wordlist(cases / "text_cognate_ids.tsv").cognates.tolist() == [0, 0, 1]
    own, loan, *uncoded = read_wordlist(cases / "zero_and_negative_ids.tsv").cognates
    assert own != loan >= 0
    assert uncoded == [-1, -1]
    assert cluster(cases / "local_cognate_ids.tsv").score().f == 1


def test_each_loan_is_a_set_of_its_own(table):
    assert len(set(table(HEADER + "|COGID", "A|x|la|-1", "B|x|la|-1").cognates)) == 2


def test_loans_are_marked_by_column_or_by_sign(table):
    rows = "A|x|la||yes", "B|x|%la||", "C|x|%la|l a|0", "D|x|%la, ra||false"
    assert table(HEADER + "|TOKENS|LOAN", *rows).loans.tolist() == [True, True, True, True, False]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", " \n\n", "the file is empty"),
        ("a.tsv", "DOCULECT\tCONCEPT\tIPA\n", "no words below the header"),
        ("a.tsv", "DOCULECT\tIPA\nA\tla\n", "no column titled CONCEPT"),
        ("a.tsv", "la\tra\n", "holds pairs"),
        ("a.csv", "DOCULECT,CONCEPT,IPA\nA,x,la\nB,x,la,ra\n", "row 3: 4 cells under 3 titles"),
        ("a.csv", "DOCULECT,CONCEPT,IPA\nA,x,?\n", "no row has both"),
        ("a.csv", "DOCULECT,CONCEPT,IPA\nA,x,la\nB,x," + "la" * 501, "row 3: a word of over 1,000 sounds"),
        ("a.xlsx", b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "cannot be read"),
        ("a.docx", b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "a document or workbook, not plain text"),
        ("a.zip", "no archive", "cannot be read"),
        ("a.gz", gzip.compress(CLEAN.encode())[:-9], "cannot be read"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_it(write, name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read_wordlist(write(content, name))


def test_a_short_utf_8_list_is_never_taken_for_windows_text(table):
    wordlist = table("DOCULECT,CONCEPT,IPA", "Aka,the husband,næ̃²⁴ʐẽ⁰", "OLD_BEO,bird,fuɣl")
    assert wordlist.segments[1] == ("f", "u", "ɣ", "l")
