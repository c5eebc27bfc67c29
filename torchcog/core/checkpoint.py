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
HEADER_START = 8  # a safetensors file begins with the length of its header
MAX_HEADER_BYTES = 2**20  # of those that are searched for the key


def model_file(path: str | Path) -> Path:
    """The file of a checkpoint that is named by that file or by its folder. It need not exist yet."""
    path = Path(path).expanduser()
    is_file = path.is_file() or (path.suffix == ".safetensors" and not path.is_dir())
    return path if is_file else path / FILE_NAME


def save_checkpoint(path: str | Path, tensors: dict[str, Tensor], description: dict[str, Any]) -> None:
    """Write a model file. It may replace another model file, but no file of any other kind."""
    path = model_file(path)
    _check_replaceable(path)
    tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    header = description | {"format_version": FORMAT_VERSION, "dtypes": _dtypes(tensors)}
    header["sha256"] = _checksum(tensors, header)
    with written_whole(path) as draft:
        draft.write_bytes(safetensors.torch.save(tensors, {HEADER_KEY: json.dumps(header)}))


def read_description(path: str | Path) -> dict[str, Any]:
    """What a model file says of its model, read without its tensors and so not yet checked."""
    path = model_file(path)
    if not path.is_file():
        raise UserError(f"{path}: no such checkpoint; give the folder that train.py wrote")
    try:
        with safe_open(path, "pt") as file:
            description = json.loads(file.metadata()[HEADER_KEY])
        is_newer = description["format_version"] > FORMAT_VERSION
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise _damaged(path) from error
    if is_newer:
        raise UserError(f"{path}: written by a newer torchcog; upgrade to open it")
    return description


def load_checkpoint(path: str | Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The tensors and the description in a model file, once they are found to match its checksum."""
    description = read_description(path)
    path = model_file(path)
    try:
        tensors = {name: tensor.clone() for name, tensor in safetensors.torch.load_file(path).items()}
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise _damaged(path) from error
    is_intact = description.pop("sha256", None) == _checksum(tensors, description)
    if not is_intact or not _has_saved_dtypes(tensors, description.pop("dtypes", None)):
        raise _damaged(path)
    return tensors, description


def prefixed(parts: Mapping[str, Mapping[str, Tensor]]) -> dict[str, Tensor]:
    """Copies of the tensors of several parts, each named `part.name`, for one file."""
    return {f"{part}.{name}": x.clone() for part, state in parts.items() for name, x in state.items()}


def part_of(tensors: dict[str, Tensor], part: str) -> dict[str, Tensor]:
    """The tensors that are named `part.name`, each under its `name`."""
    return {name.partition(".")[2]: x for name, x in tensors.items() if name.startswith(f"{part}.")}


def _damaged(path: Path) -> UserError:
    return UserError(f"{path}: the checkpoint is damaged or not torchcog's; copy it again or train anew")


def _check_replaceable(path: Path) -> None:
    """Refuse a file that is no model's. Only its header is read, so one that was cut short is accepted."""
    if not path.is_file():
        return
    try:
        with path.open("rb") as file:
            head = file.read(MAX_HEADER_BYTES)
    except OSError as error:
        raise UserError(f"{path}: exists and cannot be read ({error.strerror}); name another file") from error
    header = head[HEADER_START:][: int.from_bytes(head[:HEADER_START], "little")]
    is_safetensors = header.startswith(b"{") and b'"__metadata__"' in header
    if head and not (is_safetensors and f'"{HEADER_KEY}":'.encode() in header):
        raise UserError(f"{path}: exists and is not a torchcog model file; name another file, or delete it")


def _dtypes(tensors: dict[str, Tensor]) -> dict[str, str]:
    return {name: str(tensor.dtype).removeprefix("torch.") for name, tensor in sorted(tensors.items())}


def _has_saved_dtypes(tensors: dict[str, Tensor], saved: dict[str, str] | None) -> bool:
    """`saved` is the description's record of the dtypes, which the files of torchcog 0.1 lack."""
    if saved is not None:
        return saved == _dtypes(tensors)
    return all(tensor.dtype in _unrecorded_dtypes(name, tensor) for name, tensor in tensors.items())


def _unrecorded_dtypes(name: str, tensor: Tensor) -> tuple[torch.dtype, ...]:
    """The dtypes that torchcog 0.1 can have given this tensor. The checksum rules out another item size."""
    if tensor.itemsize < 8:
        return torch.uint8, torch.float16, torch.int32 if name.endswith("member_places") else torch.float32
    # One name can hold counts or expected counts, so the bits decide. Those of a count, read as a float,
    # are a subnormal number.
    bits = tensor.flatten().view(torch.int64)
    if not bits.any():
        return torch.int64, torch.float64
    return (torch.int64,) if bits.min() >= 0 and bits.max() < 2**52 else (torch.float64,)


def _checksum(tensors: dict[str, Tensor], description: dict[str, Any]) -> str:
    """The SHA-256 of the description, and of each tensor's name, shape and bytes."""
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        content = tensor.flatten().view(torch.uint8).numpy().tobytes()  # NumPy lacks some dtypes
        digest.update(f"{name} {list(tensor.shape)}".encode() + content)
    return digest.hexdigest()
