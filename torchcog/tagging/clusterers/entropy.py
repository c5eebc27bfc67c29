"""n log n of counts. The log-likelihood of a class-bigram model is a sum of such terms."""

import math

import numpy as np

from torchcog.core.jit import inlined

TABULATED = 1 << 16


def n_log_n_table() -> np.ndarray:
    """n log n for each n below `TABULATED`, with 0 for n = 0."""
    n = np.arange(TABULATED)
    return n * np.log(np.maximum(n, 1))


@inlined
def n_log_n(table: np.ndarray, n: int) -> float:
    """n log n, looked up in the result of `n_log_n_table` if n is small enough."""
    return table[np.uint64(n)] if n < TABULATED else n * math.log(n)
