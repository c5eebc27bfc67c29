import math
import random
from itertools import combinations

import numpy as np
import pytest
import torch
from rapidfuzz.distance import Levenshtein

import torchcog
from torchcog import ALPHABET, PMILang, UserError, dp
from torchcog.cognates.data.selection import Selection
from torchcog.cognates.models.pmi_lang.pooled_lists import PooledLists
from torchcog.dp import cpu


def pooled(*wordlists, **selection):
    return PooledLists(wordlists, "words", Selection(**selection))


def spelled(words):
    rows = zip(words.sounds.tolist(), words.lengths.tolist(), strict=True)
    return ["".join(ALPHABET[x] for x in sounds[:length]) for sounds, length in rows]


def derc(a, b, n_concepts):
    """From the definition. Each doculect maps concepts to lists of forms."""
    ldn = {
        (i, j): min(Levenshtein.normalized_distance(x, y) for x in a[i] for y in b[j]) for i in a for j in b
    }
    others = [d for (i, j), d in ldn.items() if i != j]
    logs = []
    for same_concept in (ldn[i, i] for i in a if i in b):
        ranks = range(sum(d < same_concept for d in others) + 1, sum(d <= same_concept for d in others) + 2)
        logs.append(np.mean([-math.log(rank / (len(others) + 1)) for rank in ranks]))
    erc = math.sqrt(len(logs)) * (np.mean(logs) - 1) if logs else -math.sqrt(n_concepts)
    most = math.sqrt(n_concepts) * (math.log(n_concepts**2 - n_concepts + 1) - 1)
    return (most - erc) / (most + math.sqrt(n_concepts))


def test_doculect_distances_follow_the_definition(table, monkeypatch):
    monkeypatch.setattr(cpu, "pairs_per_call", lambda: 1000)
    rng = random.Random(0)

    def forms():
        return ["".join(rng.choices("ptkai", k=rng.randint(1, 5))) for _ in range(rng.randint(1, 2))]

    lists = [{concept: forms() for concept in rng.sample(range(9), 7)} for _ in range(4)]
    lists += [lists[0], {9: ["pa"]}]
    rows = (f"{d}|{c}|{form}" for d, words in enumerate(lists) for c in words for form in words[c])
    pairs = list(combinations(range(len(lists)), 2))
    distances = pooled(table("DOCULECT|CONCEPT|ASJP", *rows)).distances(
        np.array(pairs), dp.Scoring.unit_cost(41), True
    )
    assert distances.tolist() == pytest.approx([derc(lists[a], lists[b], 10) for a, b in pairs])


def test_related_doculects_are_of_one_branch_and_give_their_closest_synonyms(table):
    sample = torchcog.read_wordlist("sample")
    names = sorted(set(sample.doculects))
    related = pooled(sample).related(0.7, 10**6, np.random.default_rng(0))
    related_names = {frozenset(names[index] for index in pair) for pair in related}
    assert (
        {"Dutch", "German"} in related_names
        and {"Italian", "Spanish"} in related_names
        and {"English", "Spanish"} not in related_names
    )

    rows = "A|x|mata, lino", "B|x|sup, lina, mot", "A|y|ka", "B|y|Ni", "B|z|po", "A|z|%po"
    lists = pooled(table("DOCULECT|CONCEPT|ASJP", *rows))
    a, b = (spelled(lists.words[side]) for side in lists.potential_cognates(np.array([[0, 1]])).T)
    assert sorted(zip(a, b, strict=True)) == [("ka", "Ni"), ("lino", "lina")]


def test_the_scores_are_the_pmi_of_the_probable_cognates_under_them():
    lists = pooled(torchcog.read_wordlist("sample"))
    model = PMILang(trials=0, passes=100)
    PMILang.fit_together([model], lists)
    pairs = lists.potential_cognates(lists.related(0.7, 10**6, np.random.default_rng(0)))
    a, b = (lists.words[side] for side in pairs.T)
    probable = dp.alignment_scores(a, b, model.scoring) >= 4
    counts = dp.aligned_counts(a[probable], b[probable], model.scoring)
    counts = counts + counts.T + 0.005
    frequencies = lists.sound_frequencies()
    pmi = (counts / counts.sum() / frequencies.outer(frequencies)).log().float()
    assert 0 < probable.sum() < len(a) and model.scoring[1:] == (-2.5, -1.75)
    torch.testing.assert_close(model.table[counts > 1], pmi[counts > 1])


def test_the_search_brings_related_doculects_closer():
    sample = torchcog.read_wordlist("sample")
    lists = pooled(sample)
    related = lists.related(0.7, 10**6, np.random.default_rng(0))
    before, after = (PMILang(trials=n, gap_open=-9, gap_extend=-9).fit(sample).scoring for n in (0, 60))
    assert lists.distances(related, after).mean() < lists.distances(related, before).mean() - 0.005
    assert -9 < after.gap_open <= after.gap_extend <= 0


def test_data_that_cannot_train_it_gets_a_message(table, write):
    for rows in (["A|x|maŋa", "B|x|pu", "A|y|pu", "B|y|maŋa"], ["A|x|maŋa"], ["A|x|maŋa", "B|x|pu"]):
        with pytest.raises(UserError, match="no two doculects look related"):
            PMILang().fit(table("DOCULECT|CONCEPT|IPA", *rows))
    with pytest.raises(UserError, match="holds pairs"):
        PMILang().fit(write("maNa\tmata\n", "pairs.txt"))


@pytest.mark.parametrize(
    "text",
    [
        ",a,3,p\na,2,0.5,-4\n3,0.5,1.5,-3\np,-4,-3,3\n",
        '"a","3",p\n"a",2,0.5,-4\n"3",0.5,1.5,-3\np,-4,-3,3\n',  # as R writes it
        "a\t3\tp\n2\t.5\t-4\n.5\t1.5\t-3\n-4\t-3\t3e0\n",
        "Table 1: scores;;;\n\nsound;p;a;3;\n3;−3;0,5;1,5;\n p ;3;-4;-3;\na;-4;2;0,5;\n",
        ",a,3,p\na,2\n3,0.5,1.5,NA\np,-4,-3,3\n",
        ",a,3,p\na,2,0.5,-4\n3,,1.5,-3\np,,,3\n",
        "a,3,p\n2,0.5,-4\n,1.5,-3\n,,3\n",
    ],
)
def test_a_published_matrix_is_read_in_any_layout(write, text, caplog):
    model = PMILang.from_matrix(write(text, "scores.csv"), gap_open=-3)
    sounds = [ALPHABET.index(x) for x in "a3pk"]
    expected = [[2, 0.5, -4, -1], [0.5, 1.5, -3, -1], [-4, -3, 3, -1], [-1, -1, -1, 1]]
    assert model.table[sounds][:, sounds].tolist() == expected
    assert model.scoring[1:] == (-3, -1.75) and "without a score" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,p\na,1,2\np,3,1\n", "has two scores"),
        (",a,ʃ\na,1,2\nʃ,2,1\n", "row 1: 'ʃ' is not one of ASJP's"),
        (",a,a\na,1,2\na,2,1\n", "'a' is there twice"),
        (",a,p\na,1,2\n", "no row for 'p'"),
        (",a,p\na,1,2\np,2,1\nTotal,3,3\n", "row 4: 'Total' is repeated or is no sound"),
        (",a,p\na,1,2,3\np,2,1\n", "row 2: has more scores"),
        ("a,p\n1,2\n", "no row for 'p'"),
        ("a,p\n", "no row for 'a'"),
        (",a,p\na,1,two\np,2,1\n", "row 2: 'two' is not a finite score"),
        (",a,p\na,1,-inf\np,2,1\n", "not a finite score"),
        ("1.5,2.5\n2.5,1.5\n", "no row of sounds"),
    ],
)
def test_a_faulty_matrix_gets_a_message(write, text, message):
    with pytest.raises(UserError, match=message):
        PMILang.from_matrix(write(text, "scores.csv"))
