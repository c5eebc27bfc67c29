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

EXTRA_STATE = "_extra_state"  # PyTorch's usual name for such an entry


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
        self.register_state_dict_post_hook(DataSizedModel._add_extra_state)
        self.register_load_state_dict_pre_hook(DataSizedModel._take_extra_state)

    def metadata(self) -> dict[str, Any]:
        """What the fitted model has learned apart from tensors, as values that JSON can hold."""
        return {}

    def rebuild(self, metadata: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        """Prepare for loading: take back what `metadata()` returned, and make the submodules.

        Args:
            metadata: The result of `metadata()` after a passage through JSON, with that of `description()`.
            tensors: Those about to be loaded, under their names in a state dict. They tell the sizes of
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
        return _renamed(_tensors_in(self.state_dict()), self.names_in_file), self._header()

    @classmethod
    def from_stored(cls, tensors: dict[str, Tensor], header: dict[str, Any], path: str | Path) -> Self:
        """The inverse of `stored`. `path` is only named in messages."""
        model = cls.from_description(header, path)
        tensors = _renamed(tensors, {in_file: name for name, in_file in model.names_in_file.items()})
        model._make_room(header, tensors)
        missing, unexpected = model.load_state_dict(tensors, strict=False)
        if unexpected or not all(name.endswith(EXTRA_STATE) for name in missing):
            raise UserError(f"{path}: its tensors are not those of {model.name}; train it anew")
        return model

    def take_weights(self, other: Self) -> None:
        if other.trained_on:
            self.to(other._device_marker.device).load_state_dict(other.state_dict())

    def _add_extra_state(self, state: dict[str, Tensor], prefix: str, _: Any) -> None:
        """The hook after `state_dict`. It adds the header, and the shapes that give a wrong state away."""
        shapes = _shapes(_tensors_in(state, prefix))
        extra_state = {"header": self._header(), "shapes": shapes} if self.trained_on else None
        state[prefix + EXTRA_STATE] = json_to_tensor(extra_state)

    def _take_extra_state(self, state: dict[str, Tensor], prefix: str, *arguments: Any) -> None:
        """The hook before `load_state_dict`. It checks the state, takes its settings and makes room."""
        if prefix + EXTRA_STATE not in state:
            _, _, missing_keys, *_ = arguments
            missing_keys.append(prefix + EXTRA_STATE)
            return
        tensors = _tensors_in(state, prefix)
        header = self._checked_header(json_from_tensor(state.pop(prefix + EXTRA_STATE)), tensors)
        described = self.from_description(header, "the state")
        for key in filter(self.needs_training, header["settings"]):
            setattr(self, key, getattr(described, key))
        self._make_room(header, tensors)
        self.trained_on = described.trained_on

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
        modules = dict(self.named_modules(remove_duplicate=False))
        for full_name, tensor in tensors.items():
            owner, _, name = full_name.rpartition(".")
            if owner in modules and not isinstance(getattr(modules[owner], name, None), nn.Parameter):
                modules[owner].register_buffer(name, torch.empty_like(tensor))
        self.to(self._device_marker.device)

    def _header(self) -> dict[str, Any]:
        return self.metadata() | self.description() | {"task": self.task}


def _tensors_in(state: dict[str, Tensor], prefix: str = "") -> dict[str, Tensor]:
    """The parameters and buffers of the module that has this prefix in a state dict, without the prefix."""
    names = [name for name in state if name.startswith(prefix) and not name.endswith(EXTRA_STATE)]
    return {name.removeprefix(prefix): state[name] for name in names}


def _renamed(tensors: dict[str, Tensor], new_names: Mapping[str, str]) -> dict[str, Tensor]:
    """The tensors with the first part of each dotted name replaced, if `new_names` has it."""
    renamed = {}
    for name, tensor in tensors.items():
        first, dot, rest = name.partition(".")
        renamed[new_names.get(first, first) + dot + rest] = tensor
    return renamed


def _shapes(tensors: dict[str, Tensor]) -> dict[str, str]:
    return {name: str(list(tensors[name].shape)) for name in sorted(tensors)}
