"""Decipherment, parents, and the taggers."""

import numpy as np
import pytest
import torch

import torchcog
from torchcog import TAGS, Cipher, CipherAvg, Corpus, UserError, read_corpus
from torchcog.core.checkpoint import load_checkpoint
from torchcog.core.text import read_lines
from torchcog.data.registry import locate, sources
from torchcog.dp import Sequences, hmm
from torchcog.tagging.data.bigrams import bigram_hmm
from torchcog.tagging.models import parents
from torchcog.tagging.models.cipher import decipherment, parent_counts, typology
from torchcog.tagging.models.cipher.decipherment import EmSettings, decipher, sample_sentences

QUICK = {"restarts": 4, "iterations": 30}


@pytest.fixture
def tagger(toy):
    return CipherAvg(clusters=5, parents=[toy("parent.txt", seed=1)], restarts=8, iterations=60).fit(toy())


@pytest.fixture
def problem():
    random = np.random.default_rng(0)
    text = Sequences.of([random.integers(6, size=n) for n in random.integers(1, 5, 7)])
    return text, 6, {lang: parents.shipped_counts()[lang] for lang in ("en", "ja")}, 1.0


def test_the_tag_model_is_an_add_one_bigram_with_boundaries(write):
    counts = parent_counts.count_tag_bigrams(read_corpus(write("a DET\nb NOUN\n\nb NOUN\nc _\nb NOUN\n")))
    det, noun, edge = TAGS.index("DET"), TAGS.index("NOUN"), len(TAGS)
    found = {(int(i), int(j)): int(counts[i, j]) for i, j in counts.nonzero()}
    assert found == {(edge, det): 1, (det, noun): 1, (noun, edge): 2, (edge, noun): 1}
    model = bigram_hmm(counts, 1, None)
    found = model.start[det], model.transitions[det, noun], model.end[noun], model.end[0]
    assert found == pytest.approx([2 / 19, 2 / 19, 3 / 20, 1 / 18])


def test_a_language_with_its_parent_s_tag_order_is_deciphered(tagger, toy):
    tagged = torchcog.tag(toy("new.txt", seed=2), tagger.changed(rules=False))
    assert tagged.score() == {"accuracy": 1, "many_to_one": 1, "one_to_one": 1}
    assert 0.95 < tagged.confidences.mean() <= 1


def test_unknown_words_are_tagged_by_their_place_and_form(tagger):
    [sentence] = tagger.tag([["Ti", "zzu", "brika", "florget", "!"]])
    assert [tag for _, tag in sentence] == ["DET", "ADJ", "NOUN", "VERB", "PUNCT"]


def test_em_never_raises_the_perplexity(problem):
    found = torch.stack(
        [decipher(*problem, EmSettings(1, n, 0, False, 0), "cpu").perplexities for n in range(1, 9)]
    )
    assert (found.diff(dim=0) < 0).all()


def test_both_back_ends_learn_the_same_tables(problem, device, monkeypatch):
    text = Sequences.of([[0, 1], [2], [3, 4], [5, 0]])
    torch.set_num_threads(1)  # Triton's interpreter is not thread-safe
    found = decipher(text, *problem[1:], EmSettings(2, 2, 0, False, 0), device)
    monkeypatch.undo()
    expected = decipher(text, *problem[1:], EmSettings(2, 2, 0, False, 0), "cpu")
    assert all(torch.allclose(x, y, atol=1e-5) for x, y in zip(found, expected, strict=True))


def test_converged_and_unlikely_runs_leave_the_batch(problem, monkeypatch):
    sizes, batches = [], decipherment._batches
    monkeypatch.setattr(decipherment, "_batches", lambda active: sizes.append(len(active)) or batches(active))
    monkeypatch.setattr(decipherment, "HALVINGS", (2, 3))
    pruned = decipher(*problem, EmSettings(5, 5, 0, True, 0), "cpu")
    assert sizes == [10, 10, 6, 4, 4]
    assert (
        decipher(*problem, EmSettings(5, 5, 0, False, 0), "cpu").perplexities <= pruned.perplexities
    ).all()
    sizes.clear()
    decipher(*problem, EmSettings(5, 500, 1e-3, False, 0), "cpu")
    assert sizes[0] == 10 > sizes[-1] and len(sizes) < 500


def test_the_table_is_that_of_the_likeliest_restart(problem):
    text, _, counts, _ = problem
    one, many = (decipher(*problem, EmSettings(n, 400, 1e-7, False, 0), "cpu") for n in (1, 12))
    assert (many.perplexities <= one.perplexities).all() and (many.perplexities < one.perplexities).any()
    runs = bigram_hmm(torch.stack(list(counts.values())), 1, many.tables)
    log_likelihood = hmm.expected_counts(runs, text).log_likelihood
    assert torch.allclose((-log_likelihood / len(text.symbols)).exp(), many.perplexities, rtol=1e-4)


def test_the_sample_is_of_whole_sentences_but_for_very_long_ones():
    symbols, starts = np.arange(1300), np.append(np.arange(0, 101, 10), 1300)
    assert sample_sentences(symbols, starts, 10**6, 0).lengths.tolist() == [10] * 10 + [500, 500, 200]
    sample = sample_sentences(symbols, starts[:-1], 35, 0).symbols.view(4, 10)
    assert (sample % 10 == torch.arange(10)).all()


def test_the_seed_decides_and_neither_threads_nor_other_parents(toy):
    def tables(threads, seed, names):
        torch.set_num_threads(threads)
        return CipherAvg(parents=names, seed=seed, **QUICK).fit(toy()).tables[-1]

    assert tables(1, 0, ["fr"]).equal(tables(3, 0, ["ja", "fr"]))
    assert not tables(1, 0, ["fr"]).equal(tables(1, 1, ["fr"]))


def test_cipher_avg_decodes_with_the_mean_table_and_all_counts(toy):
    model = CipherAvg(parents=["ja", "fr"], rules=False, **QUICK).fit(corpus := read_corpus(toy()))
    shipped = parents.shipped_counts()
    joint = bigram_hmm(shipped["ja"] + shipped["fr"], 1, (model.tables[0] + model.tables[1]) / 2)
    [text] = corpus.blocks(model.assign(corpus))
    assert model(corpus).tolist() == hmm.viterbi(joint, text).tolist()
    posteriors = hmm.posteriors(joint, text)[range(len(text.symbols)), model(corpus)]
    assert np.allclose(model.tag(corpus).confidences, posteriors)


def test_the_rules(tagger):
    text = [
        ["ka", "3,5", "«", "tapa", "runet", "."],
        ["ka", "tapa", "runet", "ka", "tapa", "Zz"],
        ["ka", "tapa", "runet", "|"],
    ]
    ruled, plain = tagger.tag(text), tagger.changed(rules=False).tag(text)
    assert [tag for _, tag in ruled[0][1:3]] == ["NUM", "PUNCT"] != [tag for _, tag in plain[0][1:3]]
    assert [x[-1][1] for x in plain] == ["PUNCT"] * 3
    assert [x[-1][1] for x in ruled] == ["PUNCT", "X", "PUNCT"]
    assert ruled.confidences[[1, 2, 11]].tolist() == [1, 1, 0]


def test_one_parent_is_chosen_by_name_perplexity_or_typology(toy):
    def chosen(lang=None, **settings):
        return Cipher(clusters=5, **QUICK, **settings).fit(toy(), lang).parents_to_use()

    assert chosen(parent="tr") == ["tr"]
    assert chosen(parents=["ja", toy("kin.txt", seed=1), "fi"]) == ["kin.txt"]
    assert chosen("kor", parent="wals", parents=["es", "ja", toy("kin.txt")]) == ["ja"]
    assert chosen("pt", parent="wals", parents=["es", "ja"]) == ["es"]
    assert chosen(parent="own") == ["own"]


def test_no_tags_of_the_text_or_its_language_are_used(toy):
    named = toy("fr_toy-ud-train.txt")
    model = CipherAvg(parents=["fr", "de", named, toy()], **QUICK).fit(
        tagged := read_corpus(toy()), lang="fra"
    )
    assert model.parent_names == ["de"]
    assert model.tables.equal(CipherAvg(parents="de", **QUICK).fit(list(tagged)).tables)


def test_parents_of_one_name_are_both_kept(toy, tmp_path):
    (tmp_path / "other").mkdir()
    assert (
        len(parent_counts.read_parent_counts(["default", "en", str(toy()), str(toy("other/toy.txt"))])) == 12
    )


def test_tag_learns_from_more_text_and_leaves_the_given_model_untrained(toy):
    model = CipherAvg(clusters=5, parents=[toy("parent.txt", seed=1)], restarts=8, iterations=60)
    tagged = torchcog.tag([["ka", "tapa", "runet", "."]], model, corpus=toy())
    assert list(tagged) == [[("ka", "DET"), ("tapa", "NOUN"), ("runet", "VERB"), (".", "PUNCT")]]
    with pytest.raises(UserError, match="untrained"):
        model.tag([["ka"]])


def test_a_saved_tagger_needs_nothing_else(tagger, tmp_path):
    text = [["ka", "newa", "runet", "9", "."]]
    tagger.save(tmp_path / "run")
    (tmp_path / "parent.txt").unlink()
    again = torchcog.load_tagger(tmp_path / "run")
    assert (again.settings, again.trained_on) == (tagger.settings, tagger.trained_on)
    assert again.tag(text).confidences.tolist() == tagger.tag(text).confidences.tolist()
    with pytest.raises(UserError, match="holds the model cipher_avg, not cipher"):
        Cipher.load(tmp_path / "run")
    with pytest.raises(UserError, match="a model of running text"):
        torchcog.load_model(checkpoint=tmp_path / "run")


def test_a_tagger_of_format_version_1_opens(cases):
    [sentence] = torchcog.load_tagger(cases / "tagger_format_1.safetensors").tag(
        [["ka", "bolu", "newa", "runet", "."]]
    )
    assert [tag for _, tag in sentence] == ["DET", "ADJ", "NOUN", "VERB", "PUNCT"]


@pytest.mark.parametrize(
    "text", [[["a"]], [["a"], ["b"]], [[f"w{i * i % 97}" for i in range(10_000)]], [["1", "."]]]
)
def test_odd_texts_are_tagged(text):
    tagged = torchcog.tag(text, CipherAvg(**QUICK))
    assert [[word for word, _ in sentence] for sentence in tagged] == text
    assert ((tagged.confidences >= 0) & (tagged.confidences <= 1)).all()


def test_an_empty_text_is_refused():
    with pytest.raises(UserError, match="holds no words"):
        torchcog.tag(Corpus.from_sentences([]))


def test_the_shipped_parents_come_from_freely_licensed_files():
    counts, header = load_checkpoint(parents.SHIPPED_COUNTS)
    assert set(parent_counts.DEFAULT) < set(counts)
    assert {sources()[name].licence.rpartition(" ")[0] for name in header["sources"]} == {"CC BY", "CC BY-SA"}


def test_refitting_gives_the_shipped_weights(real_data):
    files = [
        name for name in load_checkpoint(parents.SHIPPED_COUNTS)[1]["sources"] if name.startswith("ud/ar/")
    ]
    assert files == [source.name for source in parents.free_sources()["ar"]] == ["ud/ar/ar_pud-ud-test"]
    assert parent_counts.count_tag_bigrams(read_corpus(files[0])).equal(parents.shipped_counts()["ar"])
    languages, vectors = typology.fit_wals_vectors(read_lines(locate("wals")[0]))
    cosine = torch.cosine_similarity(vectors[languages.index("eng")], vectors[languages.index("fra")], 0)
    assert typology.wals_similarity("en", "fr") == pytest.approx(float(cosine), abs=1e-3)
