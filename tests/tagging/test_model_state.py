"""The models of running text as PyTorch modules, and a user's own tagger."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
import torch
from toy_texts import as_columns, toy_sentences

import torchcog
from torchcog import TAGS, Cipher, CipherAvg, Clusters, Tagger, Transfer, read_corpus
from torchcog.core.checkpoint import load_checkpoint

NEW_TEXT = [["Ka", "bolu", "newa", "runet", "12", "."], ["ti", "zorgle", "salet", "ka", "moka", "."]]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
CIPHER = {"clusters": 5, "restarts": 2, "iterations": 20, "smoothing": 3.0, "parents": ["de", "fr"]}


class Commonest(Tagger):
    """The example in the docstring of `Tagger`."""

    clusters: int = 50

    def learn(self, corpus, lang, device):
        super().learn(corpus, lang, device)
        counts = np.zeros((self.clusters, len(TAGS)))
        np.add.at(counts, (self.assign(corpus), corpus.gold()), 1)
        self.counts = torch.nn.Buffer(torch.from_numpy(counts))

    def predict(self, corpus, clusters):
        counts = self.counts.cpu().double().numpy()[clusters]
        return counts.argmax(1), counts.max(1) / counts.sum(1)


MODELS = {
    "clusters": lambda parent: Clusters(clusters=5),
    "anchor_hmm": lambda parent: Clusters(clusterer="anchor_hmm", clusters=5),
    "cipher": lambda parent: Cipher(**CIPHER),
    "cipher_avg": lambda parent: CipherAvg(**CIPHER),
    "transfer": lambda parent: Transfer(hints={"bolu": "ADJ", "zorgle": "X"}),
    "transfer with networks": lambda parent: Transfer(parents=[parent], members=2, steps=60),
    "user's": lambda parent: Commonest(),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    for seed, name in enumerate(["text.txt", "parent.txt"]):
        (folder / name).write_text(as_columns(toy_sentences(200, seed)))
    return folder


@pytest.fixture(scope="module", params=MODELS)
def fitted(request, folder):
    return MODELS[request.param](folder / "parent.txt").fit(folder / "text.txt")


def results(model):
    """All that a model says of a text with known and unknown words."""
    confidences = model.tag(NEW_TEXT).confidences.tolist() if isinstance(model, Tagger) else None
    return model(NEW_TEXT).tolist(), confidences


def assert_alike(model, fitted):
    assert model.trained_on == fitted.trained_on != ""
    assert results(model) == results(fitted)
    assert [name for name, _ in model.named_parameters()] == [name for name, _ in fitted.named_parameters()]


def test_a_fresh_model_loads_the_state_after_torch_has_saved_it(fitted, tmp_path):
    torch.save(fitted.state_dict(), tmp_path / "state.pt")
    for state in (fitted.state_dict(), torch.load(tmp_path / "state.pt", weights_only=True)):
        fresh = type(fitted)()
        fresh.load_state_dict(state)
        assert_alike(fresh, fitted)
        for tensor in fresh.state_dict().values():
            tensor.zero_()
    assert all(tensor.any() for tensor in fitted.state_dict().values()), "no memory is shared"


def test_a_state_replaces_all_that_was_learned_from_another_text(fitted):
    other = deepcopy(fitted)
    other.fit(torchcog.read_corpus("sample"))
    other.load_state_dict(fitted.state_dict())
    assert_alike(other, fitted)


def test_a_partial_or_wrong_state_is_refused(fitted):
    state = fitted.state_dict()
    partial = [{name: tensor for name, tensor in state.items() if name != missing} for missing in state]
    other_kind = (CipherAvg(**CIPHER) if type(fitted) is Cipher else Cipher(**CIPHER)).fit(NEW_TEXT)
    resized = state | {"word_counts": state["word_counts"][1:]}
    for wrong in [*partial, {}, resized, other_kind.state_dict(), type(fitted)().state_dict()]:
        fresh = type(fitted)()
        with pytest.raises(RuntimeError, match="state"):
            fresh.load_state_dict(wrong)
        assert not fresh.trained_on


@pytest.mark.parametrize("dtype", [torch.float64, torch.float16, torch.bfloat16])
def test_to_moves_and_converts_every_tensor(fitted, dtype):
    model = deepcopy(fitted).to(DEVICE, dtype)
    tensors = [*model.parameters(), *model.buffers()]
    assert {tensor.device.type for tensor in tensors} == {DEVICE}
    assert {tensor.dtype for tensor in tensors if tensor.is_floating_point()} == {dtype}
    assert model.member_weights.dtype == dtype
    labels = model(NEW_TEXT)
    assert labels.device.type == DEVICE
    assert labels.tolist() == fitted(NEW_TEXT).tolist()
    assert results(model.changed()) == results(model)


def test_counts_too_large_for_half_precision_still_give_tags():
    model = Transfer().fit([["ka", "tapa", "."]] * 70_000).half()
    assert model.tags.cluster_bigrams.isinf().any()
    assert np.isfinite(model.tag(NEW_TEXT).confidences).all()


def test_copies_pickles_and_files_give_the_same_results(fitted, tmp_path):
    fitted.save(tmp_path)
    for model in (deepcopy(fitted), pickle.loads(pickle.dumps(fitted)), type(fitted).load(tmp_path)):
        assert_alike(model, fitted)
    assert {*load_checkpoint(tmp_path)[0], "_extra_state"} == set(fitted.state_dict())


def test_fitted_networks_are_parameters(fitted):
    has_networks = isinstance(fitted, Transfer) and fitted.parents != "default"
    rounds = [f"{size}network.{index}" for size in ("", "short.") for index in range(3)]
    expected = [f"{name}.{layer}" for name in rounds for layer in ("inner", "outer")] if has_networks else []
    assert [name for name, _ in fitted.named_parameters()] == expected


@pytest.mark.parametrize("name", ["tagger_format_1.safetensors", "transfer_format_1.safetensors"])
def test_old_files_open_whole(cases, name):
    tensors, header = load_checkpoint(cases / name)
    again, new_header = torchcog.load_tagger(cases / name).stored()
    torch.testing.assert_close(again, tensors, rtol=0, atol=0)
    assert set(header) - set(new_header) == {"format_version"}


def test_a_user_s_tagger_tags_and_is_stored(folder, tmp_path):
    text = read_corpus(folder / "text.txt")
    assert torchcog.tag(text, Commonest()).score()["accuracy"] == 1
    Commonest(clusters=30).fit(text).save(tmp_path)
    stored = torchcog.load_tagger(tmp_path)
    assert (type(stored), stored.clusters) == (Commonest, 30)
    assert list(torchcog.tag([["ka", "tapa"]], stored)) == [[("ka", "DET"), ("tapa", "NOUN")]]


def test_a_tagger_without_predict_says_so():
    class Unfinished(Tagger):
        pass

    with pytest.raises(NotImplementedError, match="Unfinished must define predict"):
        torchcog.tag(NEW_TEXT, Unfinished())
