"""Columns, notation and spellings, as linguists really type them."""

import logging
import tracemalloc
import zipfile

import pytest
import xlsxwriter

from torchcog import ALPHABET, UserError, cluster, encode_words, read_wordlist

HEADER = "DOCULECT|CONCEPT|IPA"


def segments(wordlist):
    return [" ".join(word) for word in wordlist.segments]


def classes(wordlist):
    words = wordlist.forms[wordlist.form_ids]
    return ["".join(ALPHABET[x] for x in row[:n]) for row, n in zip(words.sounds, words.lengths, strict=True)]


@pytest.fixture
def workbook(tmp_path):
    def workbook(cells):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            sheet = book.add_worksheet()
            for row, values in enumerate([HEADER.split("|"), ["A", "x", "ŋa"], ["B", "x", "ŋo"]]):
                sheet.write_row(row, 0, values)
            for place, value in cells.items():
                sheet.write(place, value, None, *(["#NAME?"] if value.startswith("=") else []))
        return tmp_path / "a.xlsx"

    return workbook


def test_a_cldf_property_beats_a_title(cases):
    assert segments(read_wordlist(cases / "cldf_phonemic")) == ["d r i", "d r i e", "d r e i"]
    assert read_wordlist(cases / "cldf_phonemic", form="Phonemic").spellings == ["dri", "", "drai"]


def test_iecor_has_all_its_languages(real_data, caplog):
    wordlist = read_wordlist(real_data / "lexibank" / "iecor")
    assert len(set(wordlist.doculect_ids[wordlist.groups() >= 0])) == 160
    assert (wordlist.groups() >= 0).mean() > 0.999
    assert "is not IPA" in caplog.text and "Flemish" in caplog.text
    assert max(len(record.getMessage()) for record in caplog.records) < 600


def test_a_row_lacks_a_form_only_if_all_its_form_columns_do(table):
    rows = "A|x|ŋa|nga|", "B|x||ŋo, ko|", "C|x|?||ŋu", "D|x|||"
    wordlist = table(HEADER + "|WORD|ORTHOGRAPHY", *rows)
    assert wordlist.spellings == ["ŋa", "ŋo", "ko", "ŋu", ""]
    assert segments(table(HEADER + "|WORD|ORTHOGRAPHY", *rows, ignore=["WORD"])) == ["ŋ a", "", "ŋ u", ""]


def test_a_column_of_prompts_holds_no_forms(table):
    assert segments(table("DOCULECT|WORD|CONCEPT|IPA", "A|water|WATER|ŋa", "B|water|WATER|")) == ["ŋ a", ""]


def test_loan_marks(cases, table, caplog):
    assert read_wordlist(cases / "loan_flag_L.tsv").loans.tolist() == [False, True, True, False]
    marks = dict.fromkeys(["L", "l?", "B", "TRUE", "1.0", "0,75", "Loanword"], True)
    marks |= dict.fromkeys(
        ["", "0", "0.25", "no", "FALSE", "-", "?", "NA", "nein", "not borrowed", "5. no evidence"], False
    )
    assert table(HEADER + "|LOAN", *(f"A|x|ŋa|{mark}" for mark in marks)).loans.tolist() == list(
        marks.values()
    )
    assert "not understood" not in caplog.text
    rows = "A|x|ŋa|< Malay", "B|x|ŋa|ei", "C|x|ŋa|ei"
    assert table(HEADER + "|Loanword", *rows).loans.tolist() == [True, False, False]
    assert "not understood, and reads '< Malay' as a loan, 'ei' as no loan" in caplog.text


def test_a_loan_among_several_forms_stays_one(table, tmp_path):
    cluster(table(HEADER, "A|x|%ŋata, kulu", "B|x|ŋata")).write(tmp_path / "out.tsv", "edictor")
    assert read_wordlist(tmp_path / "out.tsv").loans.tolist() == [True, False, False]


def test_a_spreadsheets_error_is_no_word(cases, caplog):
    sets = cluster(cases / "excel_error_cells.tsv")
    assert [word for word, id_ in enumerate(sets.ids) if not id_] == [0, 1, 4]
    assert "3 cell(s) hold a spreadsheet's error" in caplog.text
    assert "row 2 of FORM (#NAME?), row 3 of FORM (#NAME?), row 6 of FORM (#NAME?)" in caplog.text


@pytest.mark.parametrize(
    "error",
    [
        "#NAME?",
        "#REF!",
        "#DIV/0!",
        "#N/A",
        "#WERT!",
        "#ИМЯ?",
        "#¿NOMBRE?",
        "Err:509",
        "#N/B",
        "#Н/Д",
        "Fehler:502",
    ],
)
def test_an_error_in_any_column_and_language_counts_as_empty(table, caplog, error):
    rows = f"A|x|{error}|", f"B|{error}|ŋa|", f"C|{error}|ŋa|", f"D|x|ŋa|{error}"
    wordlist = table(HEADER + "|TOKENS", *rows)
    assert cluster(wordlist, "ldn").ids.tolist() == [0, 0, 0, 1]
    assert "4 cell(s) hold a spreadsheet's error" in caplog.text


def test_an_error_in_a_workbook_is_named(workbook, caplog):
    assert segments(read_wordlist(workbook({"C3": "=-ka"}))) == ["ŋ a", ""]
    assert "row 3 of IPA (#NAME?)" in caplog.text


def test_a_merged_cell_of_an_ods_file_counts_for_all_that_it_covers(tmp_path):
    def row(*texts, start=""):
        cells = (
            f'<table:table-cell office:value-type="string"><text:p>{x}</text:p></table:table-cell>'
            for x in texts
        )
        return f"<table:table-row>{start}{''.join(cells)}</table:table-row>"

    rows = [
        '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>',
        row("CONCEPT", "DOCULECT", "IPA"),
        row("hand", "A", "ŋa").replace(
            "<table:table-cell", '<table:table-cell table:number-rows-spanned="2"', 1
        ),
        row("B", "ŋo", start="<table:covered-table-cell/>"),
    ]
    spaces = (
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text")
    )
    sheet = (
        f'<office:spreadsheet><table:table table:name="a">{"".join(rows)}</table:table></office:spreadsheet>'
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        body = f"<office:body>{sheet}</office:body>"
        archive.writestr(
            "content.xml", f"<office:document-content {' '.join(spaces)}>{body}</office:document-content>"
        )
    wordlist = read_wordlist(tmp_path / "a.ods")
    assert (wordlist.concepts, wordlist.origin.rows) == (("hand", "hand"), [4, 5])


def test_a_stray_space_far_below_costs_no_rows(workbook):
    path = workbook({"F1048576": " "})
    tracemalloc.start()
    wordlist = read_wordlist(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (wordlist.table.titles, len(wordlist)) == (HEADER.split("|"), 2)
    assert peak < 30e6


@pytest.mark.parametrize("place", ["CL1048576", "XFD1048576"])
def test_a_sheet_that_would_fill_the_memory_is_refused(workbook, place):
    with pytest.raises(UserError, match=r"reaches row 1,048,576 .* delete the stray cells"):
        read_wordlist(workbook({place: " "}))


def test_notation(cases, tmp_path):
    sets = cluster(cases / "notation.tsv")
    assert sets.alignments == [x for x in ("t u l i", "t u m u l a k", "m a ŋ o") for _ in range(2)]
    sets.write(tmp_path / "out.tsv")
    assert '\t*tuli\t"flame"\t' in (tmp_path / "out.tsv").read_text("utf-8")
    assert read_wordlist(tmp_path / "out.tsv").table.cells("NOTE")[0] == '"flame"'


@pytest.mark.parametrize("text", ['"A"\t"x"\t"ŋa"\t7\t"flame, fire"', 'A\tx\tŋa\t7\t"flame, fire"'])
def test_a_programs_quotes_are_not_the_typists(write, text):
    wordlist = read_wordlist(write(f"DOCULECT\tCONCEPT\tIPA\tN\tNOTE\n{text}\n"))
    assert [cells[0] for cells in wordlist.table.columns] == ["A", "x", "ŋa", "7", "flame, fire"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *(
            (cell, "ŋ a t a")
            for cell in ("**ŋata", "†ŋata", "ŋa(t)(a)", "ŋa(t)a", "(ŋ)ata", "ŋat(a)", "ŋa[t]a")
        ),
        *((cell, "ŋ a t a") for cell in ("ŋ<at>a", "ŋ‹at›a", "ŋa(t,d)a", "<ŋata>", "*ŋa(t/d)a")),
        *(
            (cell, "ŋ a t a")
            for cell in (
                "ŋata (a)",
                "ŋata(old)",
                "ŋata(pl)",
                "ŋata(n.)",
                "ŋata(2)",
                "ŋata(m)",
                "ŋata(Sp)",
                "ŋata(<Sp)",
                "ŋata 'eye'",
                "ŋata ‘eye’",
                "(to) ŋata",
            )
        ),
        ("ŋa(-tana)", "ŋ a + t a n a"),
        ("(tʰa)ŋa", "tʰ a ŋ a"),
        ("/'a", "ǀ' a"),
        ("ma'", "m a ʔ"),
        ("k'a", "k' a"),
        ("'mata", "' m a t a"),
        ("aː’aʼa", "aː ʔ a ʔ a"),
    ],
)
def test_what_belongs_to_a_form(table, cell, expected):
    assert segments(table(HEADER, "A|x|ŋʃa", f"B|x|{cell}"))[1:] == [expected]


def test_an_apostrophe_before_a_consonant_is_no_sound(table):
    assert classes(table(HEADER, "A|x|'ŋata", "B|x|ŋa'ta")) == ["Nata", "Nata"]


def test_notation_in_a_users_own_segments(table):
    wordlist = table("DOCULECT|CONCEPT|TOKENS", "A|x|* ŋ a", "B|x|*ŋ a", "C|x|ʻ a ' ã ’", "D|x|' ŋ a k ' a")
    assert segments(wordlist) == ["ŋ a", "ŋ a", "ʔ a ʔ ã ʔ", "' ŋ a k ' a"]


def test_an_affricate_is_one_sound(cases):
    wordlist = read_wordlist(cases / "affricates.tsv")
    assert {len(word) for word in wordlist.segments} == {2}
    assert classes(wordlist) == ["Ca", "Ca", "ji", "ji", "cu", "cu", "pa", "La"]
    assert wordlist.phones[0].lengths.unique().tolist() == [2]


@pytest.mark.parametrize("sound", ["t̠͡ʃʰ", "d̪z̪", "ɡ͡b", "ŋ͡m", "p͡f", "tɬʼ", "d͡ɮ", "c͡ç", "k͜x", "t̪͡θ", "ⁿd̠ʒ"])
def test_so_is_any_other(sound):
    for as_phones in (False, True):
        assert encode_words([sound + "ə"], as_phones=as_phones).lengths.tolist() == [2]


def test_apostrophes_beside_vowels_are_glottal_stops(cases):
    assert cluster(cases / "apostrophe_glottal.tsv").alignments == ["ʔ a ʔ a"] * 4 + ["i ʔ a"] * 4


def test_bars_and_slashes_that_are_typed_for_clicks(cases, table):
    expected = ["ǁ õ a"] * 3 + ["õ a"] + ["ǀ ũ"] * 3 + ["ŋ ǀ a o"] * 3
    assert segments(read_wordlist(cases / "ascii_clicks.tsv")) == expected
    assert segments(table(HEADER, "A|x|/ŋa/", "B|x|ŋa/ko", "C|x|ŋa / ko")) == [
        "ŋ a",
        "ŋ a",
        "k o",
        "ŋ a",
        "k o",
    ]


@pytest.mark.parametrize("cell", ["ŋata /ŋato", "k/gata", "g/gu"])
def test_a_slash_between_variants_is_no_click(table, cell):
    assert len(table(HEADER, "A|x|ʃa", f"B|x|{cell}")) == 3


@pytest.mark.parametrize(
    ("name", "doculects"),
    [("americanist", "Beo"), ("ascii_clicks", "Beo, Cia"), ("cyrillic", "Russian, Ukrainian")],
)
def test_a_spelling_that_is_not_ipa_is_named(cases, caplog, name, doculects):
    read_wordlist(cases / f"{name}.tsv")
    assert "is not IPA" in caplog.text
    assert f": {doculects}; give profile=FILE" in caplog.text
    assert "no form" not in caplog.text


@pytest.mark.parametrize("form", ["nyumba", "shule", "chai", "ayi", "?aka", "x̣a·c̓"])
def test_so_is_a_practical_spelling(table, caplog, form):
    table(HEADER, "Aka|x|ʃuŋa", f"Beo|x|{form}")
    assert "skipped: Beo; give profile=FILE" in caplog.text


def test_a_long_list_in_another_script_gets_a_few_lines(table, caplog):
    rows = [f"L{n}|c{c}|{form}" for n in range(60) for c, form in enumerate(["вода", "ψωμί", "पानी"] * 10)]
    table(HEADER, "A|x|ŋa", *rows)
    assert "60 doculect(s) is not IPA" in caplog.text
    assert sum(len(record.getMessage().partition(": ")[2]) for record in caplog.records) < 700
    with pytest.raises(UserError, match=r"is not IPA.*L0, L1.*profile="):
        table(HEADER, *rows)


def test_ipa_gets_no_such_message(table, caplog):
    read_wordlist("sample")
    table(HEADER, "A|x|yan³⁵", "B|x|ʃyːn", "C|x|nɥi", "D|x|ɕyɛ")
    assert "not IPA" not in caplog.text


def test_concepts_that_differ_only_in_case(cases, table, caplog):
    caplog.set_level(logging.INFO, "torchcog")
    wordlist = read_wordlist(cases / "concepts_by_case.tsv")
    assert (wordlist.concept_names, wordlist.concept_ids.tolist()) == (["May", "may"], [0, 1, 0, 1])
    ids = cluster(wordlist).ids.tolist()
    assert not {ids[0], ids[2]} & {ids[1], ids[3]}
    assert table(HEADER, "A|Hand|ŋa", "B|hand|ŋa").concept_names == ["Hand"]
    assert "read as one concept each: Hand = hand" in caplog.text


def test_concepts_that_differ_in_a_full_stop_are_listed(table, caplog):
    rows = "A|stone|ŋa", "B|stone.|ŋa", "C|stone|ŋa", "A|no|ŋa", "A|no.|ŋa", "A|né|ŋa", "B|ne\u0301 |ŋa"
    with caplog.at_level("INFO", "torchcog"):
        table("DOCULECT|CONCEPT|IPA", *rows)
    assert "read as one concept each: stone = stone.\n" in caplog.text
    assert "have both no and no., so these stay apart" in caplog.text
