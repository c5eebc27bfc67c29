import json
from importlib.resources import files
from pathlib import Path

import pytest
import torch

from torchcog import OnlinePMI, UserError, load_model
from torchcog.core.checkpoint import load_checkpoint, save_checkpoint

RELEASED = sorted(
    [
        *Path(str(files("torchcog.data") / "weights")).iterdir(),
        *Path(__file__).parent.glob("cases/*.safetensors"),
    ]
)
SAME_SIZE = [("U8", "I8", "BOOL"), ("F16", "BF16", "I16"), ("F32", "I32", "U32"), ("F64", "I64", "U64")]


def with_a_dtype_altered(content):
    """Copies of a safetensors file, each with one tensor's bytes declared as another dtype of their size."""
    end = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:end])
    for name, entry in header.items():
        own = entry.get("dtype")
        for other in [dtype for alike in SAME_SIZE if own in alike for dtype in alike if dtype != own]:
            text = json.dumps(header | {name: entry | {"dtype": other}}).encode()
            text += b" " * (-len(text) % 8)
            yield len(text).to_bytes(8, "little") + text + content[end:]


def assert_any_altered_dtype_is_refused(path, write):
    n_copies = 0
    for content in with_a_dtype_altered(path.read_bytes()):
        with pytest.raises(UserError, match="damaged"):
            load_checkpoint(write(content, "altered.safetensors"))
        n_copies += 1
    assert n_copies == 2 * len(load_checkpoint(path)[0])


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_a_released_file_opens_only_with_its_own_dtypes(path, write):
    assert_any_altered_dtype_is_refused(path, write)


def test_a_new_file_opens_only_with_its_own_dtypes(tmp_path, write):
    dtypes = torch.bool, torch.int16, torch.int32, torch.int64, torch.float32, torch.float64
    tensors = {str(dtype): torch.tensor([0, -1]).to(dtype) for dtype in dtypes}
    path = tmp_path / "new.safetensors"
    save_checkpoint(path, tensors, {"model": "any"})
    loaded, description = load_checkpoint(path)
    torch.testing.assert_close(loaded, tensors)
    assert description == {"model": "any", "format_version": 1}
    assert_any_altered_dtype_is_refused(path, write)


def test_a_dtype_that_numpy_lacks_is_saved(tmp_path):
    tensors = {"table": torch.randn(2, 3).bfloat16(), "scalar": torch.tensor(0.5).bfloat16()}
    save_checkpoint(tmp_path, tensors, {})
    torch.testing.assert_close(load_checkpoint(tmp_path)[0], tensors, rtol=0, atol=0)


@pytest.mark.parametrize("name", ["words.tsv", "model.safetensors"])
@pytest.mark.parametrize(
    "content",
    [b"DOCULECT\tCONCEPT\tIPA\n", b"x", b'\x18\0\0\0\0\0\0\0{"__metadata__":{"a":""}}'],
    ids=["list", "byte", "other safetensors"],
)
def test_saving_replaces_no_file_of_another_kind(write, name, content):
    path = write(content, name)
    with pytest.raises(UserError, match="exists and is not a torchcog model file"):
        OnlinePMI.load().save(path.parent if name == "model.safetensors" else path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("n_bytes", [0, 100, None], ids=["empty", "cut short", "whole"])
def test_saving_replaces_a_model_file(write, cases, n_bytes):
    path = write((cases / "tagger_format_1.safetensors").read_bytes()[:n_bytes], "old.safetensors")
    OnlinePMI.load().save(path)
    assert load_model(checkpoint=path).table.equal(OnlinePMI.load().table)
