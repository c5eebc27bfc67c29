"""How CPU loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from torchcog.core.progress import log

Function = TypeVar("Function", bound=Callable[..., Any])


class SharedCache(FunctionCache):
    """Numba writes a function's index and its code one after the other, which two processes could mix up."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (found := super().load_overload(signature, context)) is None:
            _announce()
        return found

    def save_overload(self, signature: Any, code: Any) -> None:
        from filelock import FileLock  # only a first run needs it

        # A full disk costs the cache, not the result.
        with suppress(OSError), FileLock(Path(self.cache_path, "numba.lock"), timeout=30):
            if not self._cache_file._load_index():  # a new index must not find the code of an old source
                for stale in Path(self.cache_path).glob(f"{self._impl.filename_base}.*.nbc"):
                    stale.unlink()
            super().save_overload(signature, code)


def compiled(function: Function) -> Function:
    """Compile with Numba, once per installation.

    Loops run under our own thread pools: Numba's `parallel=True` resets torch's thread count and aborts
    forked children.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache can be written
        dispatcher._cache = SharedCache(function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compile into each calling loop, for steps so short that passing arrays would outweigh them."""
    return cast(Function, numba.njit(inline="always")(function))


@cache
def _announce() -> None:
    log.info("compiling, which later runs need not do")
