"""Decorators that compile CPU loops with Numba, and keep its cache of compiled code sound."""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import get_ident
from typing import Any, TypeVar, cast

import numba
from numba.core.event import Event, Listener, register
from numba.extending import is_jitted

from torchcog.core.progress import log

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile a function at its first call with each signature, and cache the code for later runs.

    The code is cached beside the source, or else in the user's cache. If neither can be written, each run
    compiles. The function releases the GIL, so that our own thread pools can run it: Numba's `parallel=True`
    resets torch's thread count and aborts forked children.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        dispatcher = numba.njit(cache=True, **options)(function)
        if is_jitted(dispatcher):  # not with NUMBA_DISABLE_JIT
            guard = CacheGuard(dispatcher)
            dispatcher.compile = guard.compile
            register("numba:compile", guard)
    except (OSError, RuntimeError):  # there is no source file, or no folder for the cache
        dispatcher = numba.njit(**options)(function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compile a function into each loop that calls it, for steps so short that a call would outweigh them."""
    return cast(Function, numba.njit(inline="always")(function))


class CacheGuard(Listener):
    """Protects one function's cache from a full disk and from other processes.

    When no code in memory fits a call, Numba calls the dispatcher's `compile`. That looks in the cache, and
    on a miss it compiles between the two "numba:compile" events, and then saves an index and a file of code,
    in that order and without a lock. So the guard locks the folder at the second event, and unlocks it when
    `compile` returns. Calls of code that is in memory never pass through it.
    """

    def __init__(self, dispatcher: Any) -> None:
        self.dispatcher = dispatcher
        self.load_or_compile = dispatcher.compile
        self.source = Path(inspect.getfile(dispatcher.py_func))
        status = self.source.stat()
        self.version = f"{status.st_mtime_ns} {status.st_size} {numba.__version__}"
        self.unlock_by_thread: dict[int, Callable[[], None]] = {}

    def compile(self, signature: Any) -> Any:
        """Load or compile the code for a signature and return it, even if it cannot be saved."""
        try:
            return self.load_or_compile(signature)
        except OSError:
            return self.load_or_compile(signature)  # the code is in memory now, so nothing is saved
        finally:
            if unlock := self.unlock_by_thread.pop(get_ident(), None):
                unlock()

    def on_start(self, event: Event) -> None:
        if event.data["dispatcher"] is self.dispatcher:
            _announce_once()

    def on_end(self, event: Event) -> None:
        """Prepare the cache for newly compiled code. An `OSError` from here keeps Numba from saving it."""
        is_guarded = event.data["dispatcher"] is self.dispatcher
        if is_guarded and tuple(event.data["args"]) in self.dispatcher.signatures:  # else compiling failed
            from filelock import FileLock  # only a first run needs it

            folder = Path(self.dispatcher.stats.cache_path)
            lock = FileLock(folder / "numba.lock", timeout=30)
            lock.acquire()
            self.unlock_by_thread[get_ident()] = lock.release
            self._remove_outdated_code(folder)

    def _remove_outdated_code(self, folder: Path) -> None:
        """Delete what was compiled from another version of the source, or by another version of Numba.

        A new index reuses the old names of files, so it would point to the old code until that is replaced,
        and for good if the disk fills up in between.
        """
        name = f"{self.source.stem}.{self.dispatcher.py_func.__qualname__}"
        python = f"py{sys.version_info.major}{sys.version_info.minor}"
        record = folder / f"{name}.{python}.version"
        if not record.exists() or record.read_text() != self.version:
            for code in folder.glob(f"{name}-*.{python}*.nbc"):
                code.unlink()
            record.write_text(self.version)


@cache
def _announce_once() -> None:
    log.info("compiling, which later runs need not do")
