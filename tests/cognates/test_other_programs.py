"""What we write means the same in spreadsheets, BibTeX, MrBayes, EDICTOR and LingPy."""

import csv
import re
import shutil
import subprocess
from collections import defaultdict

import openpyxl
import pytest

from torchcog import cluster, export, read_cognates, read_wordlist

NOTES = ["=1+1", "-ka", "+ka", "@x", " -ka", "  =x", "-", "-3", "'-ka", "ŋa"]


def rows_of(path, delimiter="\t"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader((line for line in file if not line.startswith("#@")), delimiter=delimiter))


@pytest.fixture
def spreadsheet(table, tmp_path):
    rows = (f"A|-PL|{'-aŋata' if n % 2 else 'taŋata'}|{note}" for n, note in enumerate(NOTES))
    sets = cluster(table("DOCULECT|CONCEPT|IPA|=NOTE", *rows))
    sets.write(tmp_path / "out.csv")
    return sets, tmp_path / "out.csv"


def test_no_cell_of_a_csv_file_is_a_formula(spreadsheet):
    sets, path = spreadsheet
    rows = rows_of(path, ",")
    cells = {*rows[0], *(cell for row in rows for cell in row.values())}
    assert {cell for cell in cells if cell.startswith(("=", "-", "+", "@"))} == {"-3"}
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")  # or Excel would garble the IPA
    back = read_cognates(path)
    assert back.wordlist.table.items()[:4] == sets.wordlist.table.items()
    assert back.alignments == sets.alignments


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_keeps_the_cells_as_text(spreadsheet, tmp_path):
    sets, path = spreadsheet
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--infilter=CSV:44,34,76", "--convert-to", "xlsx", path],
        cwd=tmp_path,
        check=True,
    )
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["D"][1:]
    assert [str(cell.value).strip() for cell in cells if cell.data_type != "f"] == list(map(str.strip, NOTES))
    assert read_wordlist(tmp_path / "out.xlsx").segments == sets.wordlist.segments


def test_a_source_is_escaped_for_bibtex(table, tmp_path):
    cluster(table("DOCULECT|CONCEPT|IPA|SOURCE", r"A|x|ŋa|Li & Wu, 50% of a_b #2 {$1 ~\ Ŋ")).write(
        f"{tmp_path}/out/"
    )
    assert r"Li \& Wu, 50\% of a\_b \#2 \textbraceleft{}\$1 \textasciitilde{}\textbackslash{} Ŋ" in (
        tmp_path / "out" / "sources.bib"
    ).read_text("utf-8")


@pytest.mark.skipif(not shutil.which("mb"), reason="needs MrBayes")
def test_mrbayes_can_partition_by_our_charsets(table, tmp_path):
    concepts = [
        "hand",
        "handle",
        "all",
        "to see (v.)",
        "2",
        "A",
        "end",
        "set",
        "charset",
        "眼",
        "I",
        "i'",
        "taxset",
    ]
    rows = (f"{name}|{c}|ŋa|{n // 2 + 1}" for c in concepts for n, name in enumerate("ABCD"))
    export(read_cognates(table("DOCULECT|CONCEPT|IPA|COGID", *rows)), tmp_path / "m.nex")
    charsets = re.findall(r"CHARSET (\w+)", (tmp_path / "m.nex").read_text("utf-8").partition("MRBAYES")[2])
    partition = f"partition concepts = {len(concepts)}: {', '.join(charsets)}"
    commands = f"execute m.nex\n{partition}\nset partition=concepts\nshowmodel\nquit\n"
    result = subprocess.run(["mb"], input=commands, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert f"dividing characters into {len(concepts)} parts" in result.stdout, result.stdout
    assert "Error" not in result.stdout


def misfits(path, ids="COGIDS"):
    """The partial sets whose pieces of ALIGNMENT differ in length, or from the pieces of TOKENS."""
    lengths = defaultdict(set)
    unfit = set()
    for row in rows_of(path):
        pieces = zip(row[ids].split(), row["ALIGNMENT"].split("+"), row["TOKENS"].split("+"), strict=True)
        for id_, aligned, tokens in pieces:
            lengths[id_].add(len(aligned.split()))
            if [x for x in aligned.split() if x != "-"] != tokens.split():
                unfit.add(id_)
    return unfit | {id_ for id_, set_lengths in lengths.items() if len(set_lengths) > 1}


def test_alignments_fit_the_partial_cognates(table, tmp_path):
    sets = cluster(table("DOCULECT|CONCEPT|IPA", "A|x|taŋa-li", "B|x|-lin", "C|x|taŋ=lin#ko", "D|x|li-taŋa"))
    sets.write(tmp_path / "first.tsv", "edictor")
    assert [row["ALIGNMENT"] for row in rows_of(tmp_path / "first.tsv")] == [
        "t a ŋ a + l i -",
        "l i n",
        "t a ŋ - + l i n + k o",
        "l i - + t a ŋ a",
    ]
    assert not misfits(tmp_path / "first.tsv")

    corrected = (tmp_path / "first.tsv").read_text("utf-8").replace("t a ŋ - +", "t a - ŋ +")
    (tmp_path / "first.tsv").write_text(corrected, "utf-8")
    export(read_cognates(tmp_path / "first.tsv"), tmp_path / "second.tsv")
    assert (tmp_path / "second.tsv").read_text("utf-8") == corrected


def test_edictor_is_told_not_to_end_a_morpheme_at_a_tone(table, tmp_path):
    cluster(table("DOCULECT|CONCEPT|IPA", "A|x|ŋa⁵⁵li²¹-ko³³", "B|x|ko³³")).write(
        tmp_path / "out.tsv", "edictor"
    )
    assert (tmp_path / "out.tsv").read_text("utf-8").endswith("\n#@split_on_tones=false\n")


def test_the_alignments_of_liusinitic_fit_our_partial_cognates_and_the_experts(real_data, tmp_path):
    sets = cluster("cldf/liusinitic")
    for flavour in ("typed", "edictor"):
        sets.write(tmp_path / "ours.tsv", flavour)
        assert not misfits(tmp_path / "ours.tsv")
    export(read_cognates("cldf/liusinitic"), tmp_path / "experts.tsv")
    assert misfits(tmp_path / "experts.tsv") <= {"0"}


@pytest.mark.parametrize(
    "name", ["cldf/leeainu", "cldf/liusinitic", "lexibank/savelyevturkic", "lexibank/sidwellvietic"]
)
def test_lingpy_aligns_our_tables_from_public_datasets(lingpy, real_data, tmp_path, name):
    cluster(real_data / name, "ldn").write(tmp_path / "ours.tsv", "edictor")
    export(read_cognates(real_data / name), tmp_path / "experts.tsv")
    for table in ("ours.tsv", "experts.tsv"):
        assert len(lingpy.Alignments(str(tmp_path / table), ref="cogid").msa["cogid"]) > 100


def test_lingpy_aligns_our_table_from_cldf(lingpy, cases, tmp_path):
    sets = cluster(cases / "cldf_phonemic")
    sets.write(tmp_path / "out.tsv", "edictor")
    [alignment] = lingpy.Alignments(str(tmp_path / "out.tsv"), ref="cogid").msa["cogid"].values()
    assert list(map(" ".join, alignment["alignment"])) == sets.alignments
