import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

import torchcog
from torchcog import TAGS, CipherAvg, Corpus, Transfer, UserError, read_corpus
from torchcog.tagging.models.parents import expand_parents
from torchcog.tagging.models.transfer import ensemble, neighbour_graphs, network_inputs, text_statistics
from torchcog.tagging.models.transfer.ensemble import Ensemble
from torchcog.tagging.models.transfer.hints import read_hints
from torchcog.tagging.models.transfer.neighbour_graphs import GroupGraph
from torchcog.tagging.models.transfer.variants import ORDINARY_VARIANTS, variants_of

QUICK = {"members": 1, "steps": 150}


@pytest.fixture(scope="module")
def sample():
    return read_corpus("sample")


@pytest.fixture(scope="module")
def tagger(sample):
    return Transfer().fit(sample, "en")


def tags_of(tagged, word):
    return {tag for sentence in tagged for token, tag in sentence if token == word}


def test_a_short_text_is_mostly_right_and_the_sure_tags_more_so(tagger, sample):
    tagged = tagger.tag(sample)
    is_right, is_sure = tagged.tags == sample.tags, tagged.confidences > np.median(tagged.confidences)
    assert is_right.mean() > 0.6
    assert is_right[is_sure].mean() > is_right[~is_sure].mean() + 0.2


def test_neither_the_texts_tags_nor_its_languages_are_used(tagger, sample):
    assert "en" not in tagger.parent_langs
    torch.set_num_threads(1)
    untagged = Transfer().fit(replace(sample, tags=np.full_like(sample.tags, -1)), "eng")
    assert untagged.tag(sample).confidences.tolist() == tagger.tag(sample).confidences.tolist()


def test_each_shipped_parent_can_be_left_out():
    shipped = Ensemble.shipped()
    for name in expand_parents(["default"]):
        assert sum(name not in parents for parents in shipped.ordinary.parents) == 2
        assert sum(name not in parents for parents in shipped.short.parents) == 1


def test_the_script_plays_no_part(tagger, sample):
    latin, greek = "abcdefghijklmnopqrstuvwxyz", "αβγδεζηθικλμνξοπρжτυφχψωяю"
    letters = str.maketrans(latin + latin.upper(), greek + greek.upper())
    respelled = replace(sample, words=[word.translate(letters) for word in sample.words])
    assert (torchcog.tag(respelled, lang="en").tags == tagger.tag(sample).tags).all()


@pytest.mark.parametrize("text", [[["ka"]], [["."], ["!"]], [["ka"] * 10_000], [["7"], ["İ", "x" * 5000]]])
def test_odd_texts(text):
    tagged = torchcog.tag(text)
    assert [[word for word, _ in sentence] for sentence in tagged] == text
    assert ((tagged.confidences > 0) & (tagged.confidences <= 1)).all()
    assert tags_of(tagged, ".") <= {"PUNCT"}
    assert tags_of(tagged, "7") <= {"NUM"}


def test_groups_leave_the_word_itself_out():
    counts, values = csr_array(np.array([[1, 0], [4, 4], [0, 1.0]])), np.eye(3, dtype=np.float32)
    expected = [[0, 2 / 3, 0], [1 / 4, 0, 1 / 4], [0, 2 / 3, 0]]
    np.testing.assert_allclose(GroupGraph.from_counts(counts, np.ones(3)).mean(values), expected, atol=1e-6)


def test_variants_keep_each_word_with_its_tag(toy):
    corpus, sizes = read_corpus(toy()), set()
    for text in variants_of(corpus, ORDINARY_VARIANTS, np.random.default_rng(0)):
        pairs = {
            (text.words[word].lower(), TAGS[tag]) for word, tag in zip(text.tokens, text.tags, strict=True)
        }
        assert {tag for word, tag in pairs if "tapa" in word} == {"NOUN"}
        assert text.starts[-1] == len(text.tokens) and np.diff(text.starts).min() > 0
        sizes.add(len(text.tokens))
    assert min(sizes) < max(sizes) == len(corpus.tokens)


def test_hints_hold_and_help_other_words(tagger, sample):
    asked = tagger.questions(30)
    answers = {word: TAGS[sample.tags[sample.tokens == sample.words.index(word)][0]] for word in asked}
    helped = torchcog.tag(sample, Transfer(hints=answers | {"the": "X", "river": "ADJ, adv"}), lang="en")
    assert tags_of(helped, "the") == tags_of(helped, "The") == {"X"}
    assert tags_of(helped, "river") <= {"ADJ", "ADV"}

    named = torchcog.tag(sample, Transfer(hints={"The": "PROPN", "RIVER": "X"}), lang="en")
    assert tags_of(named, "The") == {"PROPN"}
    assert not {"PROPN", "X"} & (tags_of(named, "the") | tags_of(named, "river"))

    model = Transfer(hints=answers).fit(sample, "en")
    others = ~np.isin(
        np.array([word.lower() for word in sample.words])[sample.tokens], [x.lower() for x in asked]
    )
    before, after = ((x.tag(sample).tags == sample.tags)[others].mean() for x in (tagger, model))
    assert after > before
    assert not set(model.questions()) & set(asked)


@pytest.mark.parametrize(
    "content",
    [
        'né\tNOUN\n,\tPUNCT\n"\tPUNCT\nné\tverb\nso\n'.encode("utf-16"),
        'My answers\r\nWord;Tag;Guess\r\nné ;noun/verb;X\r\n,;PUNCT;\r\n"""";PUNCT;\r\nso;?;ADV'.encode(
            "utf-8-sig"
        ),
        'né,"NOUN,VERB"\n\n",",PUNCT\n"""",PUNCT\n',
        'né  NOUN\nné VERB\n, PUNCT\n" PUNCT\n',
    ],
)
def test_hints_as_people_save_them(write, content):
    found = {word: {TAGS[tag] for tag in tags} for word, tags in read_hints(write(content)).items()}
    assert found == {"né": {"NOUN", "VERB"}, ",": {"PUNCT"}, '"': {"PUNCT"}}


def test_a_hint_that_is_no_tag_is_named(write):
    with pytest.raises(UserError, match="line 2: 'NN' is not a UD tag"):
        read_hints(write("a\tDET\ndog\tNN\n"))


def test_a_stored_tagger_tags_alike_and_guesses_new_words(tagger, sample, tmp_path):
    tagger.save(tmp_path)
    stored = torchcog.load_tagger(tmp_path)
    assert stored.tag(sample).confidences.tolist() == tagger.tag(sample).confidences.tolist()
    assert stored.questions() == tagger.questions()
    [sentence] = stored.tag([["THE", "zorgle", "blicked", "1999", "?!"]])
    assert [tag for _, tag in sentence] == [
        *tags_of(tagger.tag(sample), "the"),
        "NOUN",
        "VERB",
        "NUM",
        "PUNCT",
    ]


def test_a_tagger_of_format_1_opens(cases):
    tagger = torchcog.load_tagger(cases / "transfer_format_1.safetensors")
    assert [tag for _, tag in tagger.tag([["the", "mill", "."]])[0]] == ["DET", "NOUN", "PUNCT"]


def test_networks_are_fitted_on_own_parents_and_reused(toy, tmp_path):
    parent, text = toy("parent.txt", seed=1), read_corpus(toy())
    model = Transfer(parents=[parent], **QUICK).fit(text)
    assert model.score(text)["accuracy"] == 1
    model.save(tmp_path / "run")
    assert (
        Transfer(weights=tmp_path / "run").fit(text).tag(text).confidences.tolist()
        == model.tag(text).confidences.tolist()
    )
    with pytest.raises(UserError, match="the text's own language"):
        Transfer(parents=[parent]).fit(parent)


def test_a_whole_family_is_left_out(real_data):
    model = Transfer(parents=["tr", "ug", "fi"], unseen="family", members=1, steps=1)
    assert list(model.fit(Corpus.from_sentences([["a"]]), "tr").parent_langs) == ["fi"]


def test_networks_are_fitted_and_reused_with_the_taggers_clustering(toy, tmp_path, monkeypatch):
    seen, cluster_words, count = set(), text_statistics.cluster_words, text_statistics.Bigrams.of
    monkeypatch.setattr(text_statistics, "cluster_words", lambda *x: seen.add(x[1:3]) or cluster_words(*x))
    monkeypatch.setattr(text_statistics.Bigrams, "of", lambda text, rare: seen.add(rare) or count(text, rare))
    text = read_corpus(toy())
    model = Transfer(
        parents=[toy("parent.txt", seed=1)], clusterer="brown", clusters=9, rare=2, members=1, steps=5
    )
    model.fit(text).save(tmp_path / "run")
    reused = Transfer(weights=tmp_path / "run").fit(text)
    assert seen == {("brown", 2), ("brown", 3), ("brown", 9), 2}
    assert reused.tag(text).confidences.tolist() == model.tag(text).confidences.tolist()
    with pytest.raises(UserError, match=r"clusters=12: .* fitted with clusters=9"):
        Transfer(weights=tmp_path / "run", clusters=12).fit(text)


def test_a_tiny_story_gets_its_articles_right(cases):
    tagged = torchcog.tag(cases / "short_story.txt", lang="en")
    assert tags_of(tagged, "the") == tags_of(tagged, "The") == {"DET"}


@pytest.mark.parametrize("model", [Transfer(), CipherAvg(restarts=1, iterations=2, clusters=10)])
def test_a_tiny_text_is_warned_of_unless_there_is_a_corpus(model, cases, caplog):
    torchcog.tag(cases / "short_story.txt", model, corpus="sample")
    assert "too few" not in caplog.text
    torchcog.tag(cases / "short_story.txt", model)
    assert "75 tokens are too few" in caplog.text and "corpus=" in caplog.text


def use_blocks_of(n_words, monkeypatch):
    """As if the vocabulary were large."""
    monkeypatch.setattr(neighbour_graphs, "WORDS_PER_BLOCK", n_words)
    for module in (ensemble, neighbour_graphs):
        monkeypatch.setattr(module, "MAX_CACHED_WORDS", n_words)


def test_blocks_of_words_give_the_same_tags(tagger, sample, monkeypatch):
    use_blocks_of(50, monkeypatch)
    tagged, expected = torchcog.tag(sample, lang="en"), tagger.tag(sample)
    assert (tagged.tags == expected.tags).all()
    np.testing.assert_allclose(
        tagged.confidences, expected.confidences, atol=1e-3
    )  # tiny batches round apart


def test_memory_grows_slowly_with_the_vocabulary(monkeypatch):
    """The arrays and strings of a million words must leave room for PyTorch in 3 GB."""
    words = [row.tobytes().decode() for row in np.random.default_rng(0).integers(97, 123, (10_000, 8), "u1")]
    use_blocks_of(500, monkeypatch)
    torchcog.tag([words[:1000]])  # loads the compiled loops
    tracemalloc.start()
    torchcog.tag(np.reshape(words, (-1, 10)).tolist())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak / len(words) < 1500


def test_too_large_a_vocabulary_is_refused(sample, monkeypatch):
    monkeypatch.setattr(text_statistics, "MAX_WORDS", 100)
    with pytest.raises(UserError, match="distinct words, and transfer learns from at most 100;"):
        Transfer().fit(sample)


def test_stored_networks_are_read_once_and_not_kept(sample, monkeypatch):
    calls, shipped = [], Ensemble.shipped
    monkeypatch.setattr(Ensemble, "shipped", lambda: calls.append(1) or shipped())
    model = Transfer()
    model.check_can_learn(sample, "en")
    model.fit(sample, "en")
    assert len(calls) == 1
    assert "stored_ensemble" not in vars(model)


@pytest.mark.parametrize("group", network_inputs.FEATURE_GROUPS)
def test_an_ablated_group_is_masked_wherever_it_enters(sample, group):
    statistics = text_statistics.TextStatistics.of(sample)
    guesses = np.random.default_rng(0).random((len(statistics), len(TAGS)), np.float32)

    def features(statistics, without):
        static = network_inputs.static_features(statistics, without)
        from_guesses = network_inputs.tag_features(statistics, guesses, without)
        return np.hstack([static(slice(None)), from_guesses(slice(None))])

    whole, masked = features(statistics, []), features(statistics, [group])
    is_changed = (whole != masked).any(0)
    assert is_changed.any() and not masked[:, is_changed].any()

    is_propagated = np.equal(network_inputs.PROPAGATED_GROUPS, group)
    disturbed = replace(
        statistics,
        features={name: values + (name == group) for name, values in statistics.features.items()},
        propagated=statistics.propagated + is_propagated,
        graphs={
            name: graphs[::-1] if name == group else graphs for name, graphs in statistics.graphs.items()
        },
    )
    assert (features(disturbed, [group]) == masked).all()


@pytest.mark.parametrize("model_class", [Transfer, CipherAvg])
def test_the_text_is_no_parent_even_after_a_change_of_folder(model_class, toy, monkeypatch):
    path = toy()
    monkeypatch.chdir(path.parent)
    text = read_corpus(path.name)
    monkeypatch.chdir(path.parent.parent)
    with pytest.raises(UserError, match="the text's own language"):
        model_class(parents=[path]).check_can_learn(text, None)
