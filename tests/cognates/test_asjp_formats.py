import zipfile

import pytest

from torchcog import UserError, cluster, read_pairs, read_wordlist

WIDE = [
    "names|wls_fam|wls_gen|e|hh|lat|long|pop|wcode|iso|I|long",
    "AKA|Xx|AKAN|Xish,Aka|Xic|1.5|20|9||qaa|na, %kw~a*|XXX",
    "BEO|Xx|BEAN|Yish,Beo|Xic|1.5|20|9||qab|na|tolo",
    "CIA|Yy|CIAN|Yish|Xic,Cia|1.5|20|9||qac|na|",
    "ESP|Oth|ARTIFICIAL||ArtificialLanguage|0|0|9||epo|na|XXX",
]


def columns(wordlist):
    return {title: list(column) for title, column in zip(*wordlist.table, strict=True)}


def test_a_native_list(cases):
    assert columns(read_wordlist(cases / "asjp_native.txt")) == {
        "ID": ["1", "2", "3", "4"],
        "DOCULECT": ["AKA"] * 4,
        "CONCEPT": ["I", "I", "we", "we"],
        "FORM": ["na", "kw~a*", 't"a mi', "ndy$o"],
        "TOKENS": ["n a", "kw~ a*", 't" a m i', "ndy$ o"],
        "LOAN": ["0", "1", "0", "0"],
    }


def test_a_zipped_list(cases, tmp_path):
    with zipfile.ZipFile(tmp_path / "lists.zip", "w") as archive:
        archive.write(cases / "asjp_native.txt", "folder/lists.txt")
        archive.writestr("__MACOSX/folder/._lists.txt", "\0")
    assert columns(read_wordlist(tmp_path / "lists.zip")) == columns(read_wordlist(cases / "asjp_native.txt"))
    with zipfile.ZipFile(tmp_path / "lists.zip", "a") as archive:
        archive.writestr("other.txt", "")
    with pytest.raises(UserError, match="holds 2 files"):
        read_wordlist(tmp_path / "lists.zip")


def test_the_number_names_the_concept_unless_the_gloss_is_another(cases, write):
    more = "BEO{Xx.BEAN|Xx}\n 3\t-2\n1   je\tmo\n2 we\tnu //\n3 thou\tti //\n12 deux\td3 //\n"
    wordlist = read_wordlist(write((cases / "asjp_native.txt").read_text() + more))
    assert list(wordlist.concepts[4:]) == ["I", "we", "you", "deux"]


@pytest.mark.parametrize("last_line", ["4 this na //", "BEO{Xx.BEAN"])
def test_a_line_that_is_no_entry_is_not_dropped(cases, write, last_line):
    with pytest.raises(UserError, match="row 16: not an ASJP entry"):
        read_wordlist(write((cases / "asjp_native.txt").read_text() + last_line))


def test_the_wide_table(table):
    cells = columns(table(WIDE[0] + "|Remarks", WIDE[1] + "|checked", *WIDE[2:]))
    assert cells["DOCULECT"] == ["AKA", "AKA", "BEO", "BEO", "CIA", "ESP"]
    assert cells["CONCEPT"] == ["I", "I", "I", "long", "I", "I"]
    assert cells["LOAN"] == ["0", "1", "0", "0", "0", "0"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [1, 2, 1, 3, 4, 5]),
        ({"by": "world"}, [1, 2, 1, 3, 1, 1]),
        ({"by": "family"}, [1, 2, 1, 3, 4, 0]),
        ({"by": "family", "classification": "ethnologue"}, [1, 2, 3, 4, 3, 0]),
        ({"by": "family", "classification": "glottolog"}, [1, 2, 1, 3, 1, 0]),
    ],
)
def test_families(table, options, expected):
    assert cluster(table(*WIDE), **options).ids.tolist() == expected


def test_a_pair_file(write):
    pairs = read_pairs(write("# two pairs\npaNi\tp3ni\t0.5\n\np3ni\tkw~a\n"))
    assert pairs.words.lengths[pairs.indices].tolist() == [[4, 4], [4, 3]]
    assert pairs.indices[0, 1] == pairs.indices[1, 0]
    with pytest.raises(UserError, match="row 2: not a pair"):
        read_pairs(write("paNi\tpani\npani\n"))


@pytest.mark.parametrize("first_row", ["pani", "paNi\t", "paNi\tpani\tp3ni", "first\tsecond\tscore"])
@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_bad_first_pair_is_reported_like_any_other(write, first_row, delimiter):
    content = f"# pairs\n{first_row}\npaNi\tp3ni\t0.5\np3ni\tkw~a\t1\n"
    with pytest.raises(UserError, match="row 2: not a pair"):
        read_pairs(write(content.replace("\t", delimiter)))


@pytest.mark.parametrize(
    "content",
    ["My list\nDOCULECT\tIPA\nA\tla\nB\tra\n", "Sprache;Sinn;Wort\nA;x;la, ra\nB;x;lo, ro\n"],
)
def test_a_word_list_that_lacks_titles_is_no_pair_file(write, content):
    with pytest.raises(UserError, match="no column titled"):
        read_wordlist(write(content))
