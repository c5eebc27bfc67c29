"""What is written reads back the same, in our readers or in others', whatever the users' text is."""

import csv
import io
import json
import re
import shutil
import unicodedata

import commonnexus
import dendropy
import networkx as nx
import numpy as np
import pycldf
import pytest
from hypothesis import given
from hypothesis import strategies as st

import torchcog
from torchcog.cognates.data.names import name_key
from torchcog.tagging.data.tags import TAGS

LETTERS = st.sampled_from([*"ab1 ,;:'\"()[]<>&=#@%_-/\\$é中\u0301\u2028"]) | st.characters(
    exclude_categories="C"
)
TEXT = st.text(LETTERS, min_size=1, max_size=6).filter(str.strip)
WORD = st.text(LETTERS, min_size=1, max_size=6).filter(lambda word: word == word.strip())
FORM = st.text("ptkmnŋʃaiuə", min_size=1, max_size=5)
SENTENCES = st.lists(
    st.lists(st.tuples(WORD, st.sampled_from(TAGS)), min_size=1, max_size=4), min_size=1, max_size=4
)


@pytest.fixture
def clustered(tmp_path):
    @st.composite
    def clustered(draw):
        names = TEXT.filter(
            lambda name: name.strip() not in "(),:;"
        )  # DendroPy misreads these, even in quotes
        doculects = draw(st.lists(names, min_size=2, max_size=4, unique_by=name_key))
        concepts = draw(st.lists(TEXT, min_size=1, max_size=3, unique_by=name_key))
        notes = st.text(LETTERS | st.sampled_from("\t\n"), max_size=6)
        rows = [[draw(FORM), doculect, name, draw(notes)] for doculect in doculects for name in concepts]
        with (tmp_path / "words.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["IPA", "DOCULECT", "CONCEPT", "NOTE"], *rows])
        return rows, torchcog.cluster(torchcog.read_wordlist(tmp_path / "words.csv", "ipa"), "ldn")

    return clustered()


def same_sets(one, other):
    return np.array_equal(one.ids[:, None] == one.ids, other.ids[:, None] == other.ids)


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
@given(st.data())
def test_tables(clustered, tmp_path, suffix, data):
    rows, sets = data.draw(clustered)
    sets.write(tmp_path / f"out.{suffix}")
    again = torchcog.read_cognates(tmp_path / f"out.{suffix}", transcription="ipa")
    assert list(map(list, zip(*again.wordlist.table.columns[:4], strict=True))) == rows
    assert again.ids.tolist() == sets.ids.tolist()
    assert again.alignments == sets.alignments


@pytest.mark.parametrize("name", ["out.tsv", "cldf/"])
@given(st.data())
def test_edictor_and_cldf(clustered, tmp_path, name, data):
    rows, sets = data.draw(clustered)
    shutil.rmtree(tmp_path / "cldf", ignore_errors=True)
    torchcog.export(sets, f"{tmp_path}/{name}")
    again = torchcog.read_cognates(tmp_path / name, transcription="ipa")
    assert same_sets(again, sets)
    assert again.wordlist.spellings == [row[0] for row in rows]
    assert list(map(name_key, again.wordlist.concepts)) == [name_key(row[2]) for row in rows]
    assert again.wordlist.doculect_ids.tolist() == sets.wordlist.doculect_ids.tolist()
    if name == "cldf/":
        assert pycldf.Dataset.from_metadata(next((tmp_path / name).glob("*.json"))).validate()


@given(st.data())
def test_matrices_trees_graphs_and_reports(clustered, tmp_path, data):
    rows, sets = data.draw(clustered)
    names, distances = sets.distances()
    for suffix, flavour in {"nex": "beast", "nwk": None, "phy": None, "html": None}.items():
        torchcog.export(sets, tmp_path / f"out.{suffix}", flavour)
    torchcog.export(sets, tmp_path / "out.graphml", model="ldn")

    def text(suffix):
        return (tmp_path / f"out.{suffix}").read_text("utf-8")

    matrix = commonnexus.Nexus(text("nex")).characters.get_matrix()
    assert [list(row.values()).count("1") for row in matrix.values()] == [len(rows) // len(names)] * len(
        names
    )
    taxa = dendropy.TaxonNamespace(is_case_sensitive=True)
    dendropy.Tree.get(
        data=text("nwk"), schema="newick", taxon_namespace=taxa, case_sensitive_taxon_labels=True
    )
    assert sorted(taxa.labels()) == sorted(names)
    assert np.allclose(
        np.array([line.split()[1:] for line in text("phy").splitlines()[1:]], float), distances, atol=1e-4
    )
    graph = nx.read_graphml(tmp_path / "out.graphml")
    assert [node["form"] for node in graph.nodes.values()] == [row[0] for row in rows]
    [embedded] = re.findall('type="application/json">([^<]*)</script>', text("html"))
    assert json.loads(embedded)["doculects"] == names


def as_form(word):
    """As CoNLL-U allows it."""
    return unicodedata.normalize("NFC", " ".join(word.split()))


@pytest.mark.parametrize("name", ["out.conllu", "out.conllu.xz", "out.tsv", "out.txt"])
@given(SENTENCES)
def test_tagged_text(tmp_path, name, sentences):
    corpus = torchcog.Corpus.from_sentences([word for word, _ in pairs] for pairs in sentences)
    tags = np.array([TAGS.index(tag) for pairs in sentences for _, tag in pairs])
    torchcog.TaggedText(corpus, tags, np.ones(len(tags)), tags).write(tmp_path / name)
    again = torchcog.read_corpus(
        tmp_path / name, {"out.tsv": "columns", "out.txt": "slashed"}.get(name, "auto")
    )
    spelled = {"out.txt": lambda word: "_".join(word.split()), "out.tsv": str}.get(name, as_form)
    assert list(again) == [list(map(spelled, words)) for words in corpus]
    assert again.gold().tolist() == tags.tolist()


@given(SENTENCES, st.randoms())
def test_names_and_trees(tmp_path, sentences, random):
    labels = ["O", "B-PER", "I-PER", "B-LOC"]
    named = torchcog.NamedText.from_sentences(
        [(as_form(word), random.choice(labels)) for word, _ in sentence] for sentence in sentences
    )
    for name, format in (("out.tsv", "columns"), ("out.conllu", "auto")):
        named.write(tmp_path / name)
        assert list(torchcog.read_names(tmp_path / name, format)) == list(named)
    heads = np.array([random.randint(0, index) for sentence in sentences for index in range(len(sentence))])
    parsed = torchcog.ParsedText(named.corpus, heads % 3, heads, np.where(heads, "dep", "root"))
    parsed.write(tmp_path / "trees.conllu")
    assert list(torchcog.read_treebank(tmp_path / "trees.conllu")) == list(parsed)


TYPED = st.text(LETTERS | st.sampled_from([*" \n.?|፡ሀकA¹\u200b"]), max_size=60).filter(
    lambda text: any(map(str.isalnum, text)) and not re.search(r"[-‐‑֊¬]\s*\n|^[\s\u200b]*\u200b", text, re.M)
)


@given(TYPED, st.sampled_from([None, "'", ":-", "|1."]))
def test_tokenising_loses_no_character(write, text, letters):
    """But for a hyphen at the end of a line, which TYPED does not have."""
    corpus = torchcog.read_corpus(write(text, "text.txt"), "text", letters=letters)
    tags = np.zeros(len(corpus.tokens), int)
    torchcog.TaggedText(corpus, tags, tags, tags).write(file := io.StringIO())
    written = "".join(re.findall("^# text = (.*)", file.getvalue(), re.M))
    assert as_form("".join(written.split())) == as_form("".join(text.split()))
    spaces = r"[\s\u200b፡:]"
    assert re.sub(spaces, "", "".join(map("".join, corpus))) == re.sub(spaces, "", text)
