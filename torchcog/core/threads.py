"""Thread pools for loops that release the GIL. `torch.set_num_threads` sizes them all."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

# A share is the part of a loop that a thread takes at once. Its work must outweigh the start of a thread, so
# it has at least a millisecond's worth of cells of dynamic programming.
MIN_CELLS_PER_SHARE = 500_000
SHARES_PER_THREAD = 8


def threaded_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on all threads. Items are drawn only a little ahead, which bounds memory."""
    n_threads = torch.get_num_threads()
    items = iter(items)
    first_two = list(islice(items, 2))
    items = chain(first_two, items)
    if n_threads == 1 or len(first_two) < 2:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(n_threads, initializer=_limit_worker_to_one_thread)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * n_threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(n_threads)


@contextmanager
def one_thread() -> Iterator[None]:
    """Run the block on one PyTorch thread, so that its rounding does not depend on the number of threads."""
    n_threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(n_threads)


def _limit_worker_to_one_thread() -> None:
    """Keep a worker from starting threads of its own, ours or PyTorch's, since all cores are taken.

    The count belongs to the calling thread, but it is also what later threads start with, so the pool's owner
    sets it back.
    """
    torch.get_num_threads()  # a thread's first call would overwrite its count
    torch.set_num_threads(1)


def run_in_shares(loop: Callable[[slice], Result], n_items: int, n_cells: int) -> list[Result]:
    """Call `loop` on consecutive slices that cover `n_items`, and return its results in their order.

    `n_cells` is the work for all the items, in cells of dynamic programming. Little work is done in one call,
    and more is shared among the threads.
    """
    n_shares = min(n_items, n_cells // MIN_CELLS_PER_SHARE, SHARES_PER_THREAD * torch.get_num_threads())
    if n_shares <= 1:
        return [loop(slice(n_items))]
    shares = (slice(n_items * i // n_shares, n_items * (i + 1) // n_shares) for i in range(n_shares))
    return list(threaded_map(loop, shares))
