"""Models whose sizes depend on their data, alone and inside one another."""

from typing import ClassVar

import pytest
import torch
from torch import nn

from torchcog.core.checkpoint import load_checkpoint, part_of
from torchcog.core.errors import UserError
from torchcog.core.settings import setting
from torchcog.core.state import DataSizedModel


class WordLengths(DataSizedModel):
    task = "tagging"

    scale: int = setting(1, "Needs training")
    offset: int = setting(0, "Needs none", needs_training=False)

    def fit(self, words):
        self.words = words
        self.lengths = nn.Buffer(torch.tensor([self.scale * len(word) for word in words]))
        self.trained_on = "words"
        return self

    def metadata(self):
        return {"words": self.words}

    def rebuild(self, metadata, tensors):
        self.words = metadata["words"]


class Regression(DataSizedModel):
    task = "downstream"
    names_in_file: ClassVar = {"inner_model": "inner"}

    def fit(self, words):
        self.inner_model = WordLengths(scale=2).fit(words)
        self.layer = nn.Linear(len(words), 1)
        self.trained_on = "words"
        return self

    def metadata(self):
        return {"inner": self.inner_model.stored()[1]}

    def rebuild(self, metadata, tensors):
        inner_tensors = part_of(tensors, "inner_model")
        self.inner_model = WordLengths.from_stored(inner_tensors, metadata["inner"], "a test")
        self.layer = nn.Linear(len(self.inner_model.words), 1)


def test_a_state_brings_its_sizes_and_the_settings_of_its_training():
    fitted = WordLengths(scale=3, offset=1).fit(["a", "bc"])
    for model in (WordLengths(offset=5), WordLengths(offset=5).fit(["other"])):
        model.load_state_dict(fitted.state_dict())
        assert (model.words, model.lengths.tolist()) == (["a", "bc"], [3, 6])
        assert (model.scale, model.offset, model.trained_on) == (3, 5, "words")
        assert model.lengths.data_ptr() != fitted.lengths.data_ptr()


def test_a_model_inside_another_travels_in_its_state_and_its_file(tmp_path):
    fitted = Regression().fit(["a", "bc"])
    fitted.save(tmp_path)
    assert set(load_checkpoint(tmp_path)[0]) == {"inner.lengths", "layer.weight", "layer.bias"}
    container = nn.ModuleDict({"part": Regression()})
    container.load_state_dict(nn.ModuleDict({"part": fitted}).state_dict())
    for model in (container["part"], Regression.load(tmp_path)):
        torch.testing.assert_close(model.state_dict(), fitted.state_dict(), rtol=0, atol=0)
        assert isinstance(model.layer.weight, nn.Parameter)


@pytest.mark.filterwarnings("ignore:.*meta parameter")
def test_a_state_is_loaded_onto_the_device_of_the_model():
    model = WordLengths().to("meta")
    model.load_state_dict(WordLengths().fit(["a"]).state_dict())
    assert model.lengths.is_meta


def test_a_refused_state_changes_nothing():
    model = WordLengths().fit(["kept"])
    state = WordLengths().fit(["a", "bc"]).state_dict()
    for wrong in (
        state | {"lengths": torch.zeros(3)},
        state | {"more": torch.zeros(3)},
        {"_extra_state": state["_extra_state"]},
        WordLengths().state_dict(),
        Regression().fit(["a"]).state_dict(),
    ):
        with pytest.raises(RuntimeError, match="the state"):
            model.load_state_dict(wrong)
        assert (model.words, model.lengths.tolist()) == (["kept"], [4])


def test_a_file_that_lacks_a_parameter_is_refused():
    tensors, header = Regression().fit(["a"]).stored()
    del tensors["layer.bias"]
    with pytest.raises(UserError, match="its tensors are not those of"):
        Regression.from_stored(tensors, header, "a test")
