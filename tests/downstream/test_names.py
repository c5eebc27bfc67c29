import io
from itertools import product

import numpy as np
import pytest
import torch
from toy_texts import as_columns, toy_labelled, toy_trees

from torchcog import NamedText, NameTagger, UserError, read_names, read_treebank
from torchcog.downstream.names.labels import bioes_labels, labels_for, may_follow, name_scores
from torchcog.downstream.names.network import NameNetwork, NameShape

CLEAN = "Ada B-PER\nByron I-PER\nsaw O\n\nin O\nKigali B-LOC\n. O\n"


@pytest.fixture(scope="module")
def tagger():
    return NameTagger(tags="none", steps=60).fit(NamedText.from_sentences(toy_labelled(300)))


@pytest.mark.parametrize("prefixes", ["BI", "BIES"])
def test_scores_match_seqeval_even_on_ill_formed_labels(prefixes):
    metrics, random = pytest.importorskip("seqeval.metrics"), np.random.default_rng(0)
    labels = ["O", "O", *(f"{prefix}-{kind}" for prefix in prefixes for kind in ("PER", "LOC-X"))]
    gold = [random.choice(labels, length).tolist() for length in random.integers(1, 9, 400)]
    found = [[x if random.random() < 0.8 else str(random.choice(labels)) for x in own] for own in gold]
    texts = (NamedText.from_sentences([("w", x) for x in own] for own in side) for side in (gold, found))
    expected = [
        score(gold, found) for score in (metrics.precision_score, metrics.recall_score, metrics.f1_score)
    ]
    assert list(name_scores(*(text.names for text in texts)).values()) == pytest.approx(expected)


def test_the_chain_matches_enumeration():
    torch.manual_seed(0)
    labels = bioes_labels(["PER", "LOC"])
    network, scores, n = (
        NameNetwork(NameShape(4, 0), 3, 1, labels),
        2 * torch.randn(6, 3, len(labels)),
        len(labels),
    )
    moves, allowed = torch.nn.init.normal_(network.moves).detach(), may_follow(labels)
    paths = torch.tensor([x for x in product(range(n), repeat=3) if allowed[[n, *x], [*x, n]].all()])
    for path in paths.tolist():  # each is whole names
        text = NamedText.from_sentences([[("w", labels[x]) for x in path]])
        assert labels_for(text.names, 3, marks_ends=True).tolist() == [labels[x] for x in path]
    framed = torch.nn.functional.pad(paths, (1, 1), value=n)
    totals = scores[:, range(3), paths].sum(2) + moves[framed[:, :-1], framed[:, 1:]].sum(1)
    assert len(paths) == 41
    assert network.decode(scores).equal(paths[totals.argmax(1)])
    assert network.loss(scores, paths[:6]).item() == pytest.approx(
        -totals.log_softmax(1).trace().item(), rel=1e-5
    )


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(" ", "\t"),
        "\ufeff" + CLEAN.replace("\n", " \r\n"),
        CLEAN.encode("utf-16"),
        "word label\n" + CLEAN,
        "-DOCSTART- O\n\n" + CLEAN,
        CLEAN.replace("B-LOC", "U-LOC").replace("I-PER", "L-PER"),
        CLEAN.replace("B-", "I-"),
        CLEAN.replace(" ", " NN B-NP "),
        CLEAN.replace(" ", " NOUN "),
        *("\n".join(gap.join(line.split()[::-1]) for line in CLEAN.split("\n")) for gap in " \t"),
    ],
    ids=[
        "tabs",
        "windows",
        "utf16",
        "titles",
        "docstart",
        "bilou",
        "iob1",
        "chunks",
        "tags",
        "last",
        "tab_last",
    ],
)
def test_files_as_people_save_them(write, content):
    assert read_names(write(content, "names.txt")).names == [(0, 2, "PER"), (4, 5, "LOC")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("B-LOC", "LOC"), "line 6: 'LOC' is not a BIO label"),
        (CLEAN.replace("B-LOC", "b-loc"), "line 6: 'b-loc' is not a BIO label"),
        (CLEAN.replace(" B-LOC", ""), "line 6: has no label"),
        ("Ada saw Kigali.\n", "has no labelled names"),
    ],
)
def test_bad_labels_are_named(write, content, message):
    with pytest.raises(UserError, match=message):
        read_names(write(content, "names.txt"))


@pytest.mark.parametrize(
    "convert",
    [
        lambda text: text,
        lambda text: text.corpus,
        lambda text: io.StringIO(CLEAN),
        lambda text: io.BytesIO(CLEAN.encode()),
        list,
        iter,
        lambda text: text.to_frame(),
        lambda text: text.to_frame().to_dict("list"),
        lambda text: iter(text.to_frame().to_dict("records")),
    ],
    ids=["named", "corpus", "open", "open_bytes", "lists", "iterator", "frame", "columns", "records"],
)
def test_labelled_text_in_memory_goes_where_a_path_does(write, convert):
    text = read_names(write(CLEAN, "names.txt"))
    assert list(read_names(convert(text))) == list(text)
    model = NameTagger(tags="none", steps=1).fit(convert(text), dev=convert(text))
    assert model.trained_on == "2 names in 2 sentences"
    assert model.score(convert(text)) == model.score(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ([["to", "be"]], "has no labelled names"),
        ([("Ada", "B-PER")], "has no labelled names"),
        ([[("Ada", "PROPN", "B-PER")]], "has no labelled names"),
        ([1], "has no labelled names"),
        ({"sentence": [1], "word": ["Ada"]}, "has no labelled names"),
        ([{"sentence": 1, "word": "Ada"}], "has no labelled names"),
        ({"sentence": [1], "word": ["Ada"], "label": [None]}, "'None' is not a BIO label"),
        ({"sentence": [1], "word": ["Ada"], "label": ["O", "O"]}, "columns differ in length"),
        ({"sentence": [1], "word": ["Ada"], "label": 0}, "'label' is no column"),
        ([[("Ada", "PER")]], "'PER' is not a BIO label"),
        ([], "holds no words"),
        (None, "cannot be read from NoneType"),
    ],
)
def test_unlabelled_text_in_memory_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        read_names(text)


def test_a_text_with_other_labels_is_refused(write):
    with pytest.raises(UserError):
        read_names(read_treebank(write(toy_trees(2), "trees.conllu")))


def test_a_snapshot_may_have_any_name(monkeypatch, tmp_path):
    monkeypatch.setattr("torchcog.downstream.training.SECONDS_PER_SNAPSHOT", 0)
    NameTagger(tags="none", steps=2).fit([[("Ada", "B-PER")]], snapshot=tmp_path / "snapshot.pt")
    assert not list(tmp_path.rglob("*.safetensors"))


def test_it_finds_names_that_it_has_never_seen(tagger):
    assert tagger.score(NamedText.from_sentences(toy_labelled(100, seed=1)))["f"] > 0.95


def test_any_words_and_lengths_are_labelled_alike_alone_and_together(tagger):
    sentences = [["Mapaby"], ["ti", "Ẽ̃x😀", "x" * 500, "İ"], ["ti", "Kunam", "salet"] * 3400]
    together = list(tagger.find(sentences))
    assert together == [tagger.find([words])[0] for words in sentences]
    assert together[2][:3] == [("ti", "O"), ("Kunam", "B-PER"), ("salet", "O")]


@pytest.mark.parametrize("name", ["out.tsv", "out.txt", "out.conllu", "out.conllu.gz"])
def test_what_it_writes_reads_back(tagger, tmp_path, name):
    found = tagger.find([word for word, _ in pairs] for pairs in toy_labelled(20, seed=2))
    found.write(tmp_path / name)
    assert list(read_names(tmp_path / name)) == list(found)


def test_the_inputs_own_labels_are_kept(tagger, write):
    tagger.find(write("ti O\nKunam B-X\nsalet O\n", "names.txt")).write(out := io.StringIO())
    assert out.getvalue() == "ti O O\nKunam B-X B-PER\nsalet O O\n"


def test_it_uses_tags(write):
    """Only the tag tells a name here."""
    random = np.random.default_rng(0)
    pairs = [("x", "PROPN B-PER"), ("x", "NOUN O")]
    path = write(as_columns([pairs[i] for i in random.integers(2, size=5)] for _ in range(100)), "names.txt")
    with_tags, without = (
        NameTagger(tags=tags, steps=60).fit(path).score(path)["f"] for tags in ("gold", "none")
    )
    assert with_tags > 0.99 > 0.75 > without


def test_a_seed_gives_one_model_whatever_the_threads(toy_names, tmp_path):
    files, path = [], toy_names()
    for threads, seed in ((1, 0), (3, 0), (3, 1)):
        torch.set_num_threads(threads)
        NameTagger(tags="none", steps=5, seed=seed).fit(path).save(tmp_path / "model")
        files.append(NameTagger.load(tmp_path / "model").network.output.weight)
    assert files[0].equal(files[1])
    assert not files[0].equal(files[2])


def test_nothing_to_learn_is_refused():
    with pytest.raises(UserError, match="every label to learn from is O"):
        NameTagger().fit(NamedText.from_sentences([[("a", "O")]]))
    with pytest.raises(UserError, match="untrained"):
        NameTagger().find([["a"]])


def test_more_text_adds_to_the_words_that_have_vectors():
    text = NamedText.from_sentences([[("Ada", "B-PER")]])
    assert NameTagger(tags="none", steps=1).fit(text, corpus=[["more"]]).vectors.vocabulary == ["ada", "more"]


def test_a_model_file_of_format_1_opens(cases):
    stored = NameTagger.load(cases / "names_format_1.safetensors")
    assert stored.score(NamedText.from_sentences(toy_labelled(100, seed=1)))["f"] > 0.95


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_on_a_gpu(toy_names):
    tagger = NameTagger(steps=60).fit(toy_names(), toy_names("dev.txt", seed=2), device="cuda")
    assert all(tagger.score(toy_names("test.txt", seed=1), device)["f"] > 0.95 for device in ("cuda", "cpu"))
