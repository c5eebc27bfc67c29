"""By default, words are compared within families if a list names several."""

import logging

import numpy as np
import pytest

from torchcog import cluster, cognate_graph, export, read_wordlist

HEADER = "DOCULECT|FAMILY|CONCEPT|IPA"


@pytest.mark.parametrize("model", ["adaptive", "online_pmi", "lexstat"])
def test_look_alikes_of_two_families_stay_apart(cases, caplog, model):
    caplog.set_level(logging.INFO, "torchcog")
    sets = cluster(cases / "two_families.tsv", model)
    assert sets.ids.tolist() == [1, 2, 3]
    assert "within each of 2 families: IE, Pama-Nyungan; by=world" in caplog.text
    assert cognate_graph(sets, "ldn").number_of_edges() == 0
    assert cluster(cases / "two_families.tsv", model, by="world").ids.tolist() == [1, 1, 2]


@pytest.mark.parametrize("no_family", ["", "?", "isolate", "Unclassified", "#N/A"])
def test_no_word_is_left_uncoded_for_lack_of_a_family(table, caplog, no_family):
    families = ["IE", "Uralic", no_family, no_family]
    wordlist = table(
        HEADER, *(f"{name}|{family}|dog|dɔg" for name, family in zip("ABCD", families, strict=True))
    )
    assert cluster(wordlist).ids.tolist() == [1, 2, 3, 3]
    assert "2 doculect(s) in no family are compared only with each other: C, D" in caplog.text
    assert cluster(wordlist, by="family").ids.tolist() == [1, 2, 0, 0]


@pytest.mark.parametrize(
    "families",
    [
        ("Austroasiatic", "Austro-Asiatic", "austroasiatic "),
        ("Uralic", "", "Uralic, Finnic"),
        ("Tupí", "Tupi (Guaraní)", "Tupi > Monde"),
        ("", "", ""),
    ],
)
def test_one_family_is_compared_as_a_whole(table, families):
    wordlist = table(
        HEADER, *(f"{name}|{family}|dog|dɔg" for name, family in zip("ABC", families, strict=True))
    )
    assert cluster(wordlist).ids.tolist() == [1, 1, 1]


def test_a_slip_in_one_row_makes_no_family(table):
    rows = "A|Uralic|dog|dɔg", "B|Uralic|eye|ŋa", "B|Uralic|sun|ko", "B|Uralik|dog|dɔg"
    assert cluster(table(HEADER, *rows)).ids.tolist() == [1, 2, 3, 1]


@pytest.mark.parametrize(
    ("title", "cells", "n_sets"),
    [("family", ("kaiŋa", "whanau"), 4), ("Language family", ("IE", "Uralic"), 4)],
)
def test_a_wide_sheet_may_have_families_or_words_for_family(table, title, cells, n_sets):
    wordlist = table(f"Language|dog|eye|{title}", f"A|asu|ŋata|{cells[0]}", f"B|asu|ŋata|{cells[1]}")
    assert bool(wordlist.families) == (len(wordlist) == 4) == (title != "family")
    assert cluster(wordlist, "ldn").ids.max() == n_sets


def test_morphemes_stay_within_families_too(table):
    sets = cluster(table(HEADER, "A|X|ear|ta-ŋi", "B|Y|ear|ta-ŋi", "C||ear|ta-ŋi"))
    assert sets.parts.labels == ["1 2", "3 4", "5 6"]


def test_kept_sets_may_cross_families(table):
    rows = "A|X|dog|dɔg|4", "B|Y|dog|dɔg|4", "C|Y|dog|dɔk|", "D|Z|dog|dɔg|"
    assert cluster(table(HEADER + "|COGID", *rows), keep=True).ids.tolist() == [4, 4, 4, 5]


@pytest.fixture(scope="module")
def official_asjp(real_data):
    return read_wordlist(real_data / "formats" / "asjp21")


def test_the_official_asjp_has_the_classes_of_the_native_lists(official_asjp, write):
    entries = "".join(f"1 I\t{form} //\n" for form in official_asjp.spellings)
    native = read_wordlist(write("ANY{A.B|A@A}\n 1 0.0 0.0 1\n" + entries))
    assert official_asjp.transcription == "asjp"
    assert official_asjp.segments == native.segments
    assert official_asjp.form_ids.tolist() == native.form_ids.tolist()


@pytest.mark.parametrize(
    ("classification", "english", "tok_pisin"),
    [
        ("wals", "IE", ""),
        ("ethnologue", "Indo-European", ""),
        ("glottolog", "Indo-European", "Indo-European"),
    ],
)
def test_the_official_asjp_has_three_classifications(
    official_asjp, tmp_path, classification, english, tok_pisin
):
    sets = cluster(official_asjp, "ldn", classification=classification)
    export(sets, tmp_path / "out.tsv")
    for wordlist in (official_asjp, read_wordlist(tmp_path / "out.tsv")):
        family_of = dict(zip(wordlist.doculects, wordlist.family_names(classification), strict=True))
        assert (family_of["ENGLISH"], family_of["TOK_PISIN"]) == (english, tok_pisin)
    of_english, of_tok_pisin = (
        set(sets.ids[np.array(wordlist.doculects) == x]) for x in ("ENGLISH", "TOK_PISIN")
    )
    assert bool(of_english & of_tok_pisin) == (english == tok_pisin)
    assert sets.ids.all()
