import pytest
import torch

from torchcog.dp import backend


@pytest.fixture(params=["numba", "triton"])
def device(request, monkeypatch):
    """Runs a test on each back end. Without a GPU, Triton's interpreter runs the kernels on CPU tensors."""
    if request.param == "numba":
        return "cpu"
    pytest.importorskip("triton")
    if torch.cuda.is_available():
        return "cuda"
    from torchcog.dp import cuda

    monkeypatch.setattr(backend, "_loops", lambda *_: (cuda, torch.device("cpu")))
    return "cpu"
