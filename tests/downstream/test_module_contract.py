"""The name tagger and the parser behave as any other PyTorch module does."""

import io
import pickle
from copy import deepcopy

import numpy as np
import pytest
import torch
from toy_texts import LEXICON, toy_labelled, toy_trees

from torchcog import NamedText, NameTagger, Parser, Transfer
from torchcog.core.checkpoint import load_checkpoint

SENTENCES = [[word for word, _ in pairs] for pairs in toy_labelled(30, seed=1)]  # untagged, with new words
ON_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """One of each, with word vectors and a part-of-speech tagger, and settings other than the defaults."""
    folder = tmp_path_factory.mktemp("contract")
    parent = folder / "aa_toy-ud-train.conllu"
    parent.write_text(toy_trees(200, 0, ""))
    rows = [
        f"{word} {' '.join(map(str, vector))}\n"
        for words, vector in zip(LEXICON.values(), np.eye(5), strict=True)
        for word in words
    ]
    for lang in ("aa", "bb"):
        (folder / f"{lang}.vec").write_text("".join(rows))
    labelled = NamedText.from_sentences(toy_labelled(300))
    return {
        NameTagger: NameTagger(steps=60, seed=1).fit(labelled),
        Parser: Parser(parents=parent, embeddings=folder, tags="gold", steps=60).fit(labelled.corpus, "bb"),
    }


@pytest.fixture(params=[NameTagger, Parser])
def fitted(request, models):
    return models[request.param]


def output(model):
    return list(model(SENTENCES))


def tensors(model):
    return dict(model.named_parameters()) | dict(model.named_buffers())


def test_a_fresh_model_takes_the_state(fitted):
    fresh = type(fitted)()
    generator_state = torch.get_rng_state()
    assert fresh.load_state_dict(fitted.state_dict()) == ([], [])
    assert torch.get_rng_state().equal(generator_state)
    fresh.check_trained()
    assert (fresh.trained_on, fresh.settings, fresh.info) == (fitted.trained_on, fitted.settings, fitted.info)
    assert output(fresh) == output(fitted)


def test_the_state_holds_the_network_the_vectors_and_the_tagger(fitted):
    parts = {
        name.partition(".")[0] for name, tensor in fitted.state_dict().items() if tensor.is_floating_point()
    }
    assert parts == {"network", "vectors", "pos_tagger"}


def test_the_state_survives_torch_save(fitted):
    torch.save(fitted.state_dict(), file := io.BytesIO())
    file.seek(0)
    fresh = type(fitted)()
    fresh.load_state_dict(torch.load(file, weights_only=True))
    assert output(fresh) == output(fitted)


def test_it_loads_as_part_of_another_module(fitted):
    outer = torch.nn.Sequential(type(fitted)())
    outer.load_state_dict(torch.nn.Sequential(fitted).state_dict())
    assert output(outer) == output(fitted)


def test_a_state_replaces_all_of_another_training(models):
    with_tagger = models[NameTagger]
    without = NameTagger(tags="none", steps=1).fit(NamedText.from_sentences([[("Ada", "B-X")]]))
    model = deepcopy(with_tagger)
    for source in (without, with_tagger):
        model.load_state_dict(source.state_dict())
        assert model.state_dict().keys() == source.state_dict().keys()
        assert output(model) == output(source)


def test_a_partial_state_is_refused(fitted):
    state = fitted.state_dict()
    for missing in state:
        fresh = type(fitted)()
        with pytest.raises(RuntimeError):
            fresh.load_state_dict({name: tensor for name, tensor in state.items() if name != missing})
        # Only the tagger's header is in the state twice, so that without it the model is still whole.
        assert not fresh.trained_on or output(fresh) == output(fitted), missing


def test_a_wrong_state_is_refused_and_changes_nothing(fitted, models):
    [other] = (model for model in models.values() if model is not fitted)
    state = fitted.state_dict()
    model = deepcopy(fitted)
    for wrong in (
        {},
        other.state_dict(),
        Transfer().state_dict(),
        type(fitted)().state_dict(),
        state | {"vectors.table": state["vectors.table"][1:]},
        state | {"network.more": torch.zeros(1)},
    ):
        with pytest.raises(RuntimeError):
            model.load_state_dict(wrong)
    assert output(model) == output(fitted)


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.bfloat16])
def test_to_converts_every_tensor(fitted, dtype, tmp_path):
    model = deepcopy(fitted).to(dtype)
    assert {tensor.dtype for tensor in tensors(model).values() if tensor.is_floating_point()} == {dtype}
    pairs = zip(output(model), output(fitted), strict=True)
    assert np.mean([converted == original for converted, original in pairs]) >= (
        0.8 if dtype.itemsize < 4 else 1
    )
    model.save(tmp_path)
    stored = type(model).load(tmp_path)
    torch.testing.assert_close(stored.state_dict(), model.state_dict(), rtol=0, atol=0, check_dtype=False)
    assert len(output(stored)) == len(SENTENCES)


def test_to_moves_every_tensor(fitted):
    assert all(tensor.is_meta for tensor in tensors(deepcopy(fitted).to("meta")).values())


def test_to_leaves_alone_the_models_that_share_its_work():
    text = NamedText.from_sentences(toy_labelled(100))
    first, second = (NameTagger(steps=1).fit(text) for _ in range(2))
    copy = first.changed()
    first.to("meta")
    assert not any(tensor.is_meta for model in (second, copy) for tensor in tensors(model).values())


@pytest.mark.parametrize("copy", [deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_works_and_is_independent(fitted, copy):
    expected = output(fitted)
    model = copy(fitted)
    assert output(model) == expected
    for tensor in model.state_dict().values():
        tensor.zero_()
    assert output(fitted) == expected


@pytest.mark.parametrize(("kind", "name"), [(NameTagger, "names"), (Parser, "parser")])
def test_a_file_of_format_1_opens_whole(cases, tmp_path, kind, name):
    """By way of a state dict, it is written again with the same tensors and facts."""
    path = cases / f"{name}_format_1.safetensors"
    model = kind()
    model.load_state_dict(kind.load(path).state_dict())
    model.save(tmp_path)
    old_tensors, old_header = load_checkpoint(path)
    new_tensors, new_header = load_checkpoint(tmp_path)
    torch.testing.assert_close(new_tensors, old_tensors, rtol=0, atol=0)
    assert new_header.keys() == old_header.keys()
    assert new_header["format_version"] == 1
    assert new_header["facts"] == old_header["facts"] | {"letters": None}


@ON_GPU
def test_on_a_gpu(fitted, tmp_path):
    model = deepcopy(fitted).to("cuda")
    assert output(model) == output(fitted)
    assert all(tensor.is_cuda for tensor in tensors(model).values())
    fresh = type(fitted)()
    fresh.load_state_dict(model.state_dict())
    model.save(tmp_path)
    assert output(fresh) == output(type(fitted).load(tmp_path)) == output(fitted)
