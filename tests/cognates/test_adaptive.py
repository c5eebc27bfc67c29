import random
from dataclasses import replace

import numpy as np
import pycldf
import pytest
import torch

from torchcog import Adaptive, UserError, b_cubed, cluster, read_cognates, read_wordlist
from torchcog.cognates.io.datasets import read_data
from torchcog.cognates.models.adaptive import regularity
from torchcog.cognates.models.adaptive.block import Block
from torchcog.cognates.models.adaptive.dividing import MAX_SYNONYMS, divide_into_blocks
from torchcog.cognates.models.adaptive.pair_features import FEATURE_GROUPS, pair_features
from torchcog.cognates.models.adaptive.vocabulary import Vocabulary

HEADER = "DOCULECT|CONCEPT|IPA|COGID"


def family(name="A", n_doculects=4, n_concepts=60, shift=("", ""), seed=0):
    """Rows of a family in which every second doculect has shifted its sounds, and a word in three is new."""
    rng = random.Random(f"{name}{seed}")
    rows = []

    def word():
        return "".join(rng.choice("ptkmnslr") + rng.choice("aiuə") for _ in range(3))

    for concept in range(n_concepts):
        root = word()
        for doculect in range(n_doculects):
            form, code = (root, ord(name)) if rng.random() < 2 / 3 else (word(), 1000 * ord(name) + doculect)
            form = form.translate(str.maketrans(*shift)) if doculect % 2 else form
            rows.append(f"{name}{doculect}|c{concept}|{form}|{code}")
    return rows


def vocabulary(wordlist):
    words = Vocabulary.of(Adaptive().make_nodes(wordlist, None))
    return words[np.lexsort((words.doculects, words.concepts))]


def test_it_finds_cognates_that_regular_changes_have_hidden(table):
    wordlist = table(HEADER, *family(n_doculects=2, n_concepts=200, shift=("ptkms", "hrʃwg")))
    assert cluster(wordlist).score().recall > 0.98 > 0.95 > cluster(wordlist, "pmi_lang").score().recall


def test_unrelated_languages_share_next_to_nothing(table):
    rows = [row for name in "ABCDEF" for row in family(name, n_doculects=1)]
    assert cluster(table(HEADER, *rows)).score().precision > 0.95


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["A|x|ŋa|"], [1]),
        (["A|x|ŋa|", "A|y|ŋa|"], [1, 2]),
        (["|x|maŋa|", "|x|maŋa|", "|x|maŋo|"], [1, 1, 1]),
        (["A|x|hænd|", "B|x|hant|", "C|x|ɾuka|"], [1, 1, 2]),
        (["A|x|" + "ŋa" * 500 + "|", "B|x|" + "ŋa" * 499 + "|", "C|x|ʔ|"], [1, 1, 2]),
    ],
)
def test_the_smallest_lists_and_the_longest_words(table, rows, expected):
    sets = cluster(table(HEADER, *rows))
    assert sets.ids.tolist() == expected
    assert ((sets.confidences > 0) & (sets.confidences <= 1)).all()


def test_a_concept_never_counts_toward_its_own_correspondences(table):
    """Against the formula, with the other concepts counted afresh for each column."""
    block = Block(vocabulary(table(HEADER, *family(n_doculects=3, n_concepts=6, shift=("p", "h")))))
    aligned = regularity.AlignedPairs(block, Adaptive.load().scoring, torch.device("cpu"))
    probabilities = np.random.default_rng(0).random(len(block), np.float32)
    starts, symbols, shares = aligned.classes
    pairs = np.arange(len(block)).repeat(np.diff(starts))
    expected = np.zeros(len(block))
    for (x, y), pair, ratio in zip(symbols, pairs, aligned.pmi_ratios, strict=True):
        weights = probabilities[pairs] * (block.concepts[pairs] != block.concepts[pair])
        same = (symbols == (x, y)).all(1)
        mirrored = (symbols == (y, x)).all(1)
        at_random = 2 / 3 * weights.sum() * shares[-1, x] * shares[-1, y] * (1 + (x != y))
        ratio = (2 / 3 * weights @ (same | mirrored) + 3) / (at_random + 3 / ratio)
        weights *= block.doculect_pairs[pairs] == block.doculect_pairs[pair]
        at_random = (
            weights.sum()
            * shares[block.doculects[block.first[pair]], x]
            * shares[block.doculects[block.second[pair]], y]
        )
        expected[pair] += np.log((weights @ same + 0.7) / (at_random + 0.7 / ratio))
    np.testing.assert_allclose(aligned.regularity(probabilities).classes, expected, atol=1e-4)


@pytest.mark.parametrize("group", FEATURE_GROUPS)
def test_without_masks_the_features_of_a_group(table, group):
    block = Block(vocabulary(table(HEADER, *family(n_concepts=10), *family(n_concepts=3, seed=1))))
    arguments = block, Adaptive.load().scoring, torch.device("cpu")
    whole = pair_features(*arguments, (), use_codes=False).values
    ablated = pair_features(*arguments, [group], use_codes=False).values
    groups = np.repeat(list(FEATURE_GROUPS), list(FEATURE_GROUPS.values()))
    is_masked = np.isin(groups, [group, "segments"] if group == "correspondences" else [group])
    assert whole.any(0).all()
    assert ablated.any(0).tolist() == (~is_masked).tolist()
    if group not in ("correspondences", "segments"):  # from which other groups are computed
        assert ablated[:, ~is_masked].equal(whole[:, ~is_masked])


def test_both_back_ends_give_the_same_sets(table, device):
    wordlist = table(HEADER, *family(n_doculects=3, n_concepts=4))
    assert cluster(wordlist, device=device).score().f == 1


def test_relatives_share_a_block_and_no_block_is_too_large(table):
    wordlist = table(HEADER, *family("A"), *family("B"), *family("C"))
    words = vocabulary(wordlist)
    assert (
        sorted(sorted(set(words.doculects[members])) for members in divide_into_blocks(words, 5))
        == np.arange(12).reshape(3, 4).tolist()
    )
    synonyms = vocabulary(
        table(HEADER, *(row.replace(f"|c{n}|", "|x|") for n, row in enumerate(family("A", 1))))
    )
    assert max(map(len, divide_into_blocks(synonyms, 2))) == 2 * MAX_SYNONYMS


@pytest.mark.parametrize("keep", [False, True])
def test_the_sets_of_blocks_are_joined(table, keep):
    wordlist = table(HEADER, *family(n_doculects=12))
    half = replace(wordlist, codes=wordlist.codes.select(wordlist.codes.words % 2 == 1))
    sets = cluster(half, Adaptive.load().changed(block=4), keep=keep)
    assert b_cubed(wordlist.cognates, sets.ids, wordlist.concept_ids).f > 0.9


@pytest.mark.parametrize("model", ["adaptive", "online_pmi", "lexstat"])
def test_expert_codes_are_kept_and_only_the_rest_is_placed(cases, model):
    sets = cluster(
        cases / "keep_expert_codes.tsv", model, keep=True, threshold=0.7 if model == "online_pmi" else None
    )
    assert sets.ids.tolist() == [70, 70, 71, 70, 72]
    assert sets.confidences[:3].tolist() == [1, 1, 1]


def test_kept_codes_hold_against_the_forms_and_stay_unique(table):
    rows = "A|x|maŋa|1", "B|x|maŋa|2", "C|x|?|2", "D|x|%ko|1", "A|y|tu|1", "B|y|tu|-1", "C|y|li|y-A", "D|y|?|"
    assert cluster(table(HEADER, *rows), keep=True).ids.tolist() == [1, 2, 2, 1, 3, 4, 5, 0]
    with pytest.raises(UserError, match="no cognate sets to keep"):
        cluster(table(HEADER, "A|x|ŋa|"), keep=True)


def test_without_keep_the_lists_own_codes_play_no_part():
    wordlist = read_wordlist("sample")
    assert (cluster(wordlist).ids == cluster(replace(wordlist, codes=None)).ids).all()


def test_partial_cognates(cases, tmp_path):
    sets = cluster(cases / "boundary_at_edge.tsv")
    assert sets.parts.sets.wordlist.segments[2] == ("l", "i")
    sets.write(tmp_path / "out.tsv")
    table = read_wordlist(tmp_path / "out.tsv").table
    assert table.cells("COGIDS") == table.cells("AUTOCOGIDS") == ("1 2", "2", "1 2")
    assert sets.parts.sets.score().f == 1
    assert cluster(cases / "boundary_at_edge.tsv", partial=False).parts is cluster("sample").parts is None

    sets.write(f"{tmp_path}/cldf/")
    [dataset] = pycldf.iter_datasets(tmp_path / "cldf")
    assert dataset.validate()
    parts = [row for row in dataset["CognateTable"] if row["Cognate_Detection_Method"] == "torchcog partial"]
    assert ["".join(dataset.get_subsequence(row)) for row in parts] == ["ta", "li", "li", "to", "ri"]
    assert read_cognates(tmp_path / "cldf").wordlist.table.cells("AUTOCOGIDS") == ["1 2", "2", "1 2"]


def test_fitting_is_repeatable_and_remembers_its_lists(table, tmp_path):
    wordlist = table(HEADER, *family())
    model = Adaptive(steps=100).fit(wordlist)
    model.save(tmp_path)
    torch.set_num_threads(1)
    again = Adaptive(steps=100).fit(table(HEADER, *reversed(family())))
    torch.testing.assert_close(Adaptive.load(tmp_path).state_dict(), again.state_dict(), rtol=0, atol=0)
    other = table(HEADER, *family(seed=1))
    assert cluster(other, model).score().f > 0.95
    assert (model.was_fitted_on(table(HEADER, *family()[:50])), model.was_fitted_on(other)) == (True, False)


def test_expert_codes_help_with_the_other_concepts(real_data):
    wordlist = read_wordlist("extra/list2017/chinese")
    is_coded = wordlist.concept_ids % 2 == 0
    half = replace(wordlist, codes=wordlist.codes.select(is_coded[wordlist.codes.words]))
    alone, helped = (cluster(half, keep=keep, partial=False).ids[~is_coded] for keep in (False, True))
    gold = wordlist.cognates[~is_coded]
    concepts = wordlist.concept_ids[~is_coded]
    assert b_cubed(gold, helped, concepts).f > b_cubed(gold, alone, concepts).f + 0.01


def test_the_shipped_weights_know_what_they_were_fitted_on(real_data):
    model = Adaptive.load()
    assert all(
        model.was_fitted_on(wordlist)
        for name in ("cleaned", "table2")
        for wordlist in read_data(name).values()
    )
    assert not any(map(model.was_fitted_on, read_data("cldf").values()))
