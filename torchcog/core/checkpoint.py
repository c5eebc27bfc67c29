"""Model files: tensors in safetensors format, with a JSON description and a checksum in its header."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from torchcog.core.errors import UserError
from torchcog.core.files import written_whole

FORMAT_VERSION = 1
FILE_NAME = "model.safetensors"
HEADER_KEY = "torchcog"  # one key, because safetensors writes several in random order


def model_file(path: str | Path) -> Path:
    """A checkpoint is named by its file or by the folder that holds it."""
    path = Path(path).expanduser()
    return (
        path if path.is_file() or (path.suffix == ".safetensors" and not path.is_dir()) else path / FILE_NAME
    )


def save_checkpoint(path: str | Path, tensors: dict[str, Tensor], description: dict[str, Any]) -> None:
    tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    header = description | {"format_version": FORMAT_VERSION}
    header["sha256"] = _checksum(tensors, header)
    with written_whole(model_file(path)) as draft:
        draft.write_bytes(safetensors.torch.save(tensors, {HEADER_KEY: json.dumps(header)}))


def load_checkpoint(path: str | Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    path = model_file(path)
    if not path.is_file():
        raise UserError(f"{path}: no such checkpoint; give the folder that train.py wrote")
    damaged = UserError(f"{path}: the checkpoint is damaged or not torchcog's; copy it again or train anew")
    try:
        with safe_open(path, "pt") as file:
            description = json.loads(file.metadata()[HEADER_KEY])
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        is_newer = description["format_version"] > FORMAT_VERSION
        is_intact = is_newer or description.pop("sha256") == _checksum(tensors, description)
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged from error
    if is_newer:
        raise UserError(f"{path}: written by a newer torchcog; upgrade to open it")
    if not is_intact:
        raise damaged
    return tensors, description


def prefixed(parts: Mapping[str, Mapping[str, Tensor]]) -> dict[str, Tensor]:
    """The tensors of several parts, for one file."""
    return {f"{part}.{name}": x.clone() for part, own in parts.items() for name, x in own.items()}


def part_of(tensors: dict[str, Tensor], part: str) -> dict[str, Tensor]:
    return {name.partition(".")[2]: x for name, x in tensors.items() if name.startswith(f"{part}.")}


def words_to_tensor(words: list[str]) -> Tensor:
    return torch.frombuffer(bytearray(json.dumps(words).encode()), dtype=torch.uint8)


def words_from_tensor(tensor: Tensor) -> list[str]:
    return json.loads(tensor.numpy().tobytes())


def _checksum(tensors: dict[str, Tensor], description: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {list(tensor.shape)}".encode() + tensor.numpy().tobytes())
    return digest.hexdigest()
