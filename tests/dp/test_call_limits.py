import pytest
import torch

pytest.importorskip("triton")

from torchcog.dp.cuda import call_limits


@pytest.mark.parametrize("free", [3 * 10**8, 2 * 10**9, 7.5 * 10**9, 80 * 10**9])
def test_a_call_takes_at_most_half_of_the_free_memory(monkeypatch, free):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (int(free), 80 * 10**9))
    monkeypatch.setattr(call_limits, "_usable_bytes", call_limits._usable_bytes.__wrapped__)
    assert min(free / 4, 2**32) <= call_limits.pairs_per_call() * call_limits.BYTES_PER_PAIR <= free / 2
    assert call_limits.workspace_bytes() <= free / 2
