"""Alignments and confidences, their columns, and the table for EDICTOR and LingPy."""

import numpy as np
import pytest

from torchcog import UserError, cluster, export, read_cognates, read_wordlist

HEADER = "DOCULECT|CONCEPT|TOKENS|COGID"


@pytest.mark.parametrize(
    "rows",
    [
        ["w ɔː t ə -", "v a s ə r", "v a t - n"],
        ["t a + l i", "- - + l i", "t o + r i"],
        ["kʰ a ²¹ + tʰ a ²⁴", "- - - - t a ⁵⁵"],
        ["s t eː l a", "- t ai r a", "s t e l -"],
        ["m a в a", "m a - a"],
    ],
)
def test_a_set_is_aligned_in_its_own_segments(table, rows):
    wordlist = table(HEADER, *(f"A|x|{row.replace('-', '')}|1" for row in rows), transcription="ipa")
    assert read_cognates(wordlist).alignments == rows


def test_a_hyphen_in_a_form_is_no_gap(table):
    assert cluster(table("DOCULECT|CONCEPT|IPA", "A|x|ŋa-ta", "B|x|%ŋata", "C|x|?")).alignments == [
        "ŋ a + t a",
        "ŋ a t a",
        "",
    ]


def test_the_order_of_the_rows_changes_no_alignment_or_confidence(table):
    first = cluster("sample")
    rows = ["|".join(row) for row in zip(*first.wordlist.table.columns, strict=True)]
    second = cluster(table("|".join(first.wordlist.table.titles), *reversed(rows)))
    assert second.alignments[::-1] == first.alignments
    np.testing.assert_allclose(second.confidences[::-1], first.confidences)


def test_confidence_is_the_expected_b_cubed_f(table):
    forms = "ŋaŋa", "ŋaŋa", "ŋati", "kolu", "%ŋaŋa", "?"
    sets = cluster(
        table("DOCULECT|CONCEPT|IPA", *(f"A|x|{form}" for form in forms)), "ldn", partition="components"
    )
    assert sets.ids.tolist() == [1, 1, 1, 2, 3, 0]
    # ŋati is right at the threshold, so it is cognate with each ŋaŋa by a half.
    np.testing.assert_allclose(sets.confidences, [5 / 5.5, 5 / 5.5, 4 / 5, 1, 1, np.nan])


@pytest.mark.parametrize(
    ("own", "added", "added_by_rerun"),
    [
        ("NOTE", "COGID ALIGNMENT CONFIDENCE", "AUTOCOGID AUTOALIGNMENT AUTOCONFIDENCE"),
        ("cogid", "AUTOCOGID ALIGNMENT CONFIDENCE", ""),
        ("COGID|Alignment", "AUTOCOGID AUTOALIGNMENT CONFIDENCE", ""),
        ("Confidence|COGID", "AUTOCOGID ALIGNMENT AUTOCONFIDENCE", ""),
    ],
)
def test_a_result_replaces_only_an_earlier_one(table, tmp_path, own, added, added_by_rerun):
    wordlist = table(f"DOCULECT|CONCEPT|IPA|{own}", "A|x|ŋa" + "|7" * len(own.split("|")))
    cluster(wordlist).write(tmp_path / "1.tsv")
    cluster(tmp_path / "1.tsv").write(tmp_path / "2.tsv")
    first, second = (read_wordlist(tmp_path / name).table for name in ("1.tsv", "2.tsv"))
    assert first.items() == [
        *wordlist.table.items(),
        *zip(added.split(), [("1",), ("ŋ a",), ("1.00",)], strict=True),
        ("PROPOSED_SET", ("1",)),
    ]
    assert second.titles == first.titles + added_by_rerun.split()


def test_a_result_is_not_scored_against_itself(table, tmp_path):
    cluster(table("DOCULECT|CONCEPT|IPA|COGNATE_CLASS", "A|x|ŋa|a", "B|x|ŋa|b")).write(tmp_path / "out.tsv")
    assert read_wordlist(tmp_path / "out.tsv").cognates.tolist() == [0, 1]
    assert read_cognates(tmp_path / "out.tsv").ids.tolist() == [1, 1]


def test_corrected_alignments_stay_and_stale_ones_are_made_anew(table):
    rows = "A|x|ŋ a|1|ŋ a ( - )", "B|x|ŋ a|1|ŋ - ( a )", "A|y|t a|2|t a", "B|y|t a m|2|t a m"
    assert read_cognates(table(HEADER + "|ALIGNMENT", *rows)).alignments == [
        "ŋ a ( - )",
        "ŋ - ( a )",
        "t a -",
        "t a m",
    ]


def test_a_list_without_sets_cannot_be_exported(table):
    with pytest.raises(UserError, match="run `torchcog cluster` first"):
        read_cognates(table("DOCULECT|CONCEPT|IPA", "A|x|ŋa"))
    with pytest.raises(UserError, match="no word is coded in COGID"):
        read_cognates(table(HEADER, "A|x|ŋ a|0"))


def test_lingpy_loads_every_row_of_any_table(lingpy, write, tmp_path):
    rows = ["@author:x", "Variety;Meaning;IPA;ID;Gloss;Note;Note;COGID", 'Aka;x;ŋa;a1;y;"two\nlines";;1']
    rows += ["aka ;x;ŋa, ko;a1;Y;;b;-1", "Beo;x;?;;z;;;1", "#@formatter=COGID"]
    export(read_cognates(write("\n".join(rows), "in.csv"), concept="Meaning"), tmp_path / "out.tsv")
    loaded = lingpy.Wordlist(str(tmp_path / "out.tsv"))
    assert [loaded[id_, "doculect"] for id_ in (1, 2, 3, 4)] == ["Aka", "Aka", "Aka", "Beo"]
    assert [loaded[id_, "cogid"] for id_ in loaded] == [1, 2, 3, 1]
    assert [loaded[id_, "cogid_in_source"] for id_ in loaded] == ["1", "-1", "-1", "1"]
    assert [loaded[1, title] for title in ("form_id", "gloss_in_source", "note")] == ["a1", "y", "two lines"]
    assert (tmp_path / "out.tsv").read_text("utf-8").endswith("@author:x\n#@formatter=COGID\n")


def test_lingpy_takes_our_alignments_and_we_read_what_it_writes(lingpy, tmp_path):
    sets = cluster("sample")
    sets.write(tmp_path / "out.tsv", "edictor")
    loaded = lingpy.Alignments(str(tmp_path / "out.tsv"), ref="autocogid")
    assert [" ".join(loaded[id_, "alignment"]) for id_ in loaded] == sets.alignments
    loaded.calculate("tree", ref="autocogid")
    loaded.output("tsv", filename=str(tmp_path / "lingpy"), ignore=[])
    assert sorted(read_cognates(tmp_path / "lingpy.tsv").alignments) == sorted(sets.alignments)
