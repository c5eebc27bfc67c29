"""Messages and progress bars, on stderr. Both follow the level of the `torchcog` logger."""

import logging
import sys
from collections.abc import Iterable
from itertools import islice

from tqdm import tqdm

log = logging.getLogger("torchcog")


def progress_bar(description: str, total: int, unit: str) -> tqdm:
    """A bar for `total` units of work, which appears only once the work has taken half a second."""
    return tqdm(
        desc=description,
        total=total,
        unit=f" {unit}",
        unit_scale=total > 9999,
        delay=0.5,
        leave=None,  # only the outermost bar stays
        mininterval=0.1 if sys.stderr.isatty() else 2,
        disable=total < 2 or not log.isEnabledFor(logging.INFO),
    )


def first_few(items: Iterable[object], limit: int = 10) -> str:
    """The first `limit` items for a message, as in "en, de, fr and more"."""
    shown = [str(item) for item in islice(items, limit + 1)]
    return ", ".join(shown[:limit]) + (" and more" if len(shown) > limit else "")
