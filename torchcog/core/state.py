"""The base of models whose tensors and submodules depend on the data that they were fitted on.

An ordinary PyTorch module is built with its final sizes, so `load_state_dict` only has to copy values. A
tagger or a parser has a vocabulary, which a new instance cannot know. Its state dict therefore has one more
entry, `_extra_state`: JSON, as a tensor of bytes, from which the new instance makes room for the others.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn

from torchcog.core.checkpoint import load_checkpoint, save_checkpoint
from torchcog.core.errors import UserError
from torchcog.core.model import Model

EXTRA_STATE = "_extra_state"  # PyTorch's name for the entry that `get_extra_state` returns


def json_to_tensor(value: Any) -> Tensor:
    """A value that JSON can hold, such as a vocabulary, as a tensor of bytes."""
    return torch.frombuffer(bytearray(json.dumps(value).encode()), dtype=torch.uint8)


def json_from_tensor(tensor: Tensor) -> Any:
    """The inverse of `json_to_tensor`, for a tensor on any device."""
    return json.loads(tensor.cpu().numpy().tobytes())


class DataSizedModel(Model):
    """A model that keeps what it learns in buffers, parameters and submodules whose sizes depend on its data.

    Buffers are made or resized when a state is loaded, and take the state's dtypes. A subclass that has
    submodules, or learns anything that is not a tensor, extends `metadata` and `rebuild`. It then has working
    `state_dict`, `load_state_dict`, `to`, `save` and `load`.

    Attributes:
        names_in_file: What a model file calls a submodule, where that is not the name of its attribute. It
            holds only for the outermost model.
    """

    names_in_file: ClassVar[Mapping[str, str]] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        # `to` moves this too, so that a model with no other tensor yet remembers its device.
        self._device_marker: Tensor
        self.register_buffer("_device_marker", torch.empty(0), persistent=False)

    def metadata(self) -> dict[str, Any]:
        """What the fitted model has learned apart from tensors, as values that JSON can hold."""
        return {}

    def rebuild(self, metadata: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        """Prepare for loading: take back what `metadata()` returned, and make the submodules.

        Args:
            metadata: The result of `metadata()` after a passage through JSON, with that of `description()`.
            tensors: Those about to be loaded, under their names in a model file. They tell the sizes of
                parameters. Their values are copied afterwards.
        """

    def save(self, path: str | Path) -> None:
        """Write the fitted model.

        Args:
            path: A .safetensors file, or a folder in which to write `model.safetensors`.
        """
        save_checkpoint(path, *self.stored())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open what `save` wrote.

        Args:
            path: A model file, or the folder of a run.

        Returns:
            The fitted model, which is of this class or a subclass.
        """
        return cls.from_stored(*load_checkpoint(path), path)

    def stored(self) -> tuple[dict[str, Tensor], dict[str, Any]]:
        """The two parts of a model file: the tensors of `state_dict`, and the JSON header."""
        self.check_trained()
        return self._file_tensors(self.state_dict()), self._header()

    @classmethod
    def from_stored(cls, tensors: dict[str, Tensor], header: dict[str, Any], path: str | Path) -> Self:
        """The inverse of `stored`. `path` is only named in messages."""
        model = cls.from_description(header, path)
        model._make_room(header, tensors)
        attributes = {in_file: attribute for attribute, in_file in model.names_in_file.items()}
        missing, unexpected = model.load_state_dict(_renamed(tensors, attributes), strict=False)
        if unexpected or not all(name.endswith(EXTRA_STATE) for name in missing):
            raise UserError(f"{path}: its tensors are not those of {model.name}; train it anew")
        return model

    def take_weights(self, other: Self) -> None:
        if other.trained_on:
            self.to(other._device_marker.device).load_state_dict(other.state_dict())

    def get_extra_state(self) -> Tensor:
        """The header of a model file, and the shape of each tensor, by which a wrong state is recognised."""
        if not self.trained_on:
            return json_to_tensor(None)
        shapes = _shapes(self._file_tensors(_persistent_tensors(self)))
        return json_to_tensor({"header": self._header(), "shapes": shapes})

    def set_extra_state(self, state: Tensor) -> None:
        """PyTorch calls this after it has copied the tensors, so `_load_from_state_dict` does the work."""

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *args: Any) -> None:
        """PyTorch's step for this module: check the state, take its settings and make room, then copy."""
        if prefix + EXTRA_STATE in state_dict:  # otherwise PyTorch reports that it is missing
            names = [name for name in state_dict if name.startswith(prefix)]
            tensors = self._file_tensors({name.removeprefix(prefix): state_dict[name] for name in names})
            header = self._checked_header(json_from_tensor(state_dict[prefix + EXTRA_STATE]), tensors)
            described = self.from_description(header, "the state")
            for key in filter(self.needs_training, header["settings"]):
                setattr(self, key, getattr(described, key))
            self._make_room(header, tensors)
            self.trained_on = described.trained_on
        super()._load_from_state_dict(state_dict, prefix, *args)

    def _checked_header(self, extra_state: Any, tensors: dict[str, Tensor]) -> dict[str, Any]:
        """The header in an extra state. Raises, as PyTorch does, unless the state is whole and fits."""
        if extra_state is None:
            raise RuntimeError("the state is that of an untrained model")
        header = extra_state["header"]
        if header["model"] != self.name:
            raise RuntimeError(f"the state is that of {header['model']}, not of {self.name}")
        if wrong := {name for name, _ in extra_state["shapes"].items() ^ _shapes(tensors).items()}:
            raise RuntimeError(f"missing, unexpected or resized in the state: {', '.join(sorted(wrong))}")
        return header

    def _make_room(self, header: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        """Make the submodules, and give each buffer the shape and dtype of the tensor that it will hold."""
        self.rebuild(header, tensors)
        modules = _renamed(dict(self.named_modules(remove_duplicate=False)), self.names_in_file)
        for full_name, tensor in tensors.items():
            module_name, _, name = full_name.rpartition(".")
            module = modules.get(module_name)
            if module is not None and name not in module._parameters:
                module.register_buffer(name, torch.empty_like(tensor))
        self.to(self._device_marker.device)

    def _header(self) -> dict[str, Any]:
        return self.metadata() | self.description() | {"task": self.task}

    def _file_tensors(self, state: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """The entries of a state dict that go into a model file, under their names there."""
        tensors = {name: tensor for name, tensor in state.items() if not name.endswith(EXTRA_STATE)}
        return _renamed(tensors, self.names_in_file)


def _persistent_tensors(model: nn.Module) -> dict[str, Tensor]:
    """The parameters and buffers that `state_dict` holds. That itself asks for the extra state."""
    tensors: dict[str, Tensor] = dict(model.named_parameters(remove_duplicate=False))
    for full_name, buffer in model.named_buffers(remove_duplicate=False):
        module_name, _, name = full_name.rpartition(".")
        if name not in model.get_submodule(module_name)._non_persistent_buffers_set:
            tensors[full_name] = buffer
    return tensors


def _renamed(entries: Mapping[str, Any], new_names: Mapping[str, str]) -> dict[str, Any]:
    """The entries with the first part of each dotted name replaced, if `new_names` has it."""
    renamed = {}
    for name, entry in entries.items():
        first, dot, rest = name.partition(".")
        renamed[new_names.get(first, first) + dot + rest] = entry
    return renamed


def _shapes(tensors: Mapping[str, Tensor]) -> dict[str, str]:
    return {name: str(list(tensor.shape)) for name, tensor in tensors.items()}
