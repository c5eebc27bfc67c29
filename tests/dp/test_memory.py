import pytest
import torch

pytest.importorskip("triton")

from torchcog.dp.cuda import memory


@pytest.mark.parametrize("free", [3 * 10**8, 2 * 10**9, 7.5 * 10**9, 80 * 10**9])
def test_a_call_takes_at_most_half_of_the_free_memory(monkeypatch, free):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (int(free), 80 * 10**9))
    monkeypatch.setattr(memory, "_budget", memory._budget.__wrapped__)
    assert min(free / 4, 2**32) <= memory.pairs_per_call() * memory.BYTES_PER_PAIR <= free / 2
    assert memory.workspace_bytes() <= free / 2
