import itertools
import re
import shutil
import subprocess

import dendropy
import networkx
import numpy as np
import pytest
from commonnexus import Nexus

from torchcog import cluster, cognate_graph, export, load_model, read_cognates
from torchcog.cognates.analysis.trees.building import build_tree

HEADER = "DOCULECT|CONCEPT|TOKENS|COGID"
NAMES = ["Aka (North), old", "Aka North old", "Ŋana", "Ɲana", "O'odham_2", "[x];", "123", "End", "北京", "…"]


@pytest.fixture
def exported(tmp_path):
    def exported(words, name, *arguments, **options):
        export(read_cognates(words), tmp_path / name, *arguments, **options)
        return (tmp_path / name).read_text("utf-8")

    return exported


@pytest.fixture
def odd_names(table):
    concepts = ["all", "眼", "手", "to be; [x]", "To-be x"]
    pairs = itertools.product(enumerate(NAMES), enumerate(concepts, 2))
    return table(HEADER, *(f"{name}|{concept}|ŋ a|{1 + i // j}" for (i, name), (j, concept) in pairs))


def matrix_of(text):
    return dict(line.split() for line in text.split("MATRIX\n")[1].split("  ;")[0].splitlines())


def newick(text):
    return dendropy.Tree.get(data=text, schema="newick", rooting="force-rooted")


def path_lengths(tree, names):
    paths, taxa = tree.phylogenetic_distance_matrix(), list(map(tree.taxon_namespace.get_taxon, names))
    return np.array([[paths(a, b) for b in taxa] for a in taxa])


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("local_cognate_ids", {"Aka": "1010", "Beo": "0110", "Cia": "1001"}),
        ("text_cognate_ids", {"Aka": "10", "Beo": "10", "Cia": "01"}),
        ("zero_and_negative_ids", {"Aka": "10", "Beo": "01", "Cia": "??", "Dua": "??"}),
    ],
)
def test_each_set_is_a_character(exported, cases, case, expected):
    assert matrix_of(exported(cases / f"{case}.tsv", "a.nex")) == expected


def test_beast_gets_an_ascertainment_column_and_a_charset_for_each_concept(exported, cases):
    text = exported(cases / "language_names.tsv", "a.nex", "beast")
    expected = {"Aka_North_old": "010??????", "Ngana": "???01????", "Nana": "001??????", "Beo": "?????0101"}
    parsed = Nexus(text).characters.get_matrix()
    assert {taxon: "".join(x or "?" for x in row.values()) for taxon, row in parsed.items()} == expected
    assert re.findall(r"CHARSET (.*);", text) == ["eye = 1-3", "hand = 4-5", "Yan = 6-7", "Shou = 8-9"]


def test_any_names_stay_distinct_and_can_be_looked_up(exported, odd_names):
    text = exported(odd_names, "a.nex", "beast")
    parsed = dendropy.StandardCharacterMatrix.get(data=text, schema="nexus")
    assert (len(parsed.taxon_namespace), len(parsed.character_subsets)) == (len(NAMES), 5)
    assert "  BeiJing: 北京\n" in text
    assert {taxon.label for taxon in newick(exported(odd_names, "a.nwk")).taxon_namespace} == set(NAMES)
    assert {
        x.label.replace(" ", "_") for x in newick(exported(odd_names, "a.nwk", "beast")).taxon_namespace
    } == set(matrix_of(text))


@pytest.mark.skipif(not shutil.which("mb"), reason="needs MrBayes")
def test_mrbayes_runs_on_the_file(exported, odd_names, tmp_path):
    taxa = matrix_of(exported(odd_names, "a.nex"))
    commands = "execute a.nex\nshowmodel\nmcmc ngen=100 samplefreq=50 nruns=1 nchains=1\nquit\n"
    result = subprocess.run(["mb"], input=commands, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert "Analysis completed" in result.stdout, result.stdout
    assert re.search(r"Coding\s+= Noabsencesites", result.stdout)
    assert {
        x.label
        for x in dendropy.TreeList.get(
            path=tmp_path / "a.nex.t", schema="nexus", preserve_underscores=True
        ).taxon_namespace
    } == set(taxa)


def test_distances_count_a_concept_once_and_pass_over_missing_ones(exported, table, caplog):
    rows = [
        "A|x||1",
        "A|x||2",
        "B|x||1",
        "B|x||2",
        "A|y||1",
        "B|y||2",
        "Cia very long|y||2",
        "Cia very late|z||1",
    ]
    wordlist = table(HEADER, *rows, needs_sounds=False)
    assert exported(wordlist, "a.phy", "strict").splitlines() == [
        "    4",
        "A          0.0000 0.5000 1.0000 1.0000",
        "B          0.5000 0.0000 0.0000 1.0000",
        "Cia_very_l 1.0000 0.0000 0.0000 1.0000",
        "Cia_very_2 1.0000 1.0000 1.0000 0.0000",
    ]
    assert "no coded concept in common" in caplog.text


def test_dialects_with_no_concept_in_common_are_not_taken_for_unrelated(table):
    rows = "A|x||1", "B|y||3", "Sister|x||1", "Sister|y||3", "Far|x||2", "Far|y||4"
    _, distances = read_cognates(table(HEADER, *rows, needs_sounds=False)).distances()
    assert distances[0].tolist() == distances[1].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("method", ["nj", "upgma"])
@pytest.mark.parametrize("n", [2, 3, 4, 5, 9, 60])
def test_trees_agree_with_dendropy(method, n):
    points, names = np.random.default_rng(n).random((n, 30)), [f"L{i}" for i in range(n)]
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    ours = newick(build_tree(names, distances, method).newick())
    text = "\n".join(",".join(map(str, row)) for row in [["", *names], *np.c_[names, distances]])
    matrix = dendropy.PhylogeneticDistanceMatrix.from_csv(iter(text.split("\n")))
    theirs = matrix.nj_tree() if method == "nj" else matrix.upgma_tree()
    np.testing.assert_allclose(path_lengths(ours, names), path_lengths(theirs, names), atol=2e-5)
    depths = [
        max(leaf.distance_from_root() for leaf in side.leaf_iter()) for side in ours.seed_node.child_nodes()
    ]
    assert depths[0] == pytest.approx(depths[1], abs=2e-5)


@pytest.mark.parametrize("method", ["nj", "upgma"])
def test_a_tree_may_have_one_leaf_or_thousands_alike(method):
    assert build_tree(["A"], np.zeros((1, 1)), method).newick() == "A;"
    names = [f"L{i}" for i in range(1500)]
    text = build_tree(names, np.zeros((1500, 1500)), method).newick()
    assert sorted(re.findall(r"L\d+", text)) == sorted(names)
    assert text == build_tree(names[::-1], np.zeros((1500, 1500)), method).newick()


def test_the_graph_links_the_words_that_the_model_finds_close(table, tmp_path):
    forms = "maŋa", "maŋa", "maŋu", "ko\x01li"
    sets = cluster(table("DOCULECT|CONCEPT|IPA", *(f"<A>&|x|{form}" for form in forms), "B|y|maŋa"), "ldn")
    assert sorted(cognate_graph(sets, "ldn").edges(data="distance")) == [
        (0, 1, 0),
        (0, 2, 0.25),
        (1, 2, 0.25),
    ]
    export(sets, tmp_path / "a.graphml", model=load_model("ldn"), threshold=0.1)
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    assert list(graph.edges) == [("0", "1")]
    assert [graph.nodes["2"][key] for key in ("doculect", "form", "cogid")] == ["<A>&", "maŋu", 1]
