"""How much work a call may take on, so that it fits the memory that the GPU has free."""

from functools import cache

import torch

MAX_WORKSPACE_BYTES = 2**30
MAX_PAIRS = 2**26
BYTES_PER_PAIR = 64  # if it passes the threshold and is kept


def workspace_bytes() -> int:
    """The most memory that one launch may take for its lattices."""
    return min(MAX_WORKSPACE_BYTES, _usable_bytes())


def pairs_per_call() -> int:
    """The number of pairs that a caller should score at a time."""
    return min(MAX_PAIRS, _usable_bytes() // BYTES_PER_PAIR)


@cache
def _usable_bytes() -> int:
    """Up to half of what is free at the first call. A power of two, so that runs are chunked alike."""
    free = torch.cuda.mem_get_info()[0] if torch.cuda.is_available() else 2**40  # Triton's interpreter
    return 2 ** max(free.bit_length() - 2, 20)
