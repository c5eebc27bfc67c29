import pytest
import torch

pytest.importorskip("triton")

from torchcog.dp.cuda import budget


@pytest.mark.parametrize("free", [3 * 10**8, 2 * 10**9, 7.5 * 10**9, 80 * 10**9])
def test_a_call_takes_at_most_half_of_the_free_memory(monkeypatch, free):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (int(free), 80 * 10**9))
    monkeypatch.setattr(budget, "_usable_bytes", budget._usable_bytes.__wrapped__)
    assert min(free / 4, 2**32) <= budget.pairs_per_call() * budget.BYTES_PER_PAIR <= free / 2
    assert budget.workspace_bytes() <= free / 2
