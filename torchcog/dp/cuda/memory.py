"""How much work a call may take on, so that it fits the memory that the GPU has free."""

from functools import cache

import torch

MAX_WORKSPACE_BYTES, MAX_PAIRS = 2**30, 2**26
BYTES_PER_PAIR = 64  # if it is kept as a link


def workspace_bytes() -> int:
    return min(MAX_WORKSPACE_BYTES, _budget())


def pairs_per_call() -> int:
    return min(MAX_PAIRS, _budget() // BYTES_PER_PAIR)


@cache
def _budget() -> int:
    """Up to half of what is free at the first call. A power of two, so that runs are chunked alike."""
    free = torch.cuda.mem_get_info()[0] if torch.cuda.is_available() else 2**40  # Triton's interpreter
    return 2 ** max(free.bit_length() - 2, 20)
