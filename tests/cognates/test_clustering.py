import random

import numpy as np
import pytest
import torch

import torchcog
from torchcog import b_cubed, cluster
from torchcog.cognates.clustering.partitioner import PARTITION_METHODS
from torchcog.core.catalogue import model_class, model_names
from torchcog.data.registry import locate

HEADER = "DOCULECT|CONCEPT|IPA"


def test_b_cubed_of_a_worked_example():
    # Concept x: precision (2/3 + 2/3 + 1/3 + 1) / 4, recall (1 + 1 + 1/2 + 1/2) / 4. Concept y is right.
    score = b_cubed(gold=list("aabba"), predicted=[1, 1, 1, 2, 1], concepts=list("xxxxy"))
    assert score == pytest.approx(((2 / 3 + 1) / 2, (3 / 4 + 1) / 2, (12 / 17 + 1) / 2))


def test_words_without_a_gold_set_are_not_scored_and_uncoded_words_are_alone(table):
    rows = "A|x|mata|1", "B|x|mata|0", "C|x||1", "D|x||2"
    assert cluster(table(HEADER + "|COGID", *rows)).score() == pytest.approx((1, 2 / 3, 0.8))


@pytest.mark.parametrize("method", PARTITION_METHODS)
@pytest.mark.parametrize("model", model_names("cognates"))
def test_ids_count_from_one_and_never_cross_concepts(table, model, method):
    rows = "A|eye|mata", "A|two|mata", "B|eye|ʃiŋ", "B|eye|mada", "C|two|mata", "D|eye|%mata", "E|eye|%mata"
    assert cluster(table(HEADER, *rows), model, partition=method).ids.tolist() == [1, 2, 3, 1, 2, 4, 4]


@pytest.mark.parametrize("method", PARTITION_METHODS)
def test_a_distance_at_the_threshold_links(table, method):
    wordlist = table(HEADER, "A|x|matak", "B|x|matiŋ")
    assert [cluster(wordlist, "ldn", threshold=t, partition=method).ids.max() for t in (0.39, 0.4)] == [2, 1]


@pytest.mark.parametrize("model", ["ldn", "online_pmi"])
def test_the_extreme_thresholds(model):
    wordlist = torchcog.read_wordlist("sample")
    n_forms = len(set(zip(wordlist.concepts, wordlist.form_ids, strict=True)))
    assert cluster(wordlist, model, threshold=0).ids.max() == n_forms
    assert cluster(wordlist, model, threshold=1, partition="components").ids.max() == 40


def test_long_words_count_to_their_end(table):
    start = "mata" * 25
    rows = f"A|x|{start}{'ʃi' * 150}", f"B|x|{start}{'ŋo' * 150}", f"C|x|{start}{'ŋo' * 149}"
    assert cluster(table(HEADER, *rows), "ldn").ids.tolist() == [1, 2, 2]


@pytest.mark.parametrize("model", model_names("cognates"))
def test_a_list_of_loans_alone(table, model):
    wordlist = table(HEADER, "A|x|%la", "B|x|%la")
    assert cluster(wordlist, model).ids.tolist() == [1, 1]
    assert cluster(wordlist, model, loans="apart").ids.tolist() == [1, 2]


def test_a_word_that_was_borrowed_once_and_then_inherited_is_one_set(cases):
    assert cluster(cases / "inherited_loans.tsv").ids.tolist() == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("loans", "expected"), [("together", [1, 2, 2, 3]), ("apart", [1, 2, 3, 4]), ("ignore", [1, 1, 1, 2])]
)
def test_marked_loans_join_inherited_words_only_on_request(cases, loans, expected):
    assert cluster(cases / "loan_flag_L.tsv", loans=loans).ids.tolist() == expected


@pytest.mark.parametrize("model", model_names("cognates"))
def test_the_sets_depend_on_neither_row_order_nor_threads(write, model):
    lines = locate("sample")[0].read_text(encoding="utf-8").splitlines()
    header, *rows = (line for line in lines if not line.startswith("#"))

    def sets(threads):
        torch.set_num_threads(threads)
        result = cluster(write("\n".join([header, *rows])), model)
        ids = np.array(result.wordlist.table.columns[0])
        return {frozenset(ids[result.ids == cogid]) for cogid in result.ids}

    expected = sets(1)
    random.Random(0).shuffle(rows)
    assert sets(3) == expected


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("model", ["ldn", "online_pmi"])
def test_the_gpu_finds_the_same_sets(real_data, model):
    wordlist = torchcog.read_wordlist("cleaned/ielex")
    assert (cluster(wordlist, model, device="cuda").ids == cluster(wordlist, model, device="cpu").ids).all()
    on_gpu, on_cpu = (torchcog.OnlinePMI().fit(wordlist, device) for device in ("cuda", "cpu"))
    assert on_gpu.table.equal(on_cpu.table)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("model", model_names("cognates"))
def test_every_model_trains_and_scores_alike_on_the_gpu(real_data, model):
    wordlist = torchcog.read_wordlist("cleaned/mayan")
    on_gpu, on_cpu = (
        cluster(wordlist, model_class(model)().fit(wordlist, x), device=x) for x in ("cuda", "cpu")
    )
    assert on_gpu.score().f == pytest.approx(on_cpu.score().f, abs=0.003)


@pytest.mark.parametrize("slip", ["stone.", "Stone.", "stone . ", "stone．"])
def test_a_full_stop_makes_no_other_concept(table, slip):
    wordlist = table(HEADER, "A|stone|batu", f"B|{slip}|batu", "C|stone|watu")
    assert wordlist.concept_names == ["stone"]
    assert cluster(wordlist).ids.tolist() == [1, 1, 1]


def test_a_full_stop_counts_where_most_doculects_have_both_concepts(table):
    rows = "A|no|ŋa", "A|no.|ŋa", "B|no|ŋa", "B|no.|ŋa", "C|no.|ŋa", "C|.|ŋa"
    assert table(HEADER, *rows).concept_ids.tolist() == [0, 1, 0, 1, 1, 2]


def test_a_full_stop_is_passed_over_where_letter_case_counts(table):
    rows = "A|May|ŋa", "A|may|ŋa", "B|May|ŋa", "B|may.|ŋa"
    assert table(HEADER, *rows).concept_ids.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    "setting", [{"threshold": 2}, {"partition": "x"}, {"seed": -1}, {"by": "x"}, {"loans": "x"}, {"keep": 1}]
)
def test_a_bad_setting_is_named_before_the_list_is_read(setting):
    [(key, value)] = setting.items()
    with pytest.raises(torchcog.UserError, match=f"^{key}={value}: "):
        cluster("no such file.tsv", **setting)


def test_doculects_and_concepts_select_from_a_word_list_or_from_records(table):
    rows = "Aka|eye|ŋata", "Aka|two|dua", "Beo|eye|ʃiku", "Cia|eye|ŋata", "Cia|two|dua"
    records = [dict(zip(HEADER.split("|"), row.split("|"), strict=True)) for row in rows]
    wordlist = table(HEADER, *rows)
    assert cluster(wordlist, "ldn").wordlist is wordlist
    for source in wordlist, records:
        sets = cluster(source, "ldn", doculects=["Aka", "Cia"], concepts="eye")
        assert list(sets.wordlist.doculects) == ["Aka", "Cia"]
        assert sets.ids.tolist() == [1, 1]


@pytest.mark.parametrize("wanted", ["stone", "stone.", "Stone"])
def test_a_selected_concept_keeps_the_rows_that_end_it_with_a_full_stop(table, wanted):
    rows = "DOCULECT|CONCEPT|IPA", "Aka|stone|batu", "Beo|stone.|watu", "Aka|eye|mata"
    assert table(*rows, concepts=wanted).spellings == ["batu", "watu"]
