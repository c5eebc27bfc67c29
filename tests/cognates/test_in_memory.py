"""Data frames, columns, records, open files and pycldf datasets are read like the same table in a file."""

import csv
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pycldf
import pytest

from torchcog import UserError, cluster, export, read_cognates, read_pairs, read_wordlist

COLUMNS = {
    "ID": [7, 8, 9, 10, 11],
    "Language": ["Aka", "Beo", "Aka", "Beo", "Cia"],
    "Gloss": ["eye", "eye", "dog", "dog", "dog"],
    "IPA": ["maŋa", "maŋo", "asu, kuri", "nan", None],
    "COGID": [1, 1, 2, None, 3],
    "Note": [None, "old", "007", None, "NA"],
}
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]
ROWS = [list(COLUMNS), *(list(record.values()) for record in RECORDS)]
TEXT = "".join("\t".join("" if cell is None else str(cell) for cell in row) + "\n" for row in ROWS)


def content(wordlist):
    cognates = None if wordlist.cognates is None else wordlist.cognates.tolist()
    cells = [(title, list(cells)) for title, cells in wordlist.table.items()]
    return cells, list(wordlist.segments), list(wordlist.origin.rows), cognates, wordlist.loans.tolist()


def zipped(text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("words.tsv", text)
    return io.BytesIO(file.getvalue())


SOURCES = {
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "pandas with NA": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas with categories": lambda: pd.DataFrame(COLUMNS).astype("category"),
    "pandas with an index": lambda: pd.DataFrame(COLUMNS).set_index(["ID", "Language"]),
    "pandas with its index twice": lambda: pd.DataFrame(COLUMNS).set_index("ID", drop=False),
    "pandas with row numbers": lambda: pd.DataFrame(COLUMNS, index=[4, 9, 2, 2, 0]),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "columns": lambda: COLUMNS,
    "arrays": lambda: {title: np.array(cells) for title, cells in COLUMNS.items()},
    "records": lambda: RECORDS,
    "sparse records": lambda: [RECORDS[0], *({k: v for k, v in x.items() if v} for x in RECORDS[1:])],
    "DictReader": lambda: csv.DictReader(io.StringIO(TEXT), delimiter="\t"),
    "rows": lambda: ROWS,
    "LingPy's dict": lambda: {0: ROWS[0][1:]} | {row[0]: row[1:] for row in ROWS[1:]},
    "text": lambda: io.StringIO(TEXT),
    "text from Windows": lambda: io.StringIO("\ufeff" + TEXT.replace("\n", "\r\n")),
    "bytes": lambda: io.BytesIO(TEXT.encode()),
    "UTF-16": lambda: io.BytesIO(TEXT.encode("utf-16")),
    "gzip": lambda: io.BytesIO(gzip.compress(TEXT.encode())),
    "xz": lambda: io.BytesIO(lzma.compress(TEXT.encode())),
    "zip": lambda: zipped(TEXT),
    "a list of one": lambda: [COLUMNS],
}


@pytest.mark.parametrize("kind", SOURCES)
def test_the_result_is_that_of_the_file(write, kind):
    assert content(read_wordlist(SOURCES[kind]())) == content(read_wordlist(write(TEXT)))


def test_clustering_and_stored_sets_take_a_frame(write):
    frame = pl.DataFrame(COLUMNS)
    assert cluster(frame, "ldn").ids.tolist() == cluster(write(TEXT), "ldn").ids.tolist()
    assert read_cognates(frame).ids.tolist() == [1, 1, 2, 2, 0, 3]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_lists_in_cells_are_segments_ids_or_synonyms(frame):
    words = {"DOCULECT": ["A", "B"], "CONCEPT": ["x", "x"]}
    segmented = read_wordlist(frame(words | {"TOKENS": [["tʰ", "aː"], None], "COGIDS": [[11, 12], []]}))
    assert segmented.table.columns[2:] == [("tʰ aː", ""), ("11 12", "")]
    assert read_wordlist(frame(words | {"IPA": [["ŋ", "aː", "t"], ["ŋ"]]})).segments[0] == ("ŋ", "aː", "t")
    assert read_wordlist(frame(words | {"IPA": [["ŋa", "ŋo"], ["ŋu"]]})).spellings == ["ŋa", "ŋo", "ŋu"]


def test_titles_may_be_numbers_or_repeat():
    frame = pd.DataFrame([["A", "x", "ŋa", True, 0.5, 2.0]], columns=[0, 1, 2, "LOAN", "N", "N"])
    wordlist = read_wordlist(frame, doculect=0, concept=1, form=2)
    assert wordlist.table.items()[3:] == [("LOAN", ("True",)), ("N", ("0.5",)), ("N", ("2",))]
    assert wordlist.loans.tolist() == [True]


@pytest.mark.parametrize("has_names", [True, False])
@pytest.mark.parametrize("is_transposed", [True, False])
def test_a_wide_frame(write, has_names, is_transposed):
    frame = read_wordlist("sample").to_frame().pivot(index="CONCEPT", columns="DOCULECT", values="IPA")
    frame = frame if has_names else frame.rename_axis(index=None, columns=None)
    frame = frame.T if is_transposed else frame
    wordlist = read_wordlist(frame)
    assert content(wordlist) == content(read_wordlist(write(frame.to_csv())))
    assert (len(wordlist.doculect_names), len(wordlist.concept_names)) == (12, 40)
    assert wordlist.to_frame().index.tolist() == list(range(480))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "NoneType: is no word list"),
        (TEXT.encode(), "bytes: is no word list"),
        (TEXT, "give io.StringIO"),
        ([], "holds no table"),
        (pd.DataFrame(COLUMNS).iloc[:0], "data frame: no words below the header"),
        (pd.DataFrame(COLUMNS).drop(columns="Gloss"), "data frame, row 1: no column titled CONCEPT"),
        (pd.DataFrame(COLUMNS).pivot(index="Gloss", columns="Language"), "several levels of titles"),
        (pl.LazyFrame(COLUMNS), "a LazyFrame does not give its columns"),
        (COLUMNS | {"Note": ["a"]}, "differ in length .*Note 1"),
        (RECORDS[0], "'ID' is no column"),
        (pd.DataFrame(COLUMNS).to_dict(), "'ID' is no column"),
        ([RECORDS[0], ROWS[1]], "mixes dicts and lists"),
        (io.StringIO(), "call seek"),
        (io.BytesIO("DOCULECT,CONCEPT,IPA\nA,x,é".encode("cp1252")), "^open file, line 2: not UTF-8"),
        (io.TextIOWrapper(io.BytesIO(b"\xe9"), "utf-8"), "open it with 'rb'"),
        (io.BytesIO(b"PK\x03\x04 xl/workbook"), "^open file: cannot be read"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("ignore:Determining the column names")
def test_what_cannot_be_read_is_named(source, message):
    with pytest.raises(UserError, match=message):
        read_wordlist(source)


def test_the_encoding_is_for_bytes_alone():
    text = "DOCULECT,CONCEPT,IPA\nA,x,çé"
    for file in (io.BytesIO(text.encode("cp1252")), io.StringIO(text)):
        assert read_wordlist(file, encoding="cp1252").spellings == ["çé"]


def test_an_open_workbook(write, tmp_path):
    path = tmp_path / "words.xlsx"
    read_cognates(write(TEXT)).write(path)
    assert content(read_wordlist(io.BytesIO(path.read_bytes()))) == content(read_wordlist(path))


def test_an_open_file_stays_open_and_is_never_overwritten(write):
    path = write(gzip.compress(TEXT.encode()), "words.tsv")
    with gzip.open(path, "rt", encoding="utf-8") as file:
        sets = read_cognates(file)
        assert not file.closed
    with pytest.raises(UserError, match="is the input"):
        sets.write(path, overwrite=True)
    with pytest.raises(UserError, match=r"words\.tsv: cannot be read"):
        read_wordlist(file)


def test_a_pycldf_dataset(write, tmp_path):
    export(read_cognates(write(TEXT)), tmp_path / "cldf")
    metadata = tmp_path / "cldf" / "cldf-metadata.json"
    expected = content(read_wordlist(metadata))
    assert content(read_wordlist(pycldf.Dataset.from_metadata(metadata))) == expected
    with metadata.open() as file:
        assert content(read_wordlist(file)) == expected
    without_metadata = pycldf.Dataset.from_data(tmp_path / "cldf" / "forms.csv")
    assert list(read_wordlist(without_metadata).segments) == expected[1]
    with pytest.raises(UserError, match="write or download the dataset first"):
        read_wordlist(pycldf.Wordlist.in_dir(tmp_path / "new", empty_tables=True))


def test_pairs(write):
    pairs = [("maŋa", "maŋo"), ("ʔasu", "aso")]
    expected = read_pairs(write("maŋa\tmaŋo\nʔasu\taso\n"))
    frame = pd.DataFrame(pairs, columns=["a", "b"])
    for source in (pairs, frame, frame.assign(score=0.5), pl.DataFrame(pairs, orient="row")):
        assert read_pairs(source).indices.tolist() == expected.indices.tolist()
    with pytest.raises(UserError, match="is a word list"):
        read_pairs(COLUMNS)


def test_the_frame_of_sets_keeps_the_users_columns():
    words = {"Language": ["A"], "Gloss": ["x"], "FORM": ["ŋa"], "set": ["mine"], "ALIGNMENT": ["?"], "N": [1]}
    [record] = cluster(words, "ldn").to_frame().to_dict("records")
    assert list(record.items()) == [
        *{
            "doculect": "A",
            "concept": "x",
            "form": "ŋa",
            "set": 1,
            "alignment": "ŋ a",
            "confidence": 1,
        }.items(),
        *{"set_IN_SOURCE": "mine", "ALIGNMENT": "?", "N": "1"}.items(),
    ]


@pytest.mark.parametrize("index", [None, "ID", ["Language", "Gloss"]])
def test_the_frame_of_sets_lines_up_with_the_users_rows(index):
    frame = pd.DataFrame(COLUMNS, index=[50, 40, 30, 20, 10])
    frame = frame if index is None else frame.set_index(index)
    joined = frame.join(cluster(frame, "ldn").to_frame()[["form"]])
    assert joined["IPA"].tolist()[:5] == ["maŋa", "maŋo", "asu, kuri", "asu, kuri", "nan"]
    assert joined["form"].tolist() == ["maŋa", "maŋo", "asu", "kuri", "nan", ""]
    selected = read_wordlist(frame, doculects=["Beo"]).to_frame()
    assert selected.index.equals(frame.index[[1, 3]])


def test_a_blank_row_leaves_a_gap_in_the_index():
    assert read_wordlist([RECORDS[0], {}, RECORDS[1]]).to_frame().index.tolist() == [0, 2]


@pytest.mark.parametrize("form_title", ["IPA", "FORM", "form"])
def test_a_frame_is_read_again(write, form_title):
    words = read_wordlist(write(TEXT.replace("IPA", form_title).replace("kuri\t2", "kuri\t2, 4")))
    assert content(read_wordlist(words.to_frame()))[:2] == content(words)[:2]
    sets = cluster(words, "ldn")
    frame = sets.to_frame()
    for source in (frame, write(frame.to_csv(index=False), "frame.csv")):
        again = read_cognates(source)
        assert again.is_result
        assert (again.ids.tolist(), again.alignments) == (sets.ids.tolist(), sets.alignments)
        assert again.wordlist.cognates.tolist() == words.cognates.tolist()
        assert set(again.to_frame()) == set(frame)
        np.testing.assert_allclose(again.confidences, sets.confidences)
    frame.loc[1, "set"] = 99
    assert read_cognates(frame).labels[1] == read_cognates(frame, "set").labels[1] == "99"
    assert cluster(read_wordlist(frame, cognates="set"), "ldn", keep=True).ids[1] == 99


def test_any_other_column_called_set_is_like_any_column():
    sets = read_cognates(COLUMNS | {"set": [1, 2, 3, 3, 3]}, "set")
    assert (sets.ids.tolist(), sets.wordlist.cognates.tolist()) == ([1, 2, 3, 3, 3, 3], [0, 0, 1, 1, -1, 2])
