"""Every model of cognates is a real PyTorch module, and a user's own model works like a built-in one."""

import copy
import inspect
import pickle
import textwrap

import pytest
import torch
from torch import nn

import torchcog
from torchcog import CognateModel, UserError, cluster
from torchcog.core.catalogue import model_class, model_names

QUICK_SETTINGS = {"adaptive": {"steps": 20}, "pmi_lang": {"trials": 8}}


class FirstSound(CognateModel):
    """The least that a model can be."""

    def forward(self, a, b):
        return a.sounds[:, 0] != b.sounds[:, 0]


class Counted(CognateModel):
    """Learns a buffer: which first sounds occur together in probable cognates."""

    min_count: int = 1

    def __post_init__(self):
        super().__post_init__()
        self.counts = nn.Buffer(torch.full((41, 41), torch.nan))

    def learn(self, a, b):
        counts = (41 * a.sounds[:, 0] + b.sounds[:, 0]).bincount(minlength=41**2).view(41, 41)
        self.counts.copy_(counts + counts.T)

    def forward(self, a, b):
        return self.counts[a.sounds[:, 0].long(), b.sounds[:, 0].long()] < self.min_count


class Embedded(CognateModel):
    """Learns parameters by gradient, and is written like any PyTorch module."""

    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(41, 4)
        self.dropout = nn.Dropout(0.1)

    def learn(self, a, b):
        optimiser = torch.optim.SGD(self.parameters(), lr=1)
        for _ in range(3):
            optimiser.zero_grad()
            self(a, b).mean().backward()
            optimiser.step()

    def forward(self, a, b):
        x, y = ((self.embedding(words.sounds.long()) * words.mask()[..., None]).sum(1) for words in (a, b))
        return self.dropout(x - y).square().mean(1).tanh()


MODELS = {name: model_class(name) for name in model_names("cognates")}
MODELS |= {kind.__name__: kind for kind in (FirstSound, Counted, Embedded)}


@pytest.fixture(scope="module")
def sample():
    return torchcog.read_wordlist("sample")


def result(sample, model):
    sets = cluster(sample, model, device="cpu")
    return sets.ids.tolist(), sets.confidences.tolist()


def loose_tensors(model):
    """The tensors and arrays that a module holds as plain attributes, where PyTorch does not see them."""
    attributes = (item for module in model.modules() for item in vars(module).items())
    return [name for name, value in attributes if hasattr(value, "shape")]


@pytest.mark.parametrize("name", MODELS)
def test_a_model_is_a_real_module(sample, tmp_path, name):
    def new_model():
        return MODELS[name](**QUICK_SETTINGS.get(name, {}))

    model = new_model().fit(sample)
    expected = result(sample, model)
    state = model.state_dict()
    assert bool(state) == bool(model.trained_on) == model.learns
    assert not loose_tensors(model)

    by_gradient = {
        "adaptive": {f"network.{key}" for key in ("inner", "inner_bias", "outer", "direct", "bias")},
        "Embedded": {"embedding.weight"},
    }.get(name, set())
    assert {key for key, weights in model.named_parameters() if weights.requires_grad} == by_gradient
    assert dict(model.named_buffers()).keys() == state.keys() - by_gradient

    fresh = new_model()
    if model.learns and name != "Embedded":
        with pytest.raises(UserError, match="untrained"):
            cluster(sample, fresh)
    fresh.load_state_dict(state)
    fresh.check_trained()
    assert fresh.was_fitted_on(sample) == model.was_fitted_on(sample)
    model.save(tmp_path)
    loaded = torchcog.load_model(checkpoint=tmp_path)
    for twin in (fresh, loaded, copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert type(twin) is type(model)
        assert result(sample, twin) == expected

    wrong_states = [state | {"extra": torch.zeros(1)}]
    for key in state:
        wrong_states.append({other: state[other] for other in state if other != key})
        wrong_states.append(state | {key: torch.zeros(5, 7)})
    for wrong in wrong_states:
        with pytest.raises(RuntimeError, match="loading state_dict"):
            new_model().load_state_dict(wrong)

    moved = copy.deepcopy(model).to("meta")
    assert all(weights.is_meta for weights in moved.state_dict().values())
    assert result(sample, model) == expected


@pytest.mark.parametrize("name", ["online_pmi", "pmi_lang", "adaptive"])
def test_a_model_learns_from_a_data_frame_as_from_its_list(name, sample):
    from_list, from_frame = (
        MODELS[name](**QUICK_SETTINGS.get(name, {})).fit(data) for data in (sample, sample.to_frame())
    )
    torch.testing.assert_close(from_frame.state_dict(), from_list.state_dict(), rtol=0, atol=0)


def test_a_model_learns_if_it_says_how():
    class Learner:
        def learn(self, a, b):
            pass

    class Mixed(Learner, FirstSound):
        pass

    assert Mixed.learns and Counted.learns and not FirstSound.learns
    assert {name for name in model_names("cognates") if not MODELS[name].learns} == {
        "aline",
        "ldn",
        "lexstat",
        "sca",
    }


def test_forward_alone_makes_a_model(table):
    wordlist = table("DOCULECT|CONCEPT|IPA", "A|x|maŋa", "B|x|mu", "C|x|taŋa", "A|y|mu")
    assert cluster(wordlist, FirstSound.load()).ids.tolist() == [1, 1, 2, 3]
    with pytest.raises(TypeError, match="forward"):
        CognateModel()


def test_a_model_of_one_s_own_keeps_its_settings_and_its_source(tmp_path):
    Counted(min_count=3).fit("sample").save(tmp_path)
    model = Counted.load(tmp_path)
    assert model.min_count == 3
    assert model.trained_on == torchcog.OnlinePMI().fit("sample").trained_on
    with pytest.raises(UserError, match="has no shipped weights"):
        Counted.load()
    with pytest.raises(UserError, match=r"untrained; call fit\(\)$"):
        cluster("sample", Counted())


@pytest.mark.parametrize("spoil", [lambda x: x + 1.5, lambda x: -x, lambda x: x / 0, lambda x: x[:, None]])
def test_what_is_no_distance_is_refused(sample, spoil):
    class Faulty(FirstSound):
        def forward(self, a, b):
            return spoil(super().forward(a, b).float())

    with pytest.raises(UserError, match="Faulty: forward must return one distance from 0 to 1"):
        cluster(sample, Faulty())


def test_the_example_in_the_docstring_works(sample):
    example = inspect.getdoc(CognateModel).partition("untrained:\n")[2].partition("\nThe other")[0]
    names = {"torch": torch, "torchcog": torchcog, "__name__": __name__}
    exec(textwrap.dedent(example), names)
    assert cluster(sample, names["Length"](slack=2).fit(sample)).ids.min() == 1
