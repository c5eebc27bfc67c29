"""n log n, of which the likelihood of a class-bigram model is a sum."""

import math

import numpy as np

from torchcog.core.jit import inlined

TABULATED = 1 << 16


def n_log_n_table() -> np.ndarray:
    n = np.arange(TABULATED)
    return n * np.log(np.maximum(n, 1))


@inlined
def n_log_n(table: np.ndarray, n: int) -> float:
    return table[np.uint64(n)] if n < TABULATED else n * math.log(n)
