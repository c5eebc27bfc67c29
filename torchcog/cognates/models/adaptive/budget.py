"""A bound on the memory that all threads together take to score blocks and to join their sets."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

import torch

MAX_BYTES = 2_000_000_000  # for one block, and for all those of a few threads
BYTES_PER_THREAD = 500_000_000  # so that many cores are not left idle


class MemoryBudget:
    """Makes a thread wait until its work fits beside that of the others. Work that never fits runs alone.

    Args:
        n_bytes: The memory that the threads share. By default it grows with their number.
    """

    def __init__(self, n_bytes: int | None = None) -> None:
        self._total = n_bytes or max(MAX_BYTES, BYTES_PER_THREAD * torch.get_num_threads())
        self._reserved = 0
        self._has_run_out = False
        self._released = Condition()

    @contextmanager
    def reserve(self, n_bytes: int) -> Iterator[None]:
        """Wait until `n_bytes` are free, and hold them for the length of the `with` block."""
        with self._released:
            self._has_run_out |= self._reserved + n_bytes > self._total
            self._released.wait_for(lambda: not self._reserved or self._reserved + n_bytes <= self._total)
            self._reserved += n_bytes
        try:
            yield
        finally:
            if self._has_run_out:
                _return_freed_memory()
            with self._released:
                self._reserved -= n_bytes
                self._released.notify_all()


def _return_freed_memory() -> None:
    """Hand freed memory back to the system. glibc would keep it for each thread, which adds up."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
